"""LaTeX as MathML, which browsers typeset with no script or web font."""

import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# Labels come from users' files, and LaTeX can ask for links and styles.
_ATTRIBUTES = ("mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width")
_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_COMMAND = re.compile(r"\\[A-Za-z]")


def formula(latex: str) -> Markup:
    """LaTeX that cannot be typeset is shown as typed."""
    try:
        tree = convert_to_element(latex)
    except Exception:  # The library's errors share no base class.
        return escape(latex)
    unknown = any(_COMMAND.match(text) for text in tree.itertext())
    return escape(latex) if unknown else _markup(tree)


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
    text = _CHARACTER_REFERENCE.sub(lambda match: chr(int(match[1], 16)), element.text or "")
    children = Markup().join(map(_markup, element))
    return Markup("<{0}{1}>{2}{3}</{0}>").format(element.tag, attributes, text, children)
