"""A relation as plain text and as LaTeX."""

import re
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

from phystour.relations.relation import Relation
from phystour.relations.rounding import digits_of

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&#${} "}
    | {"\\": r"\backslash{}", "^": r"\wedge{}", "~": r"\sim{}"}
)


@dataclass(frozen=True)
class _Notation:
    name: Callable[[str], str]
    number: Callable[[str], str]
    times: str
    cross: str
    nearly: str
    power: str
    brackets: str
    exp: str


_PLAIN = _Notation(str, str, " ", " × ", "≈", "{}^{}", "({})", "exp")


def written(relation: Relation) -> Relation:
    """With its formula, from its rounded numbers."""
    return labelled(replace(relation, formula=_write(relation, _PLAIN)), {})


def labelled(relation: Relation, labels: dict[str, str]) -> Relation:
    """With its LaTeX, and that of its alternatives, in these labels."""
    notation = _Notation(
        lambda name: latex_name(name, labels.get(name)),
        _latex_number,
        r"\,",
        r" \times ",
        r"\approx",
        "{{{}}}^{{{}}}",
        r"\left({}\right)",
        r"\exp",
    )
    alternatives = [labelled(other, labels) for other in relation.alternatives]
    return replace(relation, latex=_write(relation, notation), alternatives=alternatives)


def latex_name(name: str, label: str | None) -> str:
    """For math mode. A label's parts between dollar signs are LaTeX already; the rest is text."""
    parts = label.split("$") if label else [name]
    if len(parts) % 2 == 0:
        parts = ["$".join(parts)]
    return "".join(
        part if position % 2 else _latex_text(part) for position, part in enumerate(parts) if part
    )


def _latex_text(text: str) -> str:
    escaped = re.sub(r"\s", " ", text).translate(_LATEX_ESCAPES)
    return r"\mathrm{" + re.sub(r"[^\x00-\x7f]+", r"\\text{\g<0>}", escaped) + "}"


def _latex_number(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    if not exponent:
        return number
    return ("" if mantissa == "1" else mantissa + r" \times ") + f"10^{{{int(exponent)}}}"


def _write(relation: Relation, notation: _Notation) -> str:
    terms, level, decimal = astuple(relation.rounded)
    parts = [(terms[name], _shifted(name, relation.pivots[name], notation)) for name in terms]
    argument = _signed_sum(parts, notation)
    first = next(iter(terms))
    has_brackets = argument == parts[0][1] != notation.name(first)
    if not has_brackets:
        argument = notation.brackets.format(argument)
    if relation.form == "power":
        right = _signed_sum([(level, _product(terms, relation.pivots, notation))], notation)
    elif relation.exponential:
        growth = notation.power.format(10, argument) if decimal else notation.exp + argument
        times = notation.cross if decimal else notation.times
        right = _signed_sum([(level, growth)], replace(notation, times=times))
    elif relation.form == "curve":
        right = "f" + argument
    elif level == "0":
        right = _signed_sum(sorted(parts, key=lambda part: part[0].startswith("-")), notation)
    else:
        right = _signed_sum([(level, ""), *parts], notation)
    return f"{notation.name(relation.target)} {'=' if relation.exact else notation.nearly} {right}"


def _operand(name: str, notation: _Notation) -> str:
    """In brackets when the name is itself an expression, such as Ω_b h^2."""
    written = notation.name(name)
    outside_subscripts = re.sub(r"_\{[^{}]*\}|\\rm ", "", written)
    return (
        notation.brackets.format(written) if re.search(r"[-+*/^ ]", outside_subscripts) else written
    )


def _product(exponents: dict[str, str], pivots: dict[str, float], notation: _Notation) -> str:
    """Rising powers first; a power of −1 after them is written as a division."""
    text = ""
    for name, exponent in sorted(
        exponents.items(), key=lambda item: item[1].startswith("-") + (item[1] == "-1")
    ):
        if text and exponent == "-1":
            text += " / " + _factor(name, "1", pivots[name], notation)
        else:
            text += notation.times * bool(text) + _factor(name, exponent, pivots[name], notation)
    return text


def _factor(name: str, exponent: str, pivot: float, notation: _Notation) -> str:
    base = _operand(name, notation)
    if pivot != 1:
        divisor = notation.number(digits_of(pivot))
        # x/2 × 10³ would read as 500 x.
        divisor = notation.brackets.format(divisor) if notation.cross in divisor else divisor
        base = notation.brackets.format(f"{base}/{divisor}")
    return base if exponent == "1" else notation.power.format(base, notation.number(exponent))


def _shifted(name: str, pivot: float, notation: _Notation) -> str:
    if pivot == 0:
        return _operand(name, notation)
    shift = f"{'-' if pivot > 0 else '+'} {notation.number(digits_of(abs(pivot), 15))}"
    return notation.brackets.format(f"{_operand(name, notation)} {shift}")


def _signed_sum(parts: list[tuple[str, str]], notation: _Notation) -> str:
    """Of (coefficient, what it multiplies)."""
    text = ""
    for coefficient, factor in parts:
        size, negative = coefficient.lstrip("-"), coefficient.startswith("-")
        pieces = [factor] if size == "1" and factor else [notation.number(size), factor]
        sign = (" - " if negative else " + ") if text else "-" * negative
        text += sign + notation.times.join(filter(None, pieces))
    return text
