"""The distance of every row of a table, and the columns responsible for one."""

from dataclasses import dataclass, field, replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.sampling import Sampling
from phystour.core.subsample import subsample
from phystour.outliers.metric import Metric, gaussian_distance, robust_metric
from phystour.outliers.result import AlongAxis
from phystour.outliers.threshold import beyond_a_gap, threshold

MIN_ROWS = 10
FALSE_ALARM = 0.01
_MAX_ROWS_FITTED, _MIN_ROWS_FITTED, _MAX_CELLS_FITTED = 50_000, 5_000, 1_000_000
_NEGLIGIBLE = 0.01
# Of the chance of a false alarm, all the single axes together get this much.
_SHARE_OF_AXES = 0.01
_FEW_DEVIATIONS = 5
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
    along: dict[int, AlongAxis] = field(default_factory=dict)
    """The rows inside the threshold that stand out along one axis."""

    @property
    def stands_out(self) -> Bools:
        beyond = self.ranked & (self.distances > self.threshold)
        beyond[list(self.along)] = True
        return beyond

    def farthest(self, count: int) -> Ints:
        """Those that stand out come first."""
        rows = np.flatnonzero(self.ranked)
        keys = -self.distances - np.where(self.stands_out, self.threshold, 0)
        if len(rows) > count:
            rows = np.sort(rows[np.argpartition(keys[rows], count)[:count]])
        return rows[np.argsort(keys[rows], kind="stable")]

    def metric_of(self, row: int) -> Metric:
        return self.metric.along(self.along[row].axis) if row in self.along else self.metric


def measure(
    values: Floats, sampling: Sampling, seed: int = 0, false_alarm: float = FALSE_ALARM
) -> Distances | None:
    """None with too few effective rows, or with rows that are all alike.

    `false_alarm` is the chance that any row of a Gaussian table stands out.
    """
    if (joint := _jointly(values, sampling, seed, false_alarm)) is None or values.shape[1] == 1:
        return joint
    return replace(joint, along=_along_axes(joint, values, sampling, seed, false_alarm))


def _along_axes(
    joint: Distances, values: Floats, sampling: Sampling, seed: int, false_alarm: float
) -> dict[int, AlongAxis]:
    """A bent law gives the distance a long tail, which says nothing of the other axes. So the rows
    that only this tail excuses are judged again, against each axis's own."""
    excused = joint.ranked & ~joint.stands_out & (joint.distances > joint.gaussian_threshold)
    if not len(rows := np.flatnonzero(excused)):
        return {}
    each, found = _SHARE_OF_AXES * false_alarm / values.shape[1], dict[int, AlongAxis]()
    for axis, column in enumerate(values.T):
        low, high = moments.quantiles(column, sampling.weights, [0.16, 0.84])
        # Saves the fit of an axis on which none of them lies even a few deviations out.
        if np.abs(2 * column[rows] - low - high).max() <= _FEW_DEVIATIONS * (high - low):
            continue
        if alone := _jointly(column[:, None], sampling, seed, each):
            for row in rows[alone.stands_out[rows]].tolist():
                if row not in found or alone.distances[row] > found[row].distance:
                    found[row] = AlongAxis(axis, float(alone.distances[row]), alone.threshold)
    return found


def _jointly(values: Floats, sampling: Sampling, seed: int, false_alarm: float) -> Distances | None:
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
    limit, along = pooled.threshold, pooled.along
    for source in np.unique(origins[pooled.stands_out]):
        rows = np.flatnonzero(origins == source)
        if own := measure(values[rows], sampling.take(rows), seed):
            ordinary = rows[pooled.ranked[rows] & ~own.stands_out]
            limit = pooled.distances[ordinary].max(initial=limit)
            along = {row: along[row] for row in np.setdiff1d(list(along), ordinary).tolist()}
    return replace(pooled, threshold=float(limit), along=along)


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
