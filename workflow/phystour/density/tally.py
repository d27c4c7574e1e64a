"""One column as its sorted distinct values. Weight 3 and three copies tally alike."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phystour import moments
from phystour.arrays import Bools, Floats, Ints

_NORMAL_INTERDECILE_RANGE = 2.5631
_STRAY_DISTANCE = 50
_NEGLIGIBLE_SHARE = 1e-9
# In units of the spread: how far arithmetic may have moved a rounded value.
_JITTER = 1e-4


@dataclass(frozen=True)
class Tally:
    values: Floats
    shares: Floats
    """Positive, and summing to 1."""
    squares: Floats
    """Per value, the sum of its rows' squared shares."""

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
    def step(self) -> float:
        """The unit that counts or rounded values are multiples of; 0 for other data."""
        typical = self.values[np.unique(self.positions(np.linspace(0.01, 0.99, 99)))]
        multiples = np.diff(typical) / self.resolution
        return self.resolution if np.all(np.abs(multiples - multiples.round()) < 0.01) else 0.0

    def take(self, kept: Bools) -> "Tally":
        total = self.shares[kept].sum()
        return Tally(self.values[kept], self.shares[kept] / total, self.squares[kept] / total**2)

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

    def without_strays(self) -> "Tally":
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

    def merged(self, starts: Ints) -> "Tally":
        """Each run of values, from one start to the next, as its first."""
        shares, squares = (np.add.reduceat(part, starts) for part in (self.shares, self.squares))
        return Tally(self.values[starts], shares, squares)


def tally(values: Floats, weights: Floats) -> Tally:
    if weights.min() == weights.max():
        # Sorting values alone is several times faster than finding their order.
        values, shares = np.sort(values), np.full(len(values), 1 / len(values))
    else:
        shares = moments.shares(weights)
        order = np.argsort(values)
        order = order[shares[order] > 0]
        values, shares = values[order], shares[order]
    column, gaps = Tally(values, shares, shares**2), np.diff(values, prepend=-np.inf)
    if not gaps.all():
        column = column.merged(np.flatnonzero(gaps))
    return _without_jitter(column)


def _without_jitter(column: Tally) -> Tally:
    """A difference of rounded columns holds 0.3 and 0.30000000000000004, which are one value."""
    values, jitter = column.values, _JITTER * column.spread
    starts = np.flatnonzero(np.diff(values, prepend=-np.inf) > jitter)
    widths = values[np.append(starts[1:], 0) - 1] - values[starts]
    if not 3 <= len(starts) < len(values) or widths.max() > jitter:
        return column
    rounded = column.merged(starts)
    return rounded if rounded.step > 10 * jitter else column
