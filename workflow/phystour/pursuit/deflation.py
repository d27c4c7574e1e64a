"""What is left to search once some views have been found."""

from collections.abc import Sequence

import numpy as np

from phystour import moments
from phystour.arrays import Floats
from phystour.pursuit.sample import Sample

# A view accounts for a direction when a row's place in it explains this share of the variance.
_ACCOUNTED_FOR = 0.5
_ROWS_PER_CELL = 30
_MOST_CELLS_PER_AXIS = 12


def remaining_directions(sample: Sample, earlier: Sequence[Floats]) -> Floats:
    """An orthonormal basis of the directions that are uncorrelated with the earlier views.

    A curve that winds through three columns would come back as the next view, seen from the side.
    So the directions that a view predicts are left out with it, as long as a plane remains.
    """
    directions = sample.directions()
    if not earlier:
        return directions
    taken = list(earlier)
    left = _uncorrelated(sample, directions, taken)
    for plane in earlier:
        if left.shape[1] > 2:
            taken.append(_predicted(sample, left, plane)[:, : left.shape[1] - 2])
            left = _uncorrelated(sample, directions, taken)
    return left


def repeats(sample: Sample, plane: Floats, other: Floats) -> bool:
    """Whether two views share a direction, judged by their largest canonical correlation."""
    views = [sample.table @ one for one in (plane, other)]
    a, b = (view @ moments.whitening(view, sample.weights) for view in views)
    across = moments.covariance(np.hstack([a, b]), sample.weights)[: a.shape[1], a.shape[1] :]
    return bool(across.size and np.linalg.norm(across, 2) ** 2 > _ACCOUNTED_FOR)


def _uncorrelated(sample: Sample, directions: Floats, taken: list[Floats]) -> Floats:
    covariances = directions.T @ sample.covariance @ np.hstack(taken)
    return directions @ np.linalg.qr(covariances, mode="complete")[0][:, covariances.shape[1] :]


def _predicted(sample: Sample, directions: Floats, plane: Floats) -> Floats:
    """The directions that follow from the view, best first (sliced inverse regression: Li, 1991)."""
    weights, shares = sample.weights, moments.shares(sample.weights)
    count = int(np.clip(np.sqrt(len(weights) / _ROWS_PER_CELL), 1, _MOST_CELLS_PER_AXIS))
    cells = np.zeros(len(weights), np.int64)
    for axis in (sample.table @ plane).T:
        edges = moments.quantiles(axis, weights, np.arange(1, count + 1) / count)
        cells = cells * count + np.searchsorted(edges[:-1], axis)
    whitening = directions @ moments.whitening(sample.table @ directions, weights)
    white = (sample.table - moments.mean(sample.table, weights)) @ whitening
    sizes = np.bincount(cells, shares)
    sums = np.column_stack([np.bincount(cells, shares * column) for column in white.T])
    scaled = sums[sizes > 0] / np.sqrt(sizes[sizes > 0, None])
    _, roots, axes = np.linalg.svd(scaled, full_matrices=False)
    return whitening @ axes[roots**2 > _ACCOUNTED_FOR].T
