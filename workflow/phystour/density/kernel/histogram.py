"""Weighted histograms whose bins suit the data."""

import numpy as np

from phystour.density.distribution import WeightedDistribution
from phystour.density.results import Histogram
from phystour.density.support import Support

_MIN_BINS, _MAX_BINS = 5, 100


def histogram(
    column: WeightedDistribution, effective_rows: float, support: Support, reach: float = 1.0
) -> Histogram:
    """Bins a little finer than Scott's (1979), and a whole number of steps for rounded values.

    They cover the column's bulk within `reach`.
    """
    whole_circle = support.periodic and not column.step
    low, high = (support.lower, support.upper) if whole_circle else column.bulk(reach)
    width = 2.5 * min(column.spread, column.standard_deviation) * effective_rows ** (-1 / 3)
    count = int(np.clip((high - low) / width, _MIN_BINS, _MAX_BINS))
    edges = np.linspace(low, high, count + 1)
    if column.step:
        width = np.ceil((high - low) / count / column.step) * column.step
        count = int(np.ceil((high - low + column.step / 2) / width))
        edges = low - column.step / 2 + width * np.arange(count + 1)
    bulk = float(edges[0]), float(edges[-1])
    outermost = min(bulk[0], column.values[0]), max(bulk[1], column.values[-1])
    # Tiny ranges have no room for every bin either, so equal edges are merged.
    edges = np.union1d(edges, outermost)
    density = np.histogram(column.values, edges, weights=column.shares, density=True)[0]
    return Histogram(edges, density, bulk)
