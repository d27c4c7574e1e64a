"""Logarithms of strongly skewed axes, so that one long tail does not decide every distance.

Each is a shifted logarithm that makes three quantiles symmetric (Aitchison and Brown, 1957), so
it depends on neither unit nor offset. It continues as a straight line on the short side.
"""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.ties import fills_a_grid

# A tail this thick leaves room for outliers beyond it.
_TAIL, _EDGE = 0.025, 0.005
_MIN_LEVELS = 20
_SKEWED, _SKEWED_BULK = 2.0, 1.25
"""The long side's reach over the short side's: in the tails, and between the quartiles."""


@dataclass(frozen=True)
class Logarithm:
    """gain × ln(1 + t) for t ≥ 0 and gain × t below, where t = (axis − start) / width."""

    axis: int
    start: float
    width: float
    """Negative when the long tail is the lower one."""
    gain: float

    def apply(self, column: Floats) -> Floats:
        t = (column - self.start) / self.width
        return self.gain * (np.log1p(t.clip(min=0)) + t.clip(max=0))

    def doubt(self, column: Floats) -> Floats:
        """How much farther out a value on the short side would lie, had the logarithm gone on.
        Few rows say where its pole is, so it is taken twice as near."""
        t = ((column - self.start) / self.width).clip(-0.5 + 1e-12, 0)
        return self.gain * (np.log1p(2 * t) / 2 - t)


def straighten(values: Floats, logarithms: list[Logarithm]) -> Floats:
    values = values.copy() if logarithms else values
    for logarithm in logarithms:
        values[:, logarithm.axis] = logarithm.apply(values[:, logarithm.axis])
    return values


def fit_logarithms(values: Floats, weights: Floats) -> list[Logarithm]:
    found = (_fit(axis, column, weights) for axis, column in enumerate(values.T))
    return [logarithm for logarithm in found if logarithm is not None]


def _fit(axis: int, column: Floats, weights: Floats) -> Logarithm | None:
    # Small counts and flags stay as they are; the few steps of a logarithmic grid do not.
    distinct = np.unique(column)
    if len(distinct) < _MIN_LEVELS and (len(distinct) < 3 or fills_a_grid(distinct)):
        return None
    levels = [_EDGE, _TAIL, 0.25, 0.5, 0.75, 1 - _TAIL, 1 - _EDGE]
    marks = moments.quantiles(column, weights, levels)
    rises = marks[5] - marks[3] >= marks[3] - marks[1]
    edge, start, near, middle, far, end, _ = marks if rises else marks[::-1]
    # Far rows beside a symmetric bulk are no skew: they are what is sought.
    if abs(far - middle) < _SKEWED_BULK * abs(middle - near):
        return None
    if middle == start != end:
        # Most rows sit at one value, such as zero; the others set the scale.
        others = (column - start) / (end - start) > 0
        middle = moments.quantiles(column[others], weights[others], [0.5])[0]
    short, long = middle - start, end - middle
    if short == 0 or long / short < _SKEWED:
        return None
    # A narrower width would stretch the short side into a tail of its own.
    width = max(short * (short / (long - short)), start - edge, key=abs)
    # The axis keeps its direction and its spread.
    bent = Logarithm(axis, start, width, 1.0).apply(column)
    spreads = moments.standard_deviation(np.column_stack([column, bent]), weights)
    return Logarithm(axis, start, width, np.sign(width) * spreads[0] / spreads[1])
