"""The maximal and total information coefficients, MICₑ and TICₑ (Reshef et al., 2016).

For every grid of at most n^0.6 cells, the axis with more bins is cut into equal shares, and the
other is cut where the mutual information is highest (the dynamic programme of Reshef et al.,
2011). MIC is the largest normalised information and TIC the mean, as in minerva.
"""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.distinct import distinct
from phystour.projection.indexes.ranked import sorted_rows

_GRID_EXPONENT = 0.6
_CANDIDATES_PER_COLUMN = 15
# Equal weights put many cuts exactly halfway through a row; rounding must not decide those.
_HALFWAY = 1e-11
_ROOT_HALF_BITS = int(np.sqrt(0.5).view(np.int64))


def mic(xy: Floats, weights: Floats) -> float:
    return float(_characteristic_matrix(xy, weights).max())


def tic(xy: Floats, weights: Floats) -> float:
    return float(_characteristic_matrix(xy, weights).mean())


def _characteristic_matrix(xy: Floats, weights: Floats) -> Floats:
    """The normalised information of each shape of grid, as a flat list."""
    view = distinct(xy, weights)
    cells = max(int(round(view.size, 6) ** _GRID_EXPONENT), 4)
    return _all_grids(view.values, view.weights, sorted_rows(view.values), cells)


@njit(cache=True, nogil=True, error_model="numpy")
def _all_grids(values: Floats, weights: Floats, orders: Ints, cells: int) -> Floats:
    rows = len(weights)
    # A level is a distinct value of one column. No cut may part its rows.
    levels, counts = np.empty((2, rows), np.int64), np.zeros(2, np.int64)
    totals = np.zeros((2, rows + 1))
    for axis in range(2):
        level, previous, total = -1, np.nan, 0.0
        for row in orders[axis]:
            level += values[axis, row] != previous
            previous, total = values[axis, row], total + weights[row]
            levels[axis, row], totals[axis, level + 1] = level, total
        counts[axis] = level + 1

    shapes = 0
    for bands in range(2, cells // 2 + 1):
        shapes += cells // bands - 1
    matrix, filled = np.zeros(shapes), 0
    band_of_level = np.empty(rows, np.int64)
    for free in range(2):
        even = 1 - free
        own_level, other_level = np.empty(rows, np.int64), np.empty(rows, np.int64)
        sorted_weights = np.empty(rows)
        for position, row in enumerate(orders[free]):
            own_level[position], other_level[position] = levels[free, row], levels[even, row]
            sorted_weights[position] = weights[row]
        for bands in range(2, cells // 2 + 1):
            # A square grid is counted once, with equal shares of x.
            columns = min(bands - even, cells // bands)
            if columns < 2:
                continue
            cuts = _equal_shares(totals[even][: counts[even] + 1], bands)
            found = len(cuts) - 1
            for band in range(found):
                band_of_level[cuts[band] : cuts[band + 1]] = band
            if found > 1:
                candidates = _CANDIDATES_PER_COLUMN * (cells // bands)
                table = _cumulative_table(
                    own_level, other_level, sorted_weights, band_of_level, found, candidates
                )
                information = _best_information(table, columns)
                for used in range(2, columns + 1):
                    normalised = information[used] / np.log(min(used, found))
                    matrix[filled + used - 2] = min(max(normalised, 0.0), 1.0)
            filled += columns - 1
    return matrix


@njit(cache=True, nogil=True, error_model="numpy")
def _equal_shares(totals: Floats, parts: int) -> Ints:
    """Cuts through items with these running totals, from 0 to their number, in at most `parts`.

    A part takes items until the middle of the next would pass a fair share of what is left.
    """
    items = len(totals) - 1
    cuts, made = np.zeros(parts + 1, np.int64), 0
    while cuts[made] < items:
        start = cuts[made]
        limit = totals[start] + (totals[items] - totals[start]) / (parts - made) - _HALFWAY
        end = start + 1 if made < parts - 1 else items
        while end < items and totals[end] + totals[end + 1] < 2 * limit:
            end += 1
        made += 1
        cuts[made] = end
    return cuts[: made + 1]


@njit(cache=True, nogil=True, error_model="numpy")
def _cumulative_table(
    own_level: Ints,
    other_level: Ints,
    weights: Floats,
    band_of_level: Ints,
    bands: int,
    candidates: int,
) -> Floats:
    """Each band's share before each candidate cut, and in the last line the sum of all bands.

    The best cuts never part a run of rows in one band, so only the ends of runs are candidates.
    """
    rows = len(weights)
    starts, totals = np.empty(rows + 1, np.int64), np.empty(rows + 1)
    runs, total, previous, row = 0, 0.0, -1, 0
    while row < rows:
        starts[runs], totals[runs] = row, total
        band, level = band_of_level[other_level[row]], own_level[row]
        total, row = total + weights[row], row + 1
        while row < rows and own_level[row] == level:
            if band_of_level[other_level[row]] != band:
                # A level in several bands is a run of its own.
                band = -2 - runs
            total, row = total + weights[row], row + 1
        runs, previous = runs + (band != previous), band
    starts[runs], totals[runs] = rows, total
    cuts = (
        _equal_shares(totals[: runs + 1], candidates) if runs > candidates else np.arange(runs + 1)
    )
    table, running = np.zeros((bands + 1, len(cuts))), np.zeros(bands)
    for cut in range(1, len(cuts)):
        for row in range(starts[cuts[cut - 1]], starts[cuts[cut]]):
            running[band_of_level[other_level[row]]] += weights[row]
        for band in range(bands):
            table[band, cut] = running[band]
        table[bands, cut] = totals[cuts[cut]]
    return table


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _best_information(table: Floats, columns: int) -> Floats:
    """The highest mutual information with the bands, for each number of columns up to that one.

    A column between two cuts costs its share times the entropy of the bands within it.
    """
    bands, last = len(table) - 1, table.shape[1] - 1
    # least[k, cut] is the lowest cost of everything before the cut, in at most k columns.
    least = np.zeros((columns + 1, last + 1))
    terms, costs = np.zeros(table.shape), np.zeros(last + 1)
    for end in range(1, last + 1):
        # With two columns, only those that touch the first or the last cut are ever needed.
        starts = end if columns > 2 or end == last else 1
        up_to_date = columns > 2 or end < last
        for band in range(bands + 1):
            before, term, upto = table[band], terms[band], table[band, end]
            if up_to_date and upto == before[end - 1]:
                continue
            sign = 1.0 if band == bands else -1.0
            for start in range(starts):
                changed = sign * _x_log_x(upto - before[start])
                costs[start] += changed - term[start]
                term[start] = changed
        least[1, end] = costs[0]
        for used in range(2, columns + (end == last)):
            least[used, end] = _least_sum(least[used - 1], costs, end)
    information = np.zeros(columns + 1)
    for used in range(2, columns + 1):
        information[used] = costs[0] - least[used, last]
    return information


@njit(cache=True, nogil=True)
def _least_sum(first: Floats, second: Floats, count: int) -> float:
    """The least of sums that are not negative. Their bits sort alike, and integers vectorise."""
    least = np.float64(np.inf).view(np.int64)
    for position in range(count):
        least = min(least, np.float64(first[position] + second[position]).view(np.int64))
    return np.int64(least).view(np.float64)


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _x_log_x(x: float) -> float:
    """x ln x to 1e-12 of x, and 0 at 0. Unlike a call to the maths library, it vectorises."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    z = (mantissa - 1) / (mantissa + 1)
    s = z * z
    series = 2 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7 + s * (2 / 9 + s * (2 / 11 + s * (2 / 13))))))
    return x * (np.int32(exponent) * np.log(2.0) + z * series)
