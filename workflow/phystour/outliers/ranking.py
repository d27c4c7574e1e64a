"""The distance of every row of a table, and the columns responsible for one."""

from dataclasses import dataclass, replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.sampling import Sampling
from phystour.core.subsample import subsample
from phystour.outliers.metric import Metric, gaussian_distance, robust_metric
from phystour.outliers.threshold import beyond_a_gap, threshold

MIN_ROWS = 10
FALSE_ALARM = 0.01
_MAX_ROWS_FITTED, _MIN_ROWS_FITTED, _MAX_CELLS_FITTED = 50_000, 5_000, 1_000_000
_NEGLIGIBLE = 0.01
_MAX_COLUMNS_BLAMED, _ENOUGH_BLAME = 4, 0.7
# A column in which a row lies less than half as far out as in the first is not named.
_MIN_SHARE_OF_FIRST = 0.25


@dataclass(frozen=True)
class Distances:
    metric: Metric
    distances: Floats
    ranked: Bools
    """False for rows of negligible weight, which a nested sampler leaves far out by design."""
    threshold: float
    gaussian_threshold: float
    rows_fitted: int

    @property
    def stands_out(self) -> Bools:
        return self.ranked & (self.distances > self.threshold)

    def farthest(self, count: int) -> Ints:
        rows = np.flatnonzero(self.ranked)
        if len(rows) > count:
            rows = np.sort(rows[np.argpartition(-self.distances[rows], count)[:count]])
        return rows[np.argsort(-self.distances[rows], kind="stable")]


def measure(
    values: Floats, sampling: Sampling, seed: int = 0, false_alarm: float = FALSE_ALARM
) -> Distances | None:
    """None with too few effective rows, or with rows that are all alike.

    `false_alarm` is the chance that any row of a Gaussian table stands out.
    """
    weights = sampling.weights
    if min(sampling.effective_rows, len(values)) < MIN_ROWS:
        return None
    most = np.clip(_MAX_CELLS_FITTED // values.shape[1], _MIN_ROWS_FITTED, _MAX_ROWS_FITTED)
    drawn = subsample(values, weights, int(most), np.random.default_rng(seed))
    size = min(drawn.sampling(sampling).effective_rows, len(drawn.rows))
    metric = robust_metric(values[drawn.rows], drawn.weights, size)
    if metric is None:
        return None
    shares = moments.normalised_weights(weights)
    ranked = shares >= _NEGLIGIBLE * (shares @ shares)
    if sampling.kind != "importance":
        ranked |= weights >= 1
    distances = metric.distances(values)
    # The lightest ranked rows reach as far as one in 1 / share equal rows would.
    chance = false_alarm * shares[ranked].min()
    gaussian = gaussian_distance(chance, metric.dimensions, size)
    limit = threshold(distances[drawn.rows], drawn.weights, size, metric, chance)
    limit = beyond_a_gap(distances[ranked], limit, size, false_alarm)
    return Distances(metric, distances, ranked, limit, gaussian, len(drawn.rows))


def beyond_sources(
    pooled: Distances, values: Floats, sampling: Sampling, origins: Ints, seed: int
) -> Distances:
    """Moves the threshold past every row that is ordinary in its own source, or a small source
    beside a large one would be all outliers."""
    limit = pooled.threshold
    for source in np.unique(origins[pooled.stands_out]):
        rows = np.flatnonzero(origins == source)
        if own := measure(values[rows], sampling.take(rows), seed):
            ordinary = rows[pooled.ranked[rows] & ~own.stands_out]
            limit = pooled.distances[ordinary].max(initial=limit)
    return replace(pooled, threshold=float(limit))


def blame(metric: Metric, rows: Floats, per_deviation: Floats) -> list[dict[int, float]]:
    """Per row, the main columns and their shares of its squared distance, by the corr-max
    transformation (Garthwaite and Koch, 2016).

    `per_deviation` is columns × axes: how far one standard deviation of a column moves a row.
    """
    left, _, right = np.linalg.svd(per_deviation @ metric.whitening, full_matrices=False)
    blamed = []
    for parts in np.square(metric.whiten(rows) @ (left @ right).T):
        shares = parts / (parts.sum() or 1.0)
        order = np.argsort(-shares, kind="stable")[:_MAX_COLUMNS_BLAMED]
        needed = np.cumsum(shares[order]) - shares[order] < _ENOUGH_BLAME
        needed &= shares[order] >= _MIN_SHARE_OF_FIRST * shares[order[0]]
        blamed.append({int(column): float(shares[column]) for column in order[needed]})
    return blamed
