"""Where a density may be positive."""

import math
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata
from phystour.core.periods import Cut
from phystour.density.distribution import WeightedDistribution

# About two rows lie within a bandwidth of the last one in a tail that fades out.
_ROWS_AT_A_SHARP_EDGE = 12
_NEVER_WRAPS = 20


@dataclass(frozen=True)
class Support:
    lower: float = -math.inf
    upper: float = math.inf
    periodic: bool = False
    """Whether `lower` and `upper` are the same point of a circle."""

    def logarithm(self) -> "Support":
        lower = math.log(self.lower) if self.lower > 0 else -math.inf
        return Support(lower, math.log(self.upper))

    def exponential(self) -> "Support":
        return Support(math.exp(self.lower), math.exp(self.upper))

    def wrap(self, values: Floats) -> Floats:
        if not self.periodic:
            return values
        return self.lower + np.mod(values - self.lower, self.upper - self.lower)


def declared_support(metadata: ColumnMetadata, cut: Cut | None) -> Support:
    if cut is not None:
        return Support(cut.start, cut.start + cut.period, periodic=True)
    return Support(
        -math.inf if metadata.lower is None else metadata.lower,
        math.inf if metadata.upper is None else metadata.upper,
    )


def given_range(column: Floats, period: float) -> Cut:
    """The turn in which a periodic column's values are given, and so are to be stated."""
    low, high, slack = column.min(), column.max(), 1e-3 * period
    usual = (
        start
        for start in (0.0, -period / 2)
        if start - slack <= low and high <= start + period + slack
    )
    return Cut(next(usual, float(low)), period)


def with_sharp_edges(
    support: Support, column: WeightedDistribution, effective_rows: float
) -> Support:
    """Adds the bounds that nobody declared: the ends at which rows stop without thinning out."""
    if support.periodic:
        gap = min(column.values[0] - support.lower, support.upper - column.values[-1])
        if gap < _NEVER_WRAPS * column.standard_deviation:
            return support
        # A grid around the whole circle could not resolve so small an arc.
        support = Support()
    values, lower, upper = column.values, support.lower, support.upper
    reach = min(column.spread, column.standard_deviation) * effective_rows**-0.2
    worth = effective_rows * column.squares.sum()

    def crowded(rows: slice) -> bool:
        share, squares = column.shares[rows].sum(), column.squares[rows].sum()
        return bool(worth * share**2 > _ROWS_AT_A_SHARP_EDGE * squares)

    if values[0] - lower > reach and crowded(slice(values.searchsorted(values[0] + reach))):
        lower = max(lower, values[0] - column.step / 2)
    if upper - values[-1] > reach and crowded(slice(values.searchsorted(values[-1] - reach), None)):
        upper = min(upper, values[-1] + column.step / 2)
    return Support(float(lower), float(upper))
