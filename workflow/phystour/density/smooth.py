"""A column's kernel density estimate, with everything chosen from the data."""

from dataclasses import dataclass

import numpy as np

from phystour.density.bandwidth import choose_bandwidth
from phystour.density.kde import kde
from phystour.density.results import Curve
from phystour.density.support import Support, with_sharp_edges
from phystour.density.tally import Tally


@dataclass(frozen=True)
class Smoothed:
    column: Tally
    """Without strays."""
    support: Support
    """With the sharp edges that the rows show."""
    curve: Curve

    def with_bandwidth(self, factor: float) -> Curve:
        bandwidth = factor * self.curve.bandwidth
        return kde(self.column.values, self.column.shares, bandwidth, self.support)

    def without_ripples(self) -> Curve:
        """Twice the bandwidth, with the peaks restored by smoothing the rows' ratio to that
        estimate (Jones, Linton and Nielsen, 1995)."""
        plain, values = self.with_bandwidth(2), self.column.values
        weights = self.column.shares / plain.at(values).clip(min=1e-9 * plain.density.max())
        density = plain.density * kde(values, weights, plain.bandwidth, self.support).at(plain.grid)
        return Curve(plain.grid, density / np.trapezoid(density, plain.grid), plain.bandwidth)


def smooth(
    column: Tally, effective_rows: float, support: Support, bandwidth: float | None = None
) -> Smoothed:
    """`column` has at least two values, all within the support."""
    column = column.without_strays()
    support = with_sharp_edges(support, column, effective_rows)
    bandwidth = bandwidth or choose_bandwidth(column, effective_rows, support)
    return Smoothed(column, support, kde(column.values, column.shares, bandwidth, support))
