"""A relation as plain text and as LaTeX."""

import math
import re
from dataclasses import astuple, replace

from phystour.core.numbers import error_text
from phystour.core.periods import Cut
from phystour.relations.notation import Notation, named, power_of, signed_sum
from phystour.relations.relation import Relation
from phystour.relations.rounding import digits_of
from phystour.relations.sums.writing import right_side

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&#${} "}
    | {"\\": r"\backslash{}", "^": r"\wedge{}", "~": r"\sim{}"}
)


_PLAIN = Notation(
    str,
    str,
    " ",
    " × ",
    "≈",
    "{}^{}",
    "({})",
    "{}({})".format,
    "{}°",
    " (mod {})".format,
    error_text,
)
_KEYWORDS = ("and", "or", "not", "in", "True", "False", "true", "false")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def written(relation: Relation) -> Relation:
    """With its formula, from its rounded numbers."""
    degeneracy = relation.degeneracy
    plain = replace(
        relation,
        formula=_write(relation, _PLAIN),
        expression=None if relation.curve else _expression(relation),
        degeneracy=degeneracy and replace(degeneracy, formula=_constancy(relation, _PLAIN)),
    )
    return labelled(plain, {})


def labelled(relation: Relation, labels: dict[str, str]) -> Relation:
    """With its LaTeX, and that of its alternatives, in these labels."""
    notation = Notation(
        lambda name: latex_name(name, labels.get(name)),
        latex_number,
        r"\,",
        r" \times ",
        r"\approx",
        "{{{}}}^{{{}}}",
        r"\left({}\right)",
        _latex_call,
        r"{{{}}}^{{\circ}}",
        lambda period: r"\quad(\mathrm{mod}\;" + period.replace("π", r"\pi") + ")",
        _latex_interval,
        stacks_fractions=True,
    )
    alternatives = [labelled(other, labels) for other in relation.alternatives]
    if degeneracy := relation.degeneracy:
        degeneracy = replace(degeneracy, latex=_constancy(relation, notation))
    latex = _write(relation, notation)
    return replace(relation, latex=latex, alternatives=alternatives, degeneracy=degeneracy)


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


def latex_number(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    if not exponent:
        return number
    return ("" if mantissa == "1" else mantissa + r" \times ") + f"10^{{{int(exponent)}}}"


def _latex_call(function: str, argument: str) -> str:
    return rf"\sqrt{{{argument}}}" if function == "sqrt" else rf"\{function}\left({argument}\right)"


def _latex_interval(value: float, error: float) -> str:
    interval, _, exponent = error_text(value, error).partition(" × 10")
    power = rf" \times 10^{{{exponent.translate(_SUPERSCRIPTS)}}}" if exponent else ""
    return interval.replace("±", r"\pm").replace("−", "-") + power


def _write(relation: Relation, notation: Notation) -> str:
    sign = "=" if relation.exact else notation.nearly
    text = f"{notation.name(relation.target)} {sign} {_right_side(relation, notation)}"
    return text + notation.modulo(period_text(relation.window[1])) if relation.window else text


def period_text(period: float) -> str:
    return {math.pi / 2: "π/2", math.pi: "π", math.tau: "2π"}.get(period, f"{period:.15g}")


def _constancy(relation: Relation, notation: Notation) -> str:
    """The terms brought to the left: sigma8 (omegam/0.3)^0.5 = 0.78 ± 0.03."""
    assert relation.degeneracy is not None
    ((name, term),) = relation.rounded.terms.items()
    opposite = term[1:] if term.startswith("-") else f"-{term}"
    if relation.form == "power":
        pivots = {relation.target: 1.0, name: relation.pivots[name]}
        left = _product({relation.target: "1", name: opposite}, pivots, notation)
    else:
        shifted = _shifted(name, relation.pivots[name], notation)
        left = signed_sum([("1", notation.name(relation.target)), (opposite, shifted)], notation)
    value = notation.interval(relation.degeneracy.mean, relation.degeneracy.standard_deviation)
    return f"{left} = {value}"


def derive_name(name: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name not in _KEYWORDS
    return name if is_plain else f"`{name}`"


def _expression(relation: Relation) -> str:
    """A periodic column is wrapped as the formula needs it."""

    def operand(name: str) -> str:
        text = derive_name(name)
        return _wrapped(text, cut) if (cut := relation.cuts.get(name)) else text

    notation = replace(
        _PLAIN, name=operand, times=" * ", cross=" * ", power="{}**{}", degrees="radians({})"
    )
    text = _right_side(relation, notation)
    return _wrapped(f"({text})", Cut(*window)) if (window := relation.window) else text


def _wrapped(text: str, cut: Cut) -> str:
    back, forth = "+-" if cut.start < 0 else "-+"
    if not cut.start:
        return f"{text} % {cut.period}"
    return f"({text} {back} {abs(cut.start)}) % {cut.period} {forth} {abs(cut.start)}"


def _right_side(relation: Relation, notation: Notation) -> str:
    if relation.sum:
        return right_side(relation.sum, notation)
    terms, level, decimal = astuple(relation.rounded)
    parts = [(terms[name], _shifted(name, relation.pivots[name], notation)) for name in terms]
    inside = argument = signed_sum(parts, notation)
    first = next(iter(terms))
    has_brackets = argument == parts[0][1] != notation.name(first)
    if not has_brackets:
        argument = notation.brackets.format(argument)
    if relation.form == "power":
        right = signed_sum([(level, _product(terms, relation.pivots, notation))], notation)
    elif relation.exponential:
        growth = notation.power.format(10, argument) if decimal else notation.call("exp", inside)
        times = notation.cross if decimal else notation.times
        right = signed_sum([(level, growth)], replace(notation, times=times))
    elif relation.form == "curve":
        right = "f" + argument
    elif level == "0":
        right = signed_sum(sorted(parts, key=lambda part: part[0].startswith("-")), notation)
    else:
        right = signed_sum([(level, ""), *parts], notation)
    return right


def _product(exponents: dict[str, str], pivots: dict[str, float], notation: Notation) -> str:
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


def _factor(name: str, exponent: str, pivot: float, notation: Notation) -> str:
    base = named(name, notation)
    if pivot != 1:
        divisor = notation.number(digits_of(pivot))
        # x/2 × 10³ would read as 500 x.
        divisor = notation.brackets.format(divisor) if notation.cross in divisor else divisor
        base = notation.brackets.format(f"{base}/{divisor}")
    return power_of(base, exponent, notation)


def _shifted(name: str, pivot: float, notation: Notation) -> str:
    if pivot == 0:
        return named(name, notation)
    shift = f"{'-' if pivot > 0 else '+'} {notation.number(digits_of(abs(pivot), 15))}"
    return notation.brackets.format(f"{named(name, notation)} {shift}")
