"""How little the groups overlap in a view, whether they differ in place, spread or shape.

The overlap of two densities is their Bhattacharyya (1943) coefficient, ∫ √(f g). The kernel is
round in the whitened view, so units do not matter.
"""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.binned import separations
from phystour.projection.indexes.index import Gradients
from phystour.projection.indexes.whiten import whitened_core

BANDWIDTH = 0.2


def overlap(
    xy: Floats, weights: Floats, groups: Ints | None, bandwidth: float = BANDWIDTH
) -> float:
    """0 when all groups look alike, 1 when no two touch."""
    assert groups is not None
    order = np.argsort(groups, kind="stable")
    view, _ = whitened_core(xy[order], weights[order], groups[order])
    value = overlap_gradients(weights[order], groups[order], bandwidth)(view[None])[0]
    return float(np.clip(value, 0, 1))


def overlap_gradients(
    weights: Floats, groups: Ints | None, bandwidth: float = BANDWIDTH
) -> Gradients:
    assert groups is not None
    normalised = moments.normalised_weights(weights)
    sizes = moments.totals(groups, normalised)
    if 1 - sizes.max() < 1e-9:
        return _flat
    within = normalised / np.where(sizes > 0, sizes, 1.0)[groups]
    ends = np.searchsorted(groups, np.arange(len(sizes) + 1))
    return lambda views: separations(views, within, ends, sizes, bandwidth)


def _flat(views: Floats) -> Floats:
    """One group overlaps only itself."""
    views[:] = 0
    return np.zeros(len(views))
