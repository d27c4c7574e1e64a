"""A column's kernel density estimate, with everything chosen from the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.kernel.bandwidth import choose_bandwidth
from phystour.density.kernel.kde import kde
from phystour.density.results import Curve, normalised
from phystour.density.support import Support, with_sharp_edges


@dataclass(frozen=True)
class Smoothed:
    column: WeightedDistribution
    """Without strays."""
    support: Support
    """With the sharp edges that the rows show."""
    bandwidth: float
    unspiked: Floats
    """The column's shares without its spikes."""

    @cached_property
    def curve(self) -> Curve:
        return self.with_bandwidth(1)

    def with_bandwidth(self, factor: float) -> Curve:
        return self._with_spikes(self._kde(self.unspiked, factor), factor)

    def without_ripples(self) -> Curve:
        """Twice the bandwidth, with the peaks restored by smoothing the rows' ratio to that
        estimate (Jones, Linton and Nielsen, 1995)."""
        plain = self._kde(self.unspiked, 2)
        heights = plain.at(self.column.values).clip(min=1e-9 * plain.density.max())
        density = plain.density * self._kde(self.unspiked / heights, 2).at(plain.grid)
        return self._with_spikes(normalised(plain.grid, density, plain.bandwidth), 1)

    def _kde(self, weights: Floats, factor: float) -> Curve:
        # A rounded value on a bound stands for the half of its interval that lies inside.
        inset = 0 if self.support.periodic else self.column.step / 4
        values = self.column.values.clip(self.support.lower + inset, self.support.upper - inset)
        return kde(values, weights, factor * self.bandwidth, self.support)

    def _with_spikes(self, rest: Curve, factor: float) -> Curve:
        """Smoothed along with the rest, a spike on a bound would take more than its share."""
        spikes = self.column.shares - self.unspiked
        if not (share := spikes.sum()):
            return rest
        peaks = self._kde(spikes, factor)
        grid = np.union1d(rest.grid, peaks.grid)
        density = (1 - share) * rest.at(grid) + share * peaks.at(grid)
        return normalised(grid, density, rest.bandwidth)


def smooth(
    column: WeightedDistribution,
    effective_rows: float,
    support: Support,
    bandwidth: float | None = None,
) -> Smoothed:
    """`column` has at least two values, all within the support."""
    column = column.without_strays()
    support = with_sharp_edges(support, column, effective_rows)
    bandwidth = bandwidth or choose_bandwidth(column, effective_rows, support)
    return Smoothed(column, support, bandwidth, column.without_spikes(effective_rows))
