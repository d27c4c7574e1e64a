"""Elliptical tables, such as a Student's t or a filled ball, in which every view is alike."""

from functools import cached_property

import numpy as np
from scipy.special import chdtrc, chdtri

from phystour.core import moments
from phystour.core.arrays import Floats

_MIN_ROWS_PER_COLUMN = 4
_ITERATIONS, _SHARE_TAMED = 8, 0.05
# Far below a usual level, since fitting the centre and the shape widens the statistic's spread.
_PLAINLY_NOT_ELLIPTICAL = 1e-6
# Kolmogorov's √n D at 0.1%.
_MAX_HOLLOWNESS = 1.95


class Ellipsoid:
    """Rows as radii and directions, about a centre and a shape that far rows do not sway
    (Huber's weights: Maronna, 1976). A null table keeps the radii and draws new directions."""

    def __init__(self, table: Floats) -> None:
        weights = ones = np.ones(len(table))
        for _ in range(_ITERATIONS):
            points = moments.whitened(table, weights)
            self._radii, self._directions = _polar(points)
            far, middle = chdtri(max(points.shape[1], 1), [_SHARE_TAMED, 0.5])
            weights = np.minimum(1, far / middle * np.square(np.median(self._radii) / self._radii))
        self._to_table = np.linalg.lstsq(np.column_stack([points, ones]), table)[0]
        self._weights = weights

    @cached_property
    def is_plausible(self) -> bool:
        """Whether the table is elliptical, and no ring or shell."""
        rows, dimensions = self._directions.shape
        return (
            2 <= dimensions <= rows / _MIN_ROWS_PER_COLUMN
            and _isotropy(self._radii, self._directions) > _PLAINLY_NOT_ELLIPTICAL
            and _hollowness(self._radii, dimensions) < _MAX_HOLLOWNESS
        )

    def draw(self, rng: np.random.Generator) -> Floats:
        points = rng.standard_normal(self._directions.shape)
        points *= (self._radii / _polar(points)[0])[:, None]
        # The rows were whitened before their radii were taken. Whitening blurs a sharp edge, so a
        # null table goes through the same.
        for _ in range(2):
            points -= self._weights @ points / self._weights.sum()
            sizes, axes = np.linalg.eigh(points.T * self._weights @ points)
            points = self._radii[:, None] * _polar(points @ axes / np.sqrt(sizes))[1]
        return points @ self._to_table[:-1] + self._to_table[-1]


def _polar(points: Floats) -> tuple[Floats, Floats]:
    radii = np.sqrt(np.einsum("ij,ij->i", points, points)).clip(min=1e-12)
    return radii, points / radii[:, None]


def _isotropy(radii: Floats, directions: Floats) -> float:
    """The p-value that far rows lie in the same directions as near ones, by two moments."""
    rows, dimensions = directions.shape
    ranks = radii.argsort().argsort().astype(np.float64)
    weighted = directions.T * moments.standardise(ranks, np.ones(rows))
    lopsided = dimensions * np.square(weighted.sum(axis=1)).sum()
    stretched = dimensions * (dimensions + 2) / 2 * np.square(weighted @ directions).sum()
    return float(chdtrc(dimensions * (dimensions + 3) / 2 - 1, (lopsided + stretched) / rows))


def _hollowness(radii: Floats, dimensions: int) -> float:
    """√n times the distance from a density that never rises outwards (Grenander, 1956)."""
    from scipy.optimize import isotonic_regression

    volumes, counts = np.sort(radii / radii.max()) ** dimensions, np.arange(1, len(radii) + 1)
    falling = np.cumsum(isotonic_regression(np.diff(volumes, prepend=0)).x)
    return float(np.max(np.interp(volumes, falling, counts) - counts) / np.sqrt(len(radii)))
