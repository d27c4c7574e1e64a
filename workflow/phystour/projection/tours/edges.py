"""Lines between rows, as in a wire frame."""

import numpy as np

from phystour.core.arrays import Floats, Ints

_EQUALLY_NEAR = 1e-6


def nearest_pairs(table: Floats) -> Ints:
    """Every pair of distinct rows that is as close as the closest."""
    from scipy.spatial import KDTree

    distinct, first = np.unique(table, axis=0, return_index=True)
    if len(distinct) < 2:
        return np.empty((0, 2), np.int64)
    tree = KDTree(distinct)
    least = tree.query(distinct, k=2)[0][:, 1].min()
    pairs = first[tree.query_pairs(least * (1 + _EQUALLY_NEAR), output_type="ndarray")]
    return np.unique(np.sort(pairs, axis=1), axis=0)
