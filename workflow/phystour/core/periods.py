"""Where to cut a periodic column so that one mode is not shown as two."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset

_BINS = 360
_KERNEL_WIDTH_IN_BINS = 8


@dataclass(frozen=True)
class Cut:
    """A periodic column, wrapped into [start, start + period)."""

    start: float
    period: float

    def apply(self, column: Floats) -> Floats:
        return self.start + np.mod(column - self.start, self.period)


def periodic_cuts(dataset: Dataset) -> dict[str, Cut]:
    return {
        name: cut_at_lowest_density(dataset.values[name].to_numpy(), dataset.weights, period)
        for name in dataset.columns
        if (period := dataset.metadata_of(name).period)
    }


def circular_mean(column: Floats, weights: Floats, period: float) -> float:
    """Within half a period of zero."""
    direction = moments.normalised_weights(weights) @ np.exp(2j * np.pi * column / period)
    return float(np.angle(direction) / (2 * np.pi) * period)


def cut_at_lowest_density(column: Floats, weights: Floats, period: float) -> Cut:
    normalised = moments.normalised_weights(weights)
    # Bins start at the circular mean, so the cut moves with any offset of the column.
    phase = np.mod(column, period) / period
    origin = circular_mean(phase, weights, period=1)
    bins = (np.mod(phase - origin, 1) * _BINS).astype(int) % _BINS
    steps = np.abs(np.arange(_BINS)[:, None] - np.arange(_BINS))
    distance = np.minimum(steps, _BINS - steps) / _KERNEL_WIDTH_IN_BINS
    # Exponential tails never round to zero, so an empty stretch is cut in its middle.
    density = np.exp(-np.sqrt(1 + distance**2)) @ np.bincount(bins, normalised, _BINS)
    start = period * (origin + (np.argmin(density) + 0.5) / _BINS)
    # Of the equivalent windows, take the one that leaves the most weight where it was.
    turns, which = np.unique(np.floor((column - start) / period), return_inverse=True)
    return Cut(float(start + period * turns[np.argmax(np.bincount(which, normalised))]), period)
