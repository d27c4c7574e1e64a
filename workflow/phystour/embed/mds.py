"""Metric multidimensional scaling by stress majorisation (de Leeuw, 1977).

Classical scaling of Euclidean distances is PCA again, so it serves only as the start.
"""

import numpy as np
from scipy.spatial.distance import cdist

from phystour.core.arrays import Floats
from phystour.core.moments import row_chunks

MAX_LANDMARKS = 500
_SETTLED = 1e-4


def mds(table: Floats, start: Floats, iterations: int, rng: np.random.Generator) -> Floats:
    """Landmarks are laid out among themselves, and every other row against the landmarks."""
    chosen = np.sort(rng.permutation(len(table))[:MAX_LANDMARKS])
    anchors = _majorise(cdist(table[chosen], table[chosen]), start[chosen], None, iterations)
    picture = np.empty_like(start)
    for rows in row_chunks(np.broadcast_to(0.0, (len(table), len(chosen)))):
        targets = cdist(table[rows], table[chosen])
        picture[rows] = _majorise(targets, anchors[targets.argmin(axis=1)], anchors, iterations)
    return picture


def _majorise(targets: Floats, points: Floats, anchors: Floats | None, iterations: int) -> Floats:
    """Guttman transforms; without anchors, the points are each other's."""
    for _ in range(iterations):
        others = points if anchors is None else anchors
        distances = cdist(points, others)
        ratios = targets / np.where(distances > 0, distances, np.inf)
        moved = (ratios.sum(axis=1)[:, None] * points - ratios @ others) / len(others)
        moved += others.mean(axis=0)
        step, points = np.abs(moved - points).mean(), moved
        if step < _SETTLED * targets.mean():
            break
    return points
