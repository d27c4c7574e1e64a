"""A constraint as it is quoted, with the digits that its width allows."""

import math
import re

from phystour.core.numbers import interval_latex, power_of_ten
from phystour.posterior.constraints import JUDGED_LEVEL, QUOTED_LEVEL, Constraint

UNCONSTRAINED, PRIOR_MARK = "unconstrained", "†"
# Beyond this, the shorter error would have no digit left.
_MAX_ASYMMETRY = 10
_SAME_ERRORS = re.compile(r"\$(-?[\d.]+)\^\{\+([\d.]+)\}_\{-\2\}(\\times.*)?\$")


def level_text(level: float) -> str:
    return f"{100 * level:.6g}%"


def limit_text(constraint: Constraint) -> str:
    """Of a constraint that is one-sided at 95%, such as "< 0.12"."""
    interval = constraint.at(JUDGED_LEVEL)
    sign, end = ("<", interval.upper) if interval.limit == "upper" else (">", interval.lower)
    digits, exponent = _digits(end, constraint)
    return f"{sign} {digits}".replace("-", "−") + f" × {power_of_ten(exponent)}" * bool(exponent)


def interval_label(constraint: Constraint, level: float) -> str:
    """Text with LaTeX between dollar signs."""
    interval = constraint.at(level)
    lower, upper = interval.lower, interval.upper
    # The densest part of a distribution that fills its whole range is no measurement.
    match "none" if constraint.limit == "none" else interval.limit:
        case "none":
            return UNCONSTRAINED
        case "upper":
            return f"$< {_latex(upper, constraint)}$"
        case "lower":
            return f"$> {_latex(lower, constraint)}$"
    shorter, longer = sorted([constraint.median - lower, upper - constraint.median])
    if interval.has_gap or longer > _MAX_ASYMMETRY * shorter:
        seam = ""
        if (circle := constraint.circle) and not 0 <= lower - circle.start < circle.period - (
            upper - lower
        ):
            lower, upper = (
                circle.start + (end - circle.start) % circle.period for end in (lower, upper)
            )
            seam = f", through ${_latex(circle.start, constraint)}$"
        return f"${_latex(lower, constraint)}$ to ${_latex(upper, constraint)}$" + seam
    text = interval_latex(lower, constraint.median, upper)
    if same := _SAME_ERRORS.fullmatch(text):
        middle, error, power = same.groups()
        return rf"$({middle}\pm{error}){power}$" if power else rf"${middle}\pm{error}$"
    return text


def quoted_label(constraint: Constraint) -> str:
    """The 68% interval if there is one, or else the limit at 95%, as papers give them."""
    level = QUOTED_LEVEL if constraint.limit == "both" else JUDGED_LEVEL
    is_limit = constraint.at(level).limit in ("upper", "lower")
    mark = f" {PRIOR_MARK}" * (constraint.prior_dominated and constraint.limit != "none")
    return interval_label(constraint, level) + f" ({level_text(level)})" * is_limit + mark


def _digits(value: float, constraint: Constraint) -> tuple[str, int]:
    """At least three, and enough to show a fifth of a standard deviation."""
    if not value:
        return "0", 0
    count = max(math.ceil(math.log10(5 * abs(value) / constraint.standard_deviation)) + 1, 3)
    text = f"{value:#.{min(count, 16)}g}"
    digits, _, exponent = text.partition("e")
    if 0 < int(exponent or 0) < 5:
        return f"{float(text):.0f}", 0
    return digits.rstrip("."), int(exponent or 0)


def _latex(value: float, constraint: Constraint) -> str:
    digits, exponent = _digits(value, constraint)
    return rf"{digits}\times10^{{{exponent}}}" if exponent else digits
