"""Numbers as text, with the digits that mean something."""

import math


def number_text(value: float, resolution: float) -> str:
    """With enough digits to show a change of `resolution`, even at 1.18e9 ± 0.01."""
    digits = math.log10(abs(value) / resolution) + 1 if value and resolution > 0 else 0
    return f"{value:z.{min(max(math.ceil(digits), 3), 16)}g}"


def interval_latex(low: float, median: float, high: float) -> str:
    """The median with its distances to both ends, the longer one to two digits."""
    (middle, up, down), exponent = _aligned(median, high - median, median - low)
    power = rf"\times10^{{{exponent}}}" if exponent else ""
    return f"${middle}^{{+{up}}}_{{-{down}}}{power}$"


def error_text(value: float, error: float) -> str:
    (middle, spread), exponent = _aligned(value, error)
    text = f"{middle} ± {spread}".replace("-", "−")
    return f"({text}) × {power_of_ten(exponent)}" if exponent else text


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def percent(share: float) -> str:
    if share < 0.01:
        return f"{100 * share:.2g}%"
    return f"{share:.0%}" if share <= 0.99 else f"{share:.2%}"


def _aligned(value: float, *errors: float) -> tuple[list[str], int]:
    """All with the same last digit, and the power of ten that they share."""
    error = max(errors) or abs(value) / 10 or 1.0
    last = math.floor(math.log10(error)) - 1
    first = math.floor(math.log10(max(abs(value), error)))
    exponent = first if first < -3 or last > 2 else 0
    decimals = max(exponent - last, 0)
    texts = [f"{number / 10.0**exponent:z.{decimals}f}" for number in (value, *errors)]
    return texts, exponent
