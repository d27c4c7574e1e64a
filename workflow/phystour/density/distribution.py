"""One column as its sorted distinct values. Weight 3 and three copies give the same."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.ties import Ties, find_ties, levels_of

_NORMAL_INTERDECILE_RANGE = 2.5631
_STRAY_DISTANCE = 50
_NEGLIGIBLE_SHARE = 1e-9


@dataclass(frozen=True)
class WeightedDistribution:
    values: Floats
    shares: Floats
    """Positive, and summing to 1."""
    squares: Floats
    """Per value, the sum of its rows' squared shares."""
    step: float = 0.0
    """The unit by which counts or rounded values differ; 0 for other data."""

    @cached_property
    def cumulative(self) -> Floats:
        return np.cumsum(self.shares)

    def positions(self, levels: ArrayLike) -> Ints:
        # The margin keeps rounding from deciding a level that falls exactly between two values.
        found = np.searchsorted(self.cumulative, np.asarray(levels) * (1 - 1e-9))
        return np.minimum(found, len(self.values) - 1)

    def quantiles(self, levels: ArrayLike) -> Floats:
        return self.values[self.positions(levels)]

    @cached_property
    def standard_deviation(self) -> float:
        return float(moments.standard_deviation(self.values, self.shares))

    @cached_property
    def spread(self) -> float:
        """The standard deviation of a normal, but unmoved by far outliers."""
        low, high = self.quantiles([0.1, 0.9])
        return float(high - low) / _NORMAL_INTERDECILE_RANGE or self.standard_deviation

    @cached_property
    def resolution(self) -> float:
        """The distance from a typical row to the nearest other value."""
        gaps = np.diff(self.values)
        typical = self.positions(np.linspace(0.01, 0.99, 99))
        below, above = gaps.take(typical - 1, mode="clip"), gaps.take(typical, mode="clip")
        return float(np.median(np.minimum(below, above)))

    @cached_property
    def edges(self) -> Floats:
        """Of intervals that reach halfway to each value's neighbours, over which to spread ties."""
        padded = np.pad(self.values, 1, "reflect", reflect_type="odd")
        return (padded[1:] + padded[:-1]) / 2

    def take(self, kept: Bools) -> "WeightedDistribution":
        total = self.shares[kept].sum()
        shares, squares = self.shares[kept] / total, self.squares[kept] / total**2
        return WeightedDistribution(self.values[kept], shares, squares, self.step)

    def bulk(self, reach: float, tail: float = _NEGLIGIBLE_SHARE) -> tuple[float, float]:
        """The outermost values within `reach` times the width of the central 96% of the weight,
        short of a share `tail` at each end."""
        first, low, high, last = self.quantiles([tail, 0.02, 0.98, 1 - tail])
        distance = reach * (high - low) if high > low else np.inf
        first = max(first, self.values[self.values.searchsorted(low - distance)])
        last = min(last, self.values[self.values.searchsorted(high + distance, "right") - 1])
        if first == last:
            first, last = self.values[[0, -1]]
        return float(first), float(last)

    def without_strays(self) -> "WeightedDistribution":
        """Without values so far out, or so light, that they would only stretch a grid."""
        first, last = self.bulk(_STRAY_DISTANCE)
        if (first, last) == (self.values[0], self.values[-1]):
            return self
        return self.take((self.values >= first) & (self.values <= last))

    def without_spikes(self, effective_rows: float) -> Floats:
        """The shares, with any that towers over both neighbours cut down to theirs."""
        shares = self.shares.copy()
        heavy = np.flatnonzero(shares > 5 / effective_rows)
        padded = np.pad(shares, 1)
        neighbour = np.maximum(padded[heavy], padded[heavy + 2])
        shares[heavy] = np.where(shares[heavy] > 10 * neighbour, neighbour, shares[heavy])
        return shares

    def merged(self, starts: Ints) -> "WeightedDistribution":
        """Each run of values, from one start to the next, as its first."""
        shares, squares = (np.add.reduceat(part, starts) for part in (self.shares, self.squares))
        return WeightedDistribution(self.values[starts], shares, squares, self.step)


def weighted_distribution(values: Floats, weights: Floats) -> WeightedDistribution:
    """Of values that are no Dataset's column as they stand, such as those along an axis."""
    return distribution_with_ties(values, weights, find_ties(values))


def distribution_with_ties(
    values: Floats, weights: Floats, ties: Ties | None
) -> WeightedDistribution:
    if weights.min() == weights.max():
        # Sorting values alone is several times faster than finding their order.
        values, shares = np.sort(values), np.full(len(values), 1 / len(values))
    else:
        shares = moments.normalised_weights(weights)
        order = np.argsort(values)
        order = order[shares[order] > 0]
        values, shares = values[order], shares[order]
    column = WeightedDistribution(values, shares, shares**2, ties.step if ties else 0.0)
    # A difference of rounded columns holds 0.3 and 0.30000000000000004, which are one level.
    if ties:
        return column.merged(values.searchsorted(levels_of(values)[0]))
    gaps = np.diff(values, prepend=-np.inf)
    return column if gaps.all() else column.merged(np.flatnonzero(gaps))
