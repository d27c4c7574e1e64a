"""A column as a few weighted points, so that a fit costs the same for any number of rows."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution


@dataclass(frozen=True)
class Points:
    values: Floats
    shares: Floats
    row_squares: Floats
    """The sum of squared shares over the rows that a point stands for."""
    value_squares: Floats
    """The same over its distinct values, each with the share of all its rows."""


def compress(column: WeightedDistribution, size: int) -> Points:
    """At most about `size` points. Each bin becomes two, which keep its mean and variance.

    Bins of equal weight resolve narrow peaks, and bins of equal width the tails.
    """
    values, shares = column.values, column.shares
    if len(values) <= size:
        return Points(values, shares, column.squares, shares**2)
    by_weight = column.positions(np.linspace(0, 1, size * 3 // 10, endpoint=False))
    ends = column.quantiles([1e-9, 1 - 1e-9])
    core = column.quantiles([0.002, 0.998])
    edges = np.concatenate([np.linspace(low, high, size // 10) for low, high in (ends, core)])
    starts = np.union1d(by_weight, values.searchsorted(edges))

    def total(terms: Floats) -> Floats:
        return np.add.reduceat(terms, starts)

    offsets = values - np.repeat(values[starts], np.diff(starts, append=len(values)))
    weighted, mass = shares * offsets, total(shares)
    shift = total(weighted) / mass
    deviation = np.sqrt((total(weighted * offsets) / mass - shift**2).clip(min=0))
    pairs = (values[starts] + shift)[:, None] + deviation[:, None] * [-1, 1]
    halves = (np.repeat(part / 2, 2) for part in (mass, total(column.squares), total(shares**2)))
    return Points(pairs.ravel(), *halves)
