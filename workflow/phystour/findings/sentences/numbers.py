"""Numbers and lists as text."""

import math


def number_text(value: float, resolution: float) -> str:
    """With enough digits to show a change of `resolution`, even at 1.18e9 ± 0.01."""
    digits = math.log10(abs(value) / resolution) + 1 if value and resolution > 0 else 0
    return f"{value:z.{min(max(math.ceil(digits), 3), 16)}g}"


def interval_latex(low: float, median: float, high: float) -> str:
    """The median with its distances to both ends, the longer one to two digits."""
    (middle, up, down), power = _aligned(median, high - median, median - low)
    return f"${middle}^{{+{up}}}_{{-{down}}}{power}$"


def error_latex(value: float, error: float) -> str:
    (middle, spread), power = _aligned(value, error)
    return rf"$({middle}\pm{spread}){power}$" if power else rf"${middle}\pm{spread}$"


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _aligned(value: float, *errors: float) -> tuple[list[str], str]:
    """All with the same last digit, and the power of ten that they share, in LaTeX."""
    error = max(errors) or abs(value) / 10 or 1.0
    last = math.floor(math.log10(error)) - 1
    first = math.floor(math.log10(max(abs(value), error)))
    exponent = first if first < -3 or last > 2 else 0
    decimals = max(exponent - last, 0)
    texts = [f"{number / 10.0**exponent:z.{decimals}f}" for number in (value, *errors)]
    return texts, rf"\times10^{{{exponent}}}" if exponent else ""
