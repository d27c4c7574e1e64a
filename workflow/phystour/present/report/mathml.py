"""LaTeX as MathML, which browsers typeset with no script or web font."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# Labels come from users' files, and LaTeX can ask for links and styles.
_ATTRIBUTES = ("mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width")
_SPACES = ("lspace", "rspace")
_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_CAPITAL_GREEK = re.compile("[Α-Ω]")
_NUMBER = re.compile(r"−?[\d.]*")
_BREAK_AFTER = {"+", "−", "=", "≈", "×"}
_MAX_UNBROKEN_CHARACTERS = 20


def formula(latex: str) -> Markup:
    """LaTeX that cannot be typeset is shown as typed."""
    tree = _parsed(latex)
    return escape(latex) if tree is None else _markup(tree)


def wrapping_formula(latex: str) -> Markup | None:
    """Browsers break no line within MathML, so each term and factor is an element of its own."""
    tree = _parsed(latex)
    return None if tree is None else Markup("<wbr>").join(map(_markup, _pieces(tree)))


def label(text: str) -> Markup:
    """Text with LaTeX between dollar signs."""
    parts = text.split("$")
    if len(parts) % 2 == 0:
        return escape(text)
    return Markup().join(formula(part) if odd % 2 else part for odd, part in enumerate(parts))


def _parsed(latex: str) -> Element | None:
    """A macro of the user's own becomes an upright word."""
    try:
        tree = convert_to_element(latex)
    except Exception:  # The library's errors share no base class.
        return None
    for element in tree.iter():
        if element.text and _COMMAND.fullmatch(element.text):
            element.text = element.text[1:]
            element.set("mathvariant", "normal")
        elif element.tag == "mi" and _CAPITAL_GREEK.fullmatch(_text(element)):
            element.attrib.setdefault("mathvariant", "normal")
        elif element.tag == "mo" and _text(element) in ("(", ")", "/"):
            element.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
    return tree


def _pieces(tree: Element) -> list[Element]:
    pieces = [Element("math")]
    for element in (one for row in tree for one in _opened(row)):
        if len(_text(pieces[-1]) + _text(element)) > 1.5 * _MAX_UNBROKEN_CHARACTERS:
            pieces.append(Element("math"))
        # A sign after a bracket or another operator belongs to the number that follows it.
        last = _text(pieces[-1][-1]) if len(pieces[-1]) else "("
        is_infix = _text(element) in _BREAK_AFTER and last != "("
        pieces[-1].append(element)
        if is_infix:
            element.set("form", "infix")
        # A coefficient stays with its first factor.
        if is_infix or (element.tag == "mspace" and not _NUMBER.fullmatch(_text(pieces[-1]))):
            pieces.append(Element("math"))
    return [piece for piece in pieces if len(piece)]


def _opened(row: Element | list[Element]) -> Iterator[Element]:
    """A row's elements. Long brackets, roots, fractions and powers are written out in line."""
    for element in row:
        if len(_text(element)) > _MAX_UNBROKEN_CHARACTERS and (parts := _in_line(element)):
            yield from parts
        else:
            yield element


def _in_line(element: Element) -> list[Element]:
    match element.tag, list(element):
        case "mrow", parts:
            return [*_opened(parts)]
        case "msqrt", parts:
            *first, last = _bracketed(*parts)
            return [*first, _scripted("msup", last, _token("mn", "1/2"))]
        case "mfrac", [above, below]:
            return [*_bracketed(above), _token("mo", "/"), *_bracketed(below)]
        case "msup", [base, exponent] if len(_text(exponent)) > _MAX_UNBROKEN_CHARACTERS:
            return [*_opened([base]), _token("mo", "^"), *_bracketed(exponent)]
        case (("msup" | "msub"), [base, script]):
            *first, last = _opened([base])
            return [*first, _scripted(str(element.tag), last, script)]
    return []


def _bracketed(*parts: Element) -> Iterator[Element]:
    return _opened([_token("mo", "("), *parts, _token("mo", ")")])


def _scripted(tag: str, base: Element, script: Element) -> Element:
    element = Element(tag)
    element.extend([base, script])
    return element


def _token(tag: str, text: str) -> Element:
    element = Element(tag, stretchy="false")
    element.text = text
    return element


def _text(element: Element) -> str:
    return _decoded("".join(element.itertext()))


def _decoded(text: str) -> str:
    return _CHARACTER_REFERENCE.sub(lambda match: chr(int(match[1], 16)), text)


def _markup(element: Element) -> Markup:
    """The library's own serialiser leaves `<` in text unescaped."""
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES or (name in _SPACES and value == "0")
    )
    text = _decoded(element.text or "")
    children = Markup().join(map(_markup, element))
    # The library takes ± for a letter, which gets no space around it.
    tag = "mo" if text == "±" else element.tag
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, attributes, text, children)
