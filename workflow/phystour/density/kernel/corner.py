"""The densities of some rows in each column and each pair of columns."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.copies import find_copies
from phystour.core.sampling import Sampling, autocorrelation_sizes, independent_size, kish_size
from phystour.density.distribution import WeightedDistribution, weighted_distribution
from phystour.density.kernel.plane import Regions, highest_density_regions
from phystour.density.kernel.smooth import smooth
from phystour.density.results import Curve
from phystour.density.support import Support

MIN_ROWS_FOR_CONTOURS = 40
_MIN_ROWS_FOR_A_CURVE = 5
_BRIDGES_ROUNDING = 0.45


@dataclass(frozen=True)
class Corner:
    columns: list[WeightedDistribution]
    curves: dict[int, Curve]
    """By column; none where there are too few values."""
    regions: dict[tuple[int, int], Regions]
    """By the columns along x and y, each scaled to its window; none if there are too few rows."""


def corner_densities(
    values: Floats,
    sampling: Sampling,
    supports: list[Support],
    windows: list[Support],
    probabilities: list[float],
) -> Corner:
    weights = sampling.weights
    columns = [weighted_distribution(column, weights) for column in values.T]
    rows, sizes = kish_size(weights), np.full(len(columns), sampling.effective_rows)
    if sampling.chains is not None:
        # A slow parameter need not blur the quick ones.
        sizes = autocorrelation_sizes(values, weights, sampling.chains)
    for number, column in enumerate(values.T):
        if (copies := find_copies([column])) is not None:
            sizes[number] = min(sizes[number], independent_size(weights, sampling.kind, copies))
    sizes = sizes.clip(min=min(rows, MIN_ROWS_FOR_CONTOURS))
    varied = [number for number, column in enumerate(columns) if len(column.values) > 1]
    curves = {
        number: smooth(columns[number], sizes[number], supports[number]).without_ripples()
        for number in (varied if rows >= _MIN_ROWS_FOR_A_CURVE else ())
    }
    lower, upper = np.array([(window.lower, window.upper) for window in windows]).T
    positions = (values - lower) / (upper - lower)
    steps = np.array([column.step if len(column.values) > 1 else 0 for column in columns])
    regions = {
        (x, y): highest_density_regions(
            positions[:, [x, y]],
            weights,
            float(np.sqrt(sizes[x] * sizes[y])),
            probabilities,
            (windows[x].periodic, windows[y].periodic),
            (_BRIDGES_ROUNDING * steps / (upper - lower))[[x, y]],
        )
        for x, y in combinations(varied if rows >= MIN_ROWS_FOR_CONTOURS else (), 2)
    }
    return Corner(columns, curves, regions)
