"""Weighted histograms whose bins suit the data."""

import numpy as np

from phystour.density.results import Histogram
from phystour.density.support import Support
from phystour.density.tally import Tally

_FEWEST_BINS, _MOST_BINS = 5, 80


def histogram(column: Tally, effective_rows: float, support: Support) -> Histogram:
    """Scott's (1979) bin width, made a whole number of steps for counts and rounded values."""
    low, high = column.values[0], column.values[-1]
    if support.periodic:
        low, high = support.lower, support.upper
    width = 2.5 * min(column.spread, column.standard_deviation) * effective_rows ** (-1 / 3)
    count = int(np.clip((high - low) / width, _FEWEST_BINS, _MOST_BINS))
    edges = np.linspace(low, high, count + 1)
    if column.step and not support.periodic:
        width = np.ceil((high - low) / count / column.step) * column.step
        count = int(np.ceil((high - low + column.step / 2) / width))
        edges = low - column.step / 2 + width * np.arange(count + 1)
    # A column whose values differ in their last digits has no room for every bin.
    edges = np.unique(edges)
    return Histogram(
        edges, np.histogram(column.values, edges, weights=column.shares, density=True)[0]
    )
