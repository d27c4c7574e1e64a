"""A relation as plain text and as LaTeX, with the digits that matter."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from phystour.findings.relations.relation import Relation

# Rounding one number may move the prediction by this share of the scatter.
_ROUNDING_SHARE = 0.1
_EXACT_DIGITS = 1e-8
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&#${} "}
    | {"\\": r"\backslash{}", "^": r"\wedge{}", "~": r"\sim{}"}
)


@dataclass(frozen=True)
class _Notation:
    name: Callable[[str], str]
    number: Callable[[str], str]
    times: str
    nearly: str
    power: str
    brackets: str


def write_formula(
    relation: Relation, reach: dict[str, float], tolerance: float, labels: dict[str, str]
) -> tuple[str, str]:
    """Plain text and LaTeX. `reach` is how far each column typically lies from its pivot, and
    `tolerance` the scatter, both as they enter the sum of terms."""
    terms, steps = {}, {}
    for name, term in relation.terms.items():
        error = relation.errors[name]
        if relation.exact:
            # Coarser than the error, so that 0.4999999 reads 0.5.
            steps[name] = 50 * max(error, _EXACT_DIGITS * abs(term))
        else:
            steps[name] = min(error or math.inf, _ROUNDING_SHARE * tolerance / reach[name])
        terms[name] = _number(term, steps[name], fewest_digits=2)
    step = _ROUNDING_SHARE * tolerance
    if relation.exact:
        step = sum(steps[name] * reach[name] for name in terms)
    if relation.form == "power":
        level = _number(relation.level, step * abs(relation.level), fewest_digits=2)
    else:
        level = _number(relation.level, step, fewest_digits=0)
    plain = _Notation(str, str, " ", "≈", "{}^{}", "({})")
    latex = _Notation(
        lambda name: latex_name(name, labels.get(name)),
        _latex_number,
        r"\,",
        r"\approx",
        "{{{}}}^{{{}}}",
        r"\left({}\right)",
    )
    return _write(relation, terms, level, plain), _write(relation, terms, level, latex)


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


def _number(value: float, step: float, fewest_digits: int) -> str:
    """Rounded to a power of ten no larger than `step`, without trailing zeros."""
    if value == 0 or not step > 0:
        return f"{value:.15g}"
    magnitude = math.floor(math.log10(abs(value)))
    digits = min(max(magnitude - math.floor(math.log10(step)) + 1, fewest_digits), 15)
    rounded = round(value, digits - 1 - magnitude) + 0.0
    return f"{rounded:.{max(digits, 6)}g}"


def _write(relation: Relation, terms: dict[str, str], level: str, notation: _Notation) -> str:
    if relation.form == "power":
        factors = [_factor(name, terms[name], relation.pivots[name], notation) for name in terms]
        right = _signed_sum([(level, notation.times.join(factors))], notation)
    else:
        parts = [(terms[name], _shifted(name, relation.pivots[name], notation)) for name in terms]
        right = _signed_sum(parts if level == "0" else [(level, ""), *parts], notation)
    if relation.form == "curve":
        right = "f" + notation.brackets.format(right)
    return f"{notation.name(relation.target)} {'=' if relation.exact else notation.nearly} {right}"


def _operand(name: str, notation: _Notation) -> str:
    """In brackets when the name is itself an expression, such as Ω_b h^2."""
    written = notation.name(name)
    outside_subscripts = re.sub(r"_\{[^{}]*\}|\\rm ", "", written)
    return (
        notation.brackets.format(written) if re.search(r"[-+*/^ ]", outside_subscripts) else written
    )


def _factor(name: str, exponent: str, pivot: float, notation: _Notation) -> str:
    base = _operand(name, notation)
    if pivot != 1:
        base = notation.brackets.format(f"{base}/{notation.number(f'{pivot:.15g}')}")
    return base if exponent == "1" else notation.power.format(base, notation.number(exponent))


def _shifted(name: str, pivot: float, notation: _Notation) -> str:
    if pivot == 0:
        return _operand(name, notation)
    shift = f"{'-' if pivot > 0 else '+'} {notation.number(f'{abs(pivot):.15g}')}"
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
