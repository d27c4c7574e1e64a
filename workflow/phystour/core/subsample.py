"""Fewer rows for costly stages, with weights that keep every estimate unbiased."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.names import SubsampleMethod
from phystour.core.sampling import Sampling, independent_size

_EXTREME_SHARE = 0.01
_SHARE_RESERVED_FOR_GROUPS = 0.2
_SPACE_FILLING_DIMENSIONS = 10


@dataclass(frozen=True)
class Subsample:
    rows: Ints
    """Positions in the table, ascending."""
    weights: Floats
    """Each row's weight over its chance of being drawn (Horvitz and Thompson, 1952)."""

    def sampling(self, whole: Sampling) -> Sampling:
        """The Sampling of these rows, never worth more than they are or than the whole."""
        if len(self.rows) == len(whole.weights):
            return whole
        copies = None if whole.copies is None else whole.copies[self.rows]
        size = min(whole.effective_rows, independent_size(self.weights, "importance", copies))
        if whole.chains is None:
            return Sampling(self.weights, "importance", None, size, copies)
        return Sampling(self.weights, "chain", whole.chains[self.rows], size, copies)


def subsample(
    values: Floats,
    weights: Floats,
    size: int,
    rng: np.random.Generator,
    method: SubsampleMethod = "uniform",
    groups: Ints | None = None,
) -> Subsample:
    """At most `size` distinct rows; all of them, unchanged, when there are no more than that.

    `uniform` draws in proportion to weight. `stratified` also keeps the most extreme rows, and
    `space_filling` also favours thinly populated regions. Any `groups` each keep a fair part.
    """
    if len(weights) <= size:
        return Subsample(np.arange(len(weights)), weights)
    appeal = moments.normalised_weights(weights)
    if method == "space_filling":
        appeal = _evened(appeal, _cells(values, weights, size, rng))
    if groups is not None:
        appeal += _SHARE_RESERVED_FOR_GROUPS * (_evened(appeal, groups) - appeal)
    if method != "uniform":
        # One in `size` of the total is certain to be drawn.
        appeal[_extreme_rows(values, weights, int(_EXTREME_SHARE * size))] = 1.0
    chances = _chances(appeal, size)
    # Systematic sampling in random order has a fixed size and no repeats (Madow, 1949).
    order = rng.permutation(len(weights))
    passed = np.floor(np.cumsum(chances[order]) + rng.random())
    rows = np.sort(order[np.diff(passed, prepend=0) > 0][:size])
    return Subsample(rows, weights[rows] / chances[rows])


def _evened(appeal: Floats, codes: Ints) -> Floats:
    """With the same total for each code."""
    return moments.normalised_weights(appeal / np.bincount(codes, appeal)[codes].clip(min=1e-300))


def _chances(appeal: Floats, size: int) -> Floats:
    """In proportion to `appeal`, capped at 1, and summing to `size`."""
    if np.count_nonzero(appeal) <= size:
        return (appeal > 0).astype(np.float64)
    parted = np.partition(appeal, -size)
    largest = np.sort(parted[-size:])
    totals = parted[:-size].sum() + np.cumsum(largest)
    factors = np.arange(1, size + 1) / totals
    return np.minimum(1.0, appeal * factors[np.flatnonzero(largest * factors <= 1)[-1]])


def _extreme_rows(values: Floats, weights: Floats, count: int) -> Ints:
    """The farthest rows by Mahalanobis distance, among those whose weight counts."""
    centre, whitening = moments.mean(values, weights), moments.whitening(values, weights)
    white = ((values[rows] - centre) @ whitening for rows in moments.row_chunks(values))
    distances = np.concatenate([np.square(part).sum(axis=1) for part in white])
    distances[weights < 0.01 * np.average(weights, weights=moments.normalised_weights(weights))] = 0
    farthest = np.argpartition(-distances, count)[:count]
    return farthest[distances[farthest] > 0]


def _cells(values: Floats, weights: Floats, size: int, rng: np.random.Generator) -> Ints:
    """Each row's cell in a partition whose cells are about equally wide (Gonzalez, 1985)."""
    from scipy.spatial import KDTree

    directions = np.linalg.eigh(moments.covariance(values, weights))[1]
    scores = values @ directions[:, -_SPACE_FILLING_DIMENSIONS:]
    pool = scores[subsample(scores, weights, 4 * size, rng).rows]
    centres, distances = [], np.full(len(pool), np.inf)
    for _ in range(max(2, min(size // 10, 500))):
        centres.append(pool[np.argmax(distances)])
        distances = np.minimum(distances, np.square(pool - centres[-1]).sum(axis=1))
    return KDTree(centres).query(scores)[1]
