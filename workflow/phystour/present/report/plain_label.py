"""A label as plain text, for menus and canvases, which cannot hold MathML."""

import html
import unicodedata
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_SCRIPTS = {
    "_": dict(zip("0123456789+−()", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎", strict=True)),
    "^": dict(zip("0123456789+−()′*∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾′*°", strict=True)),
}
_SCRIPTS["_"] |= {"⊙": "☉", "*": "*"}
_ACCENTS = {"~": "\u0303", "^": "\u0302", "¯": "\u0304", "―": "\u0304", "˙": "\u0307"}


def plain_label(text: str) -> str:
    r"""$\Lambda_1$ becomes Λ₁, and $\chi_{\rm eff}$ becomes χ_eff."""
    parts = text.split("$")
    if len(parts) % 2 == 0:
        return text
    try:
        texts = [
            _text(convert_to_element(part)) if odd % 2 else part for odd, part in enumerate(parts)
        ]
    except Exception:  # The library's errors share no base class.
        return text
    return " ".join("".join(texts).split()) or text


def _text(element: Element) -> str:
    match element.tag, [_text(child) for child in element]:
        case "msub", [base, below]:
            return base.rstrip() + _script("_", below)
        case "msup", [base, above]:
            return base + _script("^", above)
        case "msubsup", [base, below, above]:
            # Lowered or raised digits go first, as in χ²_CMB.
            scripts = sorted([_script("_", below), _script("^", above)], key=lambda s: " " in s)
            return base + scripts[0].rstrip() + scripts[1]
        case "mover", [base, accent]:
            return base + _ACCENTS.get(accent, "")
        case "mfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "msqrt", parts:
            return f"√{_bracketed(''.join(parts))}"
        case "mspace", _:
            return " "
        case _, [_, *_] as parts:
            # No space is needed between a script and a bracket or sign.
            ends = (later[:1] in ")]/," for later in [*parts[1:], "x"])
            return "".join(
                one.rstrip() if end else one for one, end in zip(parts, ends, strict=True)
            )
    # Bold and calligraphic letters are missing from many fonts.
    letters = html.unescape(element.text or "").lstrip("\\")
    letters = "".join(unicodedata.normalize("NFKC", c) if c > "\uffff" else c for c in letters)
    return f" {letters} " if letters in ("ln", "log", "sin", "cos", "tan") else letters


def _script(mark: str, text: str) -> str:
    text = text.strip()
    if set(text) <= _SCRIPTS[mark].keys():
        return "".join(map(_SCRIPTS[mark].__getitem__, text))
    return f"{mark}{text} "


def _bracketed(text: str) -> str:
    text = text.strip()
    return f"({text})" if set(text) & set(" +−/") else text
