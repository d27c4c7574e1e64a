"""Two stretches of one curve have a dip between them, as two clusters do, since their bends pile
up into peaks in any projection. But they touch."""

import numpy as np

from phystour.clusters.dips import SCANNED_SIGNIFICANCE, Dip, Rows, dip_between
from phystour.clusters.mixture import Mixture
from phystour.core.arrays import Floats

BACKGROUND = 0.01
"""A component is background below this share of a cluster's peak density."""
# No bend piles up so many rows that a projection dips this low.
_EMPTY_VALLEY = 0.05
# The projection of a thick ring dips less than this.
_BRIDGED_VALLEY = 1 / 3
_MIN_RELATIVE_WIDTH = 0.8
# Gaps, in standard deviations. The two halves of a uniform segment are √12 apart.
_MIN_MEAN_GAP, _MAX_CONTACT_GAP = 10, 7
# On each side of the place where the two come closest.
_CONTACT_ROWS = 20
_ROWS_PER_CHUNK = 500


def are_one_curve(first: Rows, second: Rows, components: Mixture) -> bool:
    """`components` are those of both."""
    if not _lie_end_to_end(components):
        return False
    if dip_between(first, second, SCANNED_SIGNIFICANCE).depth < _EMPTY_VALLEY:
        return False
    within = np.average(components.covariances, axis=0, weights=components.masses)
    metric = np.linalg.cholesky(np.linalg.inv(within))
    first, second = (Rows(side.points @ metric, side.worth) for side in (first, second))
    contact = _closest_approach(first.points, second.points)
    return dip_between(_around(first, contact), _around(second, contact)).gap < _MAX_CONTACT_GAP


def is_bridged_valley(dip: Dip, components: Mixture) -> bool:
    """Whether a dip among joined components lies between two blobs. A blob's components are about
    as wide as it is, while those of a curve, however short and thick, follow one another."""
    if dip.depth >= _BRIDGED_VALLEY:
        return False
    dense = _dense(components)
    variances = dense.covariances @ dip.direction @ dip.direction
    width = np.exp(np.average(np.log(variances), weights=dense.masses) / 2)
    return bool(dip.depth < _EMPTY_VALLEY or width > _MIN_RELATIVE_WIDTH)


def _dense(components: Mixture) -> Mixture:
    return components.take(components.log_peaks >= components.log_peaks.max() + np.log(BACKGROUND))


def _lie_end_to_end(components: Mixture) -> bool:
    """In a blob they lie over each other."""
    dense = _dense(components)
    pairs = np.outer(dense.masses, dense.masses)
    return bool(np.average(dense.gaps(), weights=pairs) > _MIN_MEAN_GAP)


def _closest_approach(first: Floats, second: Floats) -> Floats:
    squares = np.square(second).sum(axis=1)
    chunks = np.array_split(first, -(-len(first) // _ROWS_PER_CHUNK))
    nearest = np.concatenate([(squares - 2 * part @ second.T).argmin(axis=1) for part in chunks])
    closest = np.square(first - second[nearest]).sum(axis=1).argmin()
    return (first[closest] + second[nearest[closest]]) / 2


def _around(rows: Rows, place: Floats) -> Rows:
    order = np.argsort(np.square(rows.points - place).sum(axis=1))
    return rows.take(order[: np.cumsum(rows.worth[order]).searchsorted(_CONTACT_ROWS) + 1])
