"""An overdensity as a Gaussian on a locally flat field, and any row's probability of it."""

from dataclasses import dataclass
from math import gamma

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints

# In widths of the clump: the field is taken to be flat this far out.
WINDOW = 5.0
_STEPS = 40
# A Gaussian's standard deviation over its median absolute deviation.
_DEVIATION_OVER_SPREAD = 1.4826
# A column belongs to a clump if the members are narrower in it than this share of the field.
_MAX_COLUMNS, _MAX_WIDTH_OVER_FIELD, _MIN_FIELD_ROWS = 8, 0.4, 50


@dataclass(frozen=True)
class Clump:
    columns: list[int]
    """Positions among the transformed columns."""
    centre: Floats
    whitening: Floats
    contrast: float
    """The density of members at the centre, over that of the field."""

    @property
    def covariance(self) -> Floats:
        inverse = np.linalg.inv(self.whitening)
        return np.asarray(inverse.T @ inverse)

    def distances(self, values: Floats) -> Floats:
        """From the centre, in widths."""
        white = (values[:, self.columns] - self.centre) @ self.whitening
        return np.asarray(np.linalg.norm(white, axis=1))

    def odds(self, values: Floats) -> Floats:
        return np.asarray(self.contrast * np.exp(-np.square(self.distances(values)) / 2))

    def probabilities(self, values: Floats) -> Floats:
        odds = self.odds(values)
        return np.asarray(odds / (1 + odds))


def fit_clump(values: Floats, columns: list[int], core: Ints) -> Clump | None:
    """In these columns, and in any other in which the members are far tighter than the field."""
    clump = _fitted(values, columns, np.isin(np.arange(len(values)), core).astype(np.float64))
    while clump and len(clump.columns) < _MAX_COLUMNS:
        probabilities = clump.probabilities(values)
        members, others = values[probabilities > 0.5], np.flatnonzero(probabilities < 0.1)
        if not len(members) or not len(others):
            return None
        nearest = np.argsort(clump.distances(values)[others])[: max(len(members), _MIN_FIELD_ROWS)]
        own, field = _spread(members), _spread(values[others[nearest]])
        ratios = np.divide(own, field, out=np.ones_like(own), where=(own > 0) & (field > 0))
        ratios[clump.columns] = 1
        if ratios[new := int(ratios.argmin())] > _MAX_WIDTH_OVER_FIELD:
            break
        close = np.abs(values[:, new] - np.median(members[:, new])) < 4 * own[new]
        if not (wider := _fitted(values, sorted([*clump.columns, new]), probabilities * close)):
            break
        clump = wider
    return clump and _most_compact_first(clump, values)


def _most_compact_first(clump: Clump, values: Floats) -> Clump | None:
    """None if it is compact in no column."""
    widths = np.sqrt(np.diag(clump.covariance))
    narrowness = _DEVIATION_OVER_SPREAD * _spread(values[:, clump.columns]) / widths
    if narrowness.max() < 1 / _MAX_WIDTH_OVER_FIELD:
        return None
    order = np.argsort(-narrowness)
    columns = [clump.columns[at] for at in order]
    return Clump(columns, clump.centre[order], clump.whitening[order], clump.contrast)


def _spread(values: Floats) -> Floats:
    return np.asarray(np.median(np.abs(values - np.median(values, axis=0)), axis=0))


def _fitted(values: Floats, columns: list[int], probabilities: Floats) -> Clump | None:
    """By expectation and maximisation. None if the members dwindle or lie in a plane."""
    points, half = values[:, columns], len(columns) / 2
    # The window's volume times the height of a unit Gaussian.
    volume = (WINDOW**2 / 2) ** half / gamma(half + 1)
    for _ in range(_STEPS):
        if (members := probabilities.sum()) < 2 * len(columns):
            return None
        centre, whitening = (f(points, probabilities) for f in (moments.mean, moments.whitening))
        if whitening.shape[1] < len(columns):
            return None
        squares = np.square((points - centre) @ whitening).sum(axis=1)
        field = max((1 - probabilities[squares < WINDOW**2]).sum(), 1.0)
        contrast = float(volume * members / field)
        odds = contrast * np.exp(-squares / 2)
        probabilities = odds / (1 + odds)
    return Clump(columns, centre, whitening, contrast)
