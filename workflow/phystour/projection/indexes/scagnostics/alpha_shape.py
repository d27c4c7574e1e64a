"""The scagnostics that come from the alpha shape (Edelsbrunner, Kirkpatrick and Seidel, 1983).

Edges are pairs of half-edges, e and e ^ 1. Each has an origin, and a successor around the triangle
on its left, or OUTSIDE. Points are whole numbers, so no test on them can round.
"""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.scagnostics.hexagons import LATTICE

OUTSIDE = -1
# A hull that is on average narrower than two lattice steps is a rounded line.
_AREA_OF_A_LINE = 2.0 * LATTICE


@njit(cache=True, nogil=True, error_model="numpy")
def shape_measures(points: Ints, alpha: float) -> tuple[float, float]:
    """Convex (before its correction) and skinny, for distinct points sorted by x and then by y."""
    if points.shape[1] == 1:
        return 1.0, 0.0
    origins, successors = triangulate(points)
    lengths, offsets = np.empty(len(origins)), np.full(len(origins), np.inf)
    areas = np.zeros(len(origins))
    hull = 0.0
    for edge, successor in enumerate(successors):
        a, b = origins[edge], origins[edge ^ 1]
        lengths[edge] = np.sqrt(_dot(points, a, b, b))
        if successor != OUTSIDE:
            apex = origins[successor ^ 1]
            doubled = _cross(points, apex, a, b)
            # How far to the left of the edge the centre of the triangle's circle lies.
            offsets[edge] = lengths[edge] / 2 * _dot(points, apex, a, b) / doubled
            areas[edge] = doubled / 6
            hull += areas[edge]
    if hull < _AREA_OF_A_LINE:
        return 1.0, 1.0
    _erode(areas, successors, lengths, offsets, alpha)
    area = perimeter = 0.0
    for edge in range(len(origins)):
        area += areas[edge]
        if areas[edge] > 0 and areas[edge ^ 1] == 0:
            perimeter += lengths[edge]
    return area / hull, 1 - np.sqrt(4 * np.pi * area) / perimeter if area > 0 else 1.0


@njit(cache=True, nogil=True)
def _erode(areas: Floats, successors: Ints, lengths: Floats, offsets: Floats, alpha: float) -> None:
    """Clears triangles until an empty disc of radius alpha can touch both ends of each rim edge."""
    eroding = True
    while eroding:
        eroding = False
        for edge in range(len(areas)):
            squared = alpha**2 - lengths[edge] ** 2 / 4
            if areas[edge] == 0 or (squared >= 0 and areas[edge ^ 1] > 0):
                continue
            if squared >= 0:
                # The empty discs through both ends have centres between the two triangles'.
                centre, left, right = np.sqrt(squared), offsets[edge], -offsets[edge ^ 1]
                if right <= centre <= left or right <= -centre <= left:
                    continue
            second = successors[edge]
            areas[edge] = areas[second] = areas[successors[second]] = 0.0
            eroding = True


@njit(cache=True, nogil=True)
def triangulate(points: Ints) -> tuple[Ints, Ints]:
    """The Delaunay triangulation, by a sweep from left to right with Lawson's (1977) flips."""
    count = points.shape[1]
    origins, successors = np.empty(6 * count, np.int64), np.full(6 * count, OUTSIDE)
    # The outer half-edges of the lower and the upper hull, from left to right.
    hulls, sizes = np.empty((2, count), np.int64), np.zeros(2, np.int64)
    suspects, used = np.empty(6 * count, np.int64), 0
    for point in range(1, count):
        spoke, used = used, used + 2
        origins[spoke], origins[spoke + 1] = point, point - 1
        for upper in range(2):
            outer = spoke + upper
            while sizes[upper] > 0:
                rim = hulls[upper, sizes[upper] - 1]
                if _cross(points, point, origins[rim], origins[rim ^ 1]) <= 0:
                    break
                new, used = used, used + 2
                origins[new + upper], origins[new + 1 - upper] = origins[rim ^ (1 - upper)], point
                after, before = (outer, new) if upper else (new, outer)
                successors[rim], successors[after], successors[before] = after, before, rim
                suspects[0] = rim
                _flip(points, origins, successors, suspects)
                outer = new + 1
                sizes[upper] -= 1
            hulls[upper, sizes[upper]] = outer
            sizes[upper] += 1
    return origins[:used], successors[:used]


@njit(cache=True, nogil=True)
def _flip(points: Ints, origins: Ints, successors: Ints, suspects: Ints) -> None:
    """Flips edges that face the newest point, from the first suspect on, until all are Delaunay."""
    waiting = 1
    while waiting > 0:
        waiting -= 1
        edge = suspects[waiting]
        twin = edge ^ 1
        if successors[twin] == OUTSIDE:
            continue
        b_c, a_d = successors[edge], successors[twin]
        c_a, d_b = successors[b_c], successors[a_d]
        a, b, c, d = origins[edge], origins[twin], origins[c_a], origins[d_b]
        in_circle = (
            _dot(points, d, a, a) * _cross(points, d, b, c)
            + _dot(points, d, b, b) * _cross(points, d, c, a)
            + _dot(points, d, c, c) * _cross(points, d, a, b)
        )
        if in_circle > 0:
            origins[edge], origins[twin] = d, c
            successors[edge], successors[c_a], successors[a_d] = c_a, a_d, edge
            successors[twin], successors[d_b], successors[b_c] = d_b, b_c, twin
            suspects[waiting], suspects[waiting + 1] = a_d, d_b
            waiting += 2


@njit(cache=True, nogil=True)
def _cross(points: Ints, origin: int, a: int, b: int) -> int:
    x, y = points[0, origin], points[1, origin]
    return (points[0, a] - x) * (points[1, b] - y) - (points[1, a] - y) * (points[0, b] - x)


@njit(cache=True, nogil=True)
def _dot(points: Ints, origin: int, a: int, b: int) -> int:
    x, y = points[0, origin], points[1, origin]
    return (points[0, a] - x) * (points[0, b] - x) + (points[1, a] - y) * (points[1, b] - y)
