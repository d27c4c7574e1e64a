"""Whether the density of the rows dips between two sets of them."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

DEEP_DIP = 0.5
"""The density between two clusters must fall below this share of the lower peak."""
# Of a valley, in standard deviations of the counts.
_SIGNIFICANCE = 4.0
SCANNED_SIGNIFICANCE = 6.0
"""For the deepest valley all along a curve or in many histograms, where chance reaches 5."""
MIN_CLUSTER_ROWS = _SIGNIFICANCE**2 / 2
"""Beside fewer rows, not even an empty valley is significant."""
# Sets that are no further apart than this may be one flat stretch, cut where it is low by chance.
_ADJACENT_GAP, _ADJACENT_SIGNIFICANCE = 5.0, 5.0
_PROFILE_POINTS = 200
# Half-widths of the counting window, in standard deviations within the two sets.
_WINDOWS = np.array([0.25, 0.5, 1.0, 2.0])


@dataclass(frozen=True)
class Rows:
    points: Floats
    worth: Floats
    """What each counts for, in effective rows."""

    def take(self, kept: Ints | Bools) -> "Rows":
        return Rows(self.points[kept], self.worth[kept])

    def shifted(self, shift: Floats) -> "Rows":
        return Rows(self.points + shift, self.worth)

    @property
    def mean(self) -> Floats:
        return self.worth @ self.points / self.worth.sum()


@dataclass(frozen=True)
class Dip:
    depth: float
    """The lowest density between the two over that at the lower peak; 1 if chance explains it."""
    gap: float
    """Between their means, in standard deviations."""
    direction: Floats
    """The discriminant, along which the two have unit variance about their own means."""

    @property
    def separates(self) -> bool:
        return self.depth <= DEEP_DIP


def dip_between(first: Rows, second: Rows, significance: float = _SIGNIFICANCE) -> Dip:
    """Along the pair's discriminant (Fisher, 1936)."""
    offsets = np.vstack([side.points - side.mean for side in (first, second)])
    worth, difference = np.append(first.worth, second.worth), second.mean - first.mean
    within = (offsets.T * worth) @ offsets / worth.sum() + 1e-9 * np.eye(len(difference))
    direction = np.linalg.solve(within, difference)
    gap = float(np.sqrt(direction @ difference))
    if gap == 0:
        return Dip(1.0, gap, direction)
    if gap < _ADJACENT_GAP:
        significance = max(significance, _ADJACENT_SIGNIFICANCE)
    direction /= gap
    positions = np.append(first.points @ direction, second.points @ direction)
    order = np.argsort(positions)
    positions, worth, in_first = positions[order], worth[order], order < len(first.worth)
    totals = np.cumsum([worth * in_first, worth * ~in_first], axis=1)
    start, stop = (positions[total.searchsorted(total[-1] / 2)] for total in totals)
    grid, counted = np.linspace(start, stop, _PROFILE_POINTS), np.append(0, totals.sum(axis=0))
    edges = positions.searchsorted([grid - _WINDOWS[:, None], grid + _WINDOWS[:, None]])
    counts = counted[edges[1]] - counted[edges[0]]
    evidence, peaks = valley_evidence(counts)
    valleys = np.arange(len(_WINDOWS)), evidence.argmax(axis=1)
    # The lowest and highest of many counts are both off by about a half in their square roots.
    low, high = np.sqrt(counts[valleys]) + 0.5, np.sqrt(peaks[valleys]) - 0.5
    significant = evidence[valleys] >= significance
    depth = np.min((low[significant] / high[significant]) ** 2, initial=1.0)
    return Dip(float(depth), gap, direction)


def valley_evidence(counts: Floats) -> tuple[Floats, Floats]:
    """Along each row of counts: by how many standard deviations each lies below the lower of the
    peaks on its two sides; and that peak."""
    before, after = (np.maximum.accumulate(one, axis=1) for one in (counts, counts[:, ::-1]))
    peaks = np.minimum(before, after[:, ::-1])
    # The square root of a Poisson count has a standard deviation of one half.
    return np.sqrt(2) * (np.sqrt(peaks) - np.sqrt(counts)), peaks
