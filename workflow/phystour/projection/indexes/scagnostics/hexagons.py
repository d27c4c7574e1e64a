"""A view reduced to the centres of mass of at most 250 hexagons (Carr et al., 1987)."""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints

LATTICE = 2**14
"""Points are whole numbers up to this, so that the geometry on them is exact in 64 bits."""

_FIRST_COLUMNS = 50
_MAX_POINTS = 250
# The measures see where points are, not what they weigh. Rows lighter than this part of a typical
# one would draw outskirts that no equally weighted sample shows.
_FAINT = 0.1
# Gridded data would otherwise sit exactly on borders, where rounding decides.
_NUDGE = np.pi * 1e-7


@njit(cache=True, nogil=True, error_model="numpy")
def bin_rows(values: Floats, weights: Floats, ceiling: float) -> tuple[Ints, Floats]:
    """2 × k distinct lattice points, sorted by x and then by y, and their weights."""
    rows = _in_unit_square(values, weights, ceiling)
    columns = _FIRST_COLUMNS
    while True:
        sums, occupied = _sum_hexagons(rows, columns)
        if occupied <= _MAX_POINTS:
            break
        columns //= 2
    keys, masses = np.empty(occupied, np.int64), np.empty(occupied)
    count = 0
    for cell in range(len(sums)):
        mass = sums[cell, 2]
        if mass > 0:
            x = int(LATTICE * sums[cell, 0] / mass + 0.5)
            y = int(LATTICE * sums[cell, 1] / mass + 0.5)
            key, place = x * (LATTICE + 1) + y, count
            while place > 0 and keys[place - 1] > key:
                keys[place], masses[place] = keys[place - 1], masses[place - 1]
                place -= 1
            keys[place], masses[place] = key, mass
            count += 1
    count = 1
    for position in range(1, occupied):
        if keys[position] == keys[count - 1]:
            masses[count - 1] += masses[position]
        else:
            keys[count], masses[count] = keys[position], masses[position]
            count += 1
    points = np.empty((2, count), np.int64)
    for position in range(count):
        points[0, position], points[1, position] = divmod(keys[position], LATTICE + 1)
    return points, masses[:count]


@njit(cache=True, nogil=True, error_model="numpy")
def _in_unit_square(values: Floats, weights: Floats, ceiling: float) -> Floats:
    """Rows × (x, y, weight), without the faint rows, and with each column's range as its unit."""
    total = squares = 0.0
    for weight in weights:
        total += min(weight, ceiling)
        squares += min(weight, ceiling) ** 2
    faint = _FAINT * (1 - _NUDGE) * squares / total
    rows, count = np.empty((len(weights), 3)), 0
    for row, weight in enumerate(weights):
        if weight > faint:
            rows[count, 0], rows[count, 1], rows[count, 2] = values[0, row], values[1, row], weight
            count += 1
    for axis in range(2):
        least = most = rows[0, axis]
        for row in range(count):
            least, most = min(least, rows[row, axis]), max(most, rows[row, axis])
        span = most - least if most > least else 1.0
        for row in range(count):
            rows[row, axis] = (rows[row, axis] - least) / span + _NUDGE
    return rows[:count]


@njit(cache=True, nogil=True, error_model="numpy")
def _sum_hexagons(rows: Floats, columns: int) -> tuple[Floats, int]:
    """Each hexagon's weighted x, weighted y and weight. It gives up once too many are occupied.

    The centres are two rectangular grids, one shifted by half a cell; a row joins the nearer.
    """
    sums, occupied = np.zeros((2 * columns * columns, 3)), 0
    for row in range(len(rows)):
        x, y, weight = rows[row, 0], rows[row, 1], rows[row, 2]
        across, up = x * (columns - 1), y * ((columns - 1) / np.sqrt(3.0))
        near_across, near_up, low_across, low_up = (
            int(across + 0.5),
            int(up + 0.5),
            int(across),
            int(up),
        )
        to_corner = (across - near_across) ** 2 + 3 * (up - near_up) ** 2
        to_middle = (across - low_across - 0.5) ** 2 + 3 * (up - low_up - 0.5) ** 2
        corner, middle = (
            2 * (near_across * columns + near_up),
            2 * (low_across * columns + low_up) + 1,
        )
        cell = corner + (middle - corner) * (to_middle < to_corner)
        occupied += sums[cell, 2] == 0
        if occupied > _MAX_POINTS:
            break
        sums[cell, 0] += weight * x
        sums[cell, 1] += weight * y
        sums[cell, 2] += weight
    return sums, occupied
