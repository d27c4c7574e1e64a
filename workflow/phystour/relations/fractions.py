"""When a fitted number is a simple fraction."""

from fractions import Fraction

_DENOMINATORS = (1, 2, 3, 4, 5)
# A number is p/q if it lies within _SNAP errors of that, and its error is below _SHARP / q³. An
# arbitrary number then passes for a half at most once in nine times, and more seldom for the rest.
_SNAP, _SHARP = 3.5, 1 / 8


def tells(error: float, denominator: int) -> bool:
    """Whether a number with this error lies near such a fraction by more than coincidence."""
    return error <= _SHARP / denominator**3


def simple_fraction(value: float, error: float) -> float | None:
    nearest = (round(value * one) / one for one in _DENOMINATORS if tells(error, one))
    return next((one for one in nearest if abs(value - one) <= _SNAP * error), None)


def as_fraction(number: float) -> Fraction | None:
    for denominator in _DENOMINATORS:
        if abs(number * denominator - (numerator := round(number * denominator))) < 1e-12:
            return Fraction(numerator, denominator)
    return None
