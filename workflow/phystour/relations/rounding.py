"""The fewest digits with which a formula still fits as well as it claims.

Numbers are rounded one at a time, and those still free are refitted to make up for it: Babai's
(1986) nearest plane. Terms that nearly cancel thus get the digits that their difference needs.
"""

import math
from dataclasses import dataclass

from phystour.core.arrays import Floats

# All the rounding together may add this much, in quadrature, as a share of the scatter.
_NOISY_SHARE, _EXACT_SHARE = 0.14, 1.0
# In standard errors: how far any term may move; and how far that of an exact law may, to reach
# a number so round that it is no coincidence. 0.4999997 ± 0.0000002 must read 0.5.
_LEEWAY, _SNAP, _MIN_SNAP_STEP = 0.2, 4.0, 30.0
_MAX_EXACT_PRECISION = 1e-8
_MAX_DIGITS = 17


@dataclass(frozen=True)
class Rounding:
    exact: bool
    allowance: float
    """How far one rounded number may move the predictions, as a root mean square."""

    @classmethod
    def within(cls, scatter: float, numbers: int, *, exact: bool) -> "Rounding":
        return cls(exact, (_EXACT_SHARE if exact else _NOISY_SHARE) * scatter / math.sqrt(numbers))

    def terms(self, terms: Floats, errors: Floats, triangle: Floats) -> Floats:
        """`triangle` is R of the weighted design's QR factors: a change δ of the terms moves the
        predictions by |R δ|."""
        rounded = terms.copy()
        for at in reversed(range(len(terms))):
            if (row := triangle[at])[at]:
                best = terms[at] - row @ (rounded - terms) / row[at]
                rounded[at] = self.term(float(best), errors[at], self.allowance / abs(row[at]))
        return rounded

    def term(self, value: float, error: float, harmless: float) -> float:
        if not self.exact:
            return _shortest(value, min(_LEEWAY * error, harmless), 2)
        if abs(value) < harmless:
            return 0.0
        error = max(error, _MAX_EXACT_PRECISION * abs(value))
        snapped = round(value, -math.ceil(math.log10(_MIN_SNAP_STEP * error)))
        if abs(snapped - value) <= min(_SNAP * error, harmless):
            return snapped
        return _shortest(value, min(error, harmless), 1)

    def constant(self, value: float) -> float:
        return 0.0 if abs(value) <= self.allowance else _shortest(value, self.allowance, 1)

    def factor(self, value: float) -> float:
        return _shortest(value, min(self.allowance, 0.05) * abs(value), 1)


def digits_of(value: float, min_digits: int = 6) -> str:
    """Text that reads back as exactly this number, with no trailing zeros. Numbers of up to
    `min_digits` figures are written in full."""
    texts = (f"{value:z.{digits}g}" for digits in range(min_digits, _MAX_DIGITS + 1))
    return next((text for text in texts if float(text) == value), str(value))


def _shortest(value: float, leeway: float, min_digits: int) -> float:
    roundings = (float(f"{value:.{digits}g}") for digits in range(min_digits, _MAX_DIGITS))
    return next((one for one in roundings if abs(one - value) <= leeway), value)
