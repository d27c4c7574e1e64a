"""LaTeX as MathML, which browsers typeset with no script or web font."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# Labels come from users' files, and LaTeX can ask for links and styles.
_ATTRIBUTES = ("mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width")
_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_COMMAND = re.compile(r"\\[A-Za-z]")
_BREAK_AFTER = {"+", "−", "=", "≈", "×"}
_MAX_UNBROKEN_CHARACTERS = 20


def formula(latex: str) -> Markup:
    return _typeset(latex, _markup)


def wrapping_formula(latex: str) -> Markup:
    """Browsers break no line within MathML, so each term and factor is an element of its own."""
    return _typeset(latex, lambda tree: Markup("<wbr>").join(map(_markup, _pieces(tree))))


def _typeset(latex: str, write: Callable[[Element], Markup]) -> Markup:
    """LaTeX that cannot be typeset is shown as typed."""
    try:
        tree = convert_to_element(latex)
    except Exception:  # The library's errors share no base class.
        return escape(latex)
    unknown = any(_COMMAND.match(text) for text in tree.itertext())
    return escape(latex) if unknown else write(tree)


def _pieces(tree: Element) -> list[Element]:
    pieces = [Element("math")]
    for element in (one for row in tree for one in _opened(row)):
        is_infix = _text(element) in _BREAK_AFTER and len(pieces[-1]) > 0
        pieces[-1].append(element)
        if is_infix:
            element.set("form", "infix")
        if is_infix or element.tag == "mspace":
            pieces.append(Element("math"))
    return [piece for piece in pieces if len(piece)]


def _opened(row: Element) -> Iterator[Element]:
    """A row's elements, and those of the long rows in it, such as a function's argument."""
    for element in row:
        if element.tag == "mrow" and len(_text(element)) > _MAX_UNBROKEN_CHARACTERS:
            yield from _opened(element)
        else:
            if element.get("fence"):
                element.set("stretchy", "false")
            yield element


def _text(element: Element) -> str:
    return _decoded("".join(element.itertext()))


def _decoded(text: str) -> str:
    return _CHARACTER_REFERENCE.sub(lambda match: chr(int(match[1], 16)), text)


def label(text: str) -> Markup:
    """Text with LaTeX between dollar signs."""
    parts = text.split("$")
    if len(parts) % 2 == 0:
        return escape(text)
    return Markup().join(formula(part) if odd % 2 else part for odd, part in enumerate(parts))


def _markup(element: Element) -> Markup:
    """The library's own serialiser leaves `<` in text unescaped."""
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES
    )
    text = _decoded(element.text or "")
    children = Markup().join(map(_markup, element))
    # The library takes ± for a letter, which gets no space around it.
    tag = "mo" if text == "±" else element.tag
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, attributes, text, children)
