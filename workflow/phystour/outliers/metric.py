"""A weighted Mahalanobis distance that the outliers themselves do not distort.

Concentration steps towards the minimum covariance determinant (Rousseeuw and Van Driessen, 1999)
find a core of rows. It then grows by every row that is consistent with it.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv

from phystour.core import moments
from phystour.core.arrays import Bools, Floats
from phystour.core.ties import levels_of, ties_of_levels
from phystour.outliers.straightening import Logarithm, fit_logarithms, straighten

_ROWS_PER_DIMENSION = 5
_MAX_DIMENSIONS = 100
_CORE_SHARE = 0.75
_CONCENTRATION_STEPS, _GROWTH_STEPS = 6, 30
_INCONSISTENT = 1e-3
_THINNEST = 1e-3
_FAR, _SHORTER = 0.95, 0.9


@dataclass(frozen=True)
class Metric:
    centre: Floats
    whitening: Floats
    """Axes × dimensions."""
    widest: Floats
    """The two directions of largest spread, as rows."""
    reduced: bool
    """Whether it sees only the leading principal components."""
    logarithms: list[Logarithm]
    """Applied first; the centre and the directions are those of the result."""

    @property
    def dimensions(self) -> int:
        return self.whitening.shape[1]

    def whiten(self, values: Floats) -> Floats:
        return (straighten(values, self.logarithms) - self.centre) @ self.whitening

    def distances(self, values: Floats) -> Floats:
        return np.concatenate([self._nearest(values[rows]) for rows in moments.row_chunks(values)])

    def _nearest(self, values: Floats) -> Floats:
        """Where a logarithm is in doubt, the row is put where it fits the others best. Otherwise
        the smallest values of a tight power law would seem to break it."""
        white = self.whiten(values)
        for logarithm in self.logarithms:
            column, step = values[:, logarithm.axis], self.whitening[logarithm.axis]
            rows = np.flatnonzero((column - logarithm.start) / logarithm.width < 0)
            doubt, best = logarithm.doubt(column[rows]), -white[rows] @ step / (step @ step or 1)
            white[rows] += np.outer(best.clip(doubt.clip(max=0), doubt.clip(min=0)), step)
        return np.linalg.norm(white, axis=1)

    def along(self, axis: int) -> "Metric":
        """Blind to every other axis."""
        return replace(self, whitening=np.eye(len(self.centre))[:, [axis]])

    def plane(self, row: Floats) -> Floats | None:
        """The direction in which the row lies most standard deviations out, and a wide one."""
        towards = self.whitening @ self.whiten(row[None])[0]
        if len(row) < 2 or not towards.any():
            return None
        towards /= np.linalg.norm(towards)
        across = self.widest[int(abs(self.widest[0] @ towards) > 0.7)]
        across = across - (across @ towards) * towards
        return np.column_stack([towards, across / np.linalg.norm(across)])


def gaussian_distance(chance: float, dimensions: int, size: float) -> float:
    """What a new Gaussian row exceeds with this chance, when mean and covariance come from
    `size` rows: Hotelling's T²."""
    beta = betaincinv((size - dimensions) / 2, dimensions / 2, chance)
    return float(np.sqrt((size + 1) * (1 - beta) / beta))


def robust_metric(values: Floats, weights: Floats, size: float) -> Metric | None:
    """None when the rows do not differ. `size` is their effective number."""
    normalised = moments.normalised_weights(weights)
    plain = _fit(values, normalised, size, [])
    if plain is None or not (logarithms := fit_logarithms(values, normalised)):
        return plain

    def tail(metric: Metric) -> float:
        middle, far = moments.quantiles(metric.distances(values), normalised, [0.5, _FAR])
        return far / middle if middle else np.inf

    # Logarithms bend a linear law between skewed columns, so they must earn their place.
    bent = _fit(values, normalised, size, logarithms)
    return bent if bent and tail(bent) < _SHORTER * tail(plain) else plain


def _fit(
    values: Floats, weights: Floats, size: float, logarithms: list[Logarithm]
) -> Metric | None:
    values = straighten(values, logarithms)
    directions = np.linalg.eigh(moments.covariance(values, weights))[1][:, ::-1]
    most = min(_MAX_DIMENSIONS, int(size / _ROWS_PER_DIMENSION))
    reduced = values.shape[1] > most
    axes = directions[:, :most] if reduced else np.eye(values.shape[1])
    table = (values - moments.mean(values, weights)) @ axes
    low, middle, high = np.array(
        [moments.quantiles(c, weights, [0.1, 0.5, 0.9]) for c in table.T]
    ).T
    spread = moments.standard_deviation(table, weights)
    # A principal component this thin is rounding noise.
    real = spread > (moments.NULL_VARIANCE**0.5 * (high - low).max() if reduced else 0)
    if not real.any():
        return None
    scale = np.where(high - low > 1e-9 * spread, high - low, spread)[real]
    table, axes = (table - middle)[:, real] / scale, axes[:, real] / scale

    grain = np.array([_grain(column, weights) for column in table.T])
    core = _core(table, weights, grain)
    for _ in range(_GROWTH_STEPS):
        centre, whitening, _ = _shape(table, weights, core, grain)
        limit = gaussian_distance(_INCONSISTENT, whitening.shape[1], size * weights[core].sum())
        grown = core | (np.linalg.norm((table - centre) @ whitening, axis=1) <= limit)
        if np.array_equal(grown, core):
            break
        core = grown
    centre = moments.mean(values[core], weights[core])
    return Metric(centre, axes @ whitening, directions[:, :2].T, reduced, logarithms)


def _grain(column: Floats, weights: Floats) -> float:
    """The variance of rounding a count (Sheppard, 1898). Without it, a core of zeros would
    make an outlier of every 1."""
    low, high = moments.quantiles(column, weights, [0.25, 0.75])
    if low == high and (off := column != low).any():
        # Mostly one value: a usual one of the others lies two standard deviations from it.
        return float(np.median(np.abs(column[off] - low)) ** 2 / 4)
    levels, counts = levels_of(column)
    return float(np.diff(levels).min() ** 2 / 12) if ties_of_levels(levels, counts) else 0.0


def _core(table: Floats, weights: Floats, grain: Floats) -> Bools:
    """The tighter of the results from the coordinate-wise median and from all rows."""

    def nearest(distances: Floats) -> Bools:
        return distances <= moments.quantiles(distances, weights, _CORE_SHARE)

    results = []
    for core in (nearest(np.linalg.norm(table, axis=1)), np.ones(len(table), dtype=bool)):
        for _ in range(_CONCENTRATION_STEPS):
            centre, whitening, volume = _shape(table, weights, core, grain)
            core = nearest(np.linalg.norm((table - centre) @ whitening, axis=1))
        results.append((volume, core))
    return min(results, key=lambda result: result[0])[1]


def _shape(
    table: Floats, weights: Floats, core: Bools, grain: Floats
) -> tuple[Floats, Floats, float]:
    """The core's centre, whitening and log-determinant.

    Where the core is flat, as in a column that is mostly zero, all rows set the scale.
    """
    centre = moments.mean(table[core], weights[core])
    covariance = moments.covariance(table[core], weights[core])
    variances, directions = np.linalg.eigh(covariance)
    least = moments.NULL_VARIANCE * max(variances[-1], 1.0)
    if (flat := variances <= least).any():
        across = moments.covariance(table @ directions[:, flat], weights)
        variances[flat], turn = np.linalg.eigh(across)
        directions[:, flat] = directions[:, flat] @ turn
    if grain.any():
        widened = (directions * variances) @ directions.T + np.diag(grain)
        variances, directions = np.linalg.eigh(widened)
    real = variances > least
    # Across an exact law there is only the rounding of the file's last digit.
    variances = np.maximum(variances, _THINNEST**2 * np.diag(covariance) @ directions**2)
    volume = float(np.log(variances[real]).sum())
    return centre, directions[:, real] / np.sqrt(variances[real]), volume
