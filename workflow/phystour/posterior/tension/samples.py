"""One run's samples, as the comparison needs them."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.periods import Cut, cut_at_lowest_density
from phystour.core.sampling import negligible
from phystour.core.subsample import subsample
from phystour.density.distribution import distribution_with_ties
from phystour.density.support import Support, with_sharp_edges

_MAX_ROWS = 40_000


@dataclass(frozen=True)
class Samples:
    values: Floats
    weights: Floats
    blocks: Ints
    """Rows of different blocks are independent."""
    effective_rows: float

    def rows(self, which: Bools) -> "Samples":
        size = self.effective_rows * self.weights[which].sum() / self.weights.sum()
        return Samples(self.values[which], self.weights[which], self.blocks[which], size)

    def with_values(self, values: Floats) -> "Samples":
        return Samples(values, self.weights, self.blocks, self.effective_rows)

    def thinned(self, size: int, rng: np.random.Generator) -> "Samples":
        drawn = subsample(self.values, self.weights, size, rng)
        worth = min(self.effective_rows, size)
        return Samples(self.values[drawn.rows], drawn.weights, self.blocks[drawn.rows], worth)

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """Rows in proportion to their weights, in random order."""
        steps = (np.arange(count) + rng.random()) / count
        totals = np.cumsum(self.weights)
        return rng.permutation(totals.searchsorted(steps * totals[-1]))

    @property
    def mean(self) -> Floats:
        return moments.mean(self.values, self.weights)

    @property
    def spread(self) -> Floats:
        return moments.standard_deviation(self.values, self.weights)

    def has_edge(self, column: int) -> bool:
        """Whether the samples stop without thinning out, as at the bound of a prior."""
        distribution = distribution_with_ties(self.values[:, column], self.weights, None)
        if len(distribution.values) < 2:
            return False
        return with_sharp_edges(Support(), distribution, self.effective_rows) != Support()


def samples_of(run: Dataset, rng: np.random.Generator) -> Samples:
    values = run.values.to_numpy()
    weights = moments.normalised_weights(run.weights)
    whole = Samples(values, weights, run.sampling.blocks(values), run.sampling.effective_rows)
    return whole.rows(~negligible(weights)).thinned(_MAX_ROWS, rng)


def common_cut(first: Samples, second: Samples, period: float) -> Cut:
    """Where neither run has much weight, so that a difference goes the short way round."""
    values = np.concatenate([first.values, second.values]).ravel()
    weights = np.concatenate([moments.normalised_weights(run.weights) for run in (first, second)])
    return cut_at_lowest_density(values, weights, period)
