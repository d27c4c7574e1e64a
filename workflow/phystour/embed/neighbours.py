"""The one neighbour search that every embedding shares."""

import knncolle
import numpy as np
from knncolle import FindKnnResults as Neighbours

from phystour.core.arrays import Floats

_MAX_ROWS_SEARCHED_EXACTLY = 15_000


def find_neighbours(table: Floats, count: int, threads: int) -> Neighbours:
    """Nearest first, without the row itself. Large tables use HNSW (Malkov and Yashunin, 2020)."""
    if table.shape[1] <= 4:
        method = knncolle.VptreeParameters()
    elif len(table) <= _MAX_ROWS_SEARCHED_EXACTLY:
        method = knncolle.KmknnParameters()
    else:
        method = knncolle.HnswParameters(ef_construction=100, ef_search=count + 10)
    index = knncolle.build_index(method, np.ascontiguousarray(table))
    return knncolle.find_knn(index, count, num_threads=threads)


def nearest(neighbours: Neighbours, count: int) -> Neighbours:
    return Neighbours(neighbours.index[:, :count].copy(), neighbours.distance[:, :count].copy())


def preservation(neighbours: Neighbours, picture: Floats, count: int) -> float:
    """The mean share of a row's `count` nearest rows that stay so (Lee and Verleysen, 2009)."""
    after = find_neighbours(picture, count, threads=1).index
    return float((neighbours.index[:, :count, None] == after[:, None, :]).any(axis=2).mean())
