"""The order of a view's distinct rows: all of it, or only as much as quantiles need."""

import numpy as np
from numba import njit

from phystour.core.arrays import CompactInts, Floats, Ints

# Insertion sorts this many keys faster than buckets do.
_FEW_KEYS = 24
# In standard deviations. Any quantile from 1/10 to 9/10 is this near the mean (Cantelli).
_REACH = 3.0
_MAX_BUCKETS = 2_000


@njit(cache=True, nogil=True)
def sorted_rows(values: Floats) -> Ints:
    """2 × m: the rows in the order of x, and in the order of y."""
    orders = np.empty(values.shape, np.int64)
    for axis in range(2):
        for row in range(values.shape[1]):
            orders[axis, row] = row
        _sort(values[axis].copy(), orders[axis])
    return orders


@njit(cache=True, nogil=True, error_model="numpy")
def even_quantiles(x: Floats, weights: Floats, count: int) -> tuple[Floats, Ints]:
    """From the least to the greatest of a standardised column, with the two rows around each.

    Rows of weight 0 do not count. With equal weights these are R's and NumPy's default quantiles.
    """
    size = min(len(x) // 2 + 1, _MAX_BUCKETS)
    buckets, totals = np.empty(len(x), np.uint32), np.zeros(size + 1)
    for row in range(len(x)):
        buckets[row] = np.int32(
            min(max((x[row] + _REACH) * (size / (2 * _REACH)), 0.0), size - 1.0)
        )
    first = last = 0
    least, most = np.inf, -np.inf
    for row in range(len(x)):
        totals[np.uint32(buckets[row] + 1)] += weights[row]
        if not least <= x[row] <= most and weights[row] > 0:
            if x[row] < least:
                first, least = row, x[row]
            if x[row] > most:
                last, most = row, x[row]
    for bucket in range(size):
        totals[bucket + 1] += totals[bucket]
    # A row stands at the middle of its weight.
    start = weights[first] / 2
    step = (totals[size] - weights[last] / 2 - start) / (count - 1)
    keys, rows = _rows_near(x, weights, buckets, totals, start, step, count)

    quantiles, around = np.empty(count), np.empty((count, 2), np.int64)
    low, low_place, made, passed = first, start, 1, 0.0
    for position, row in enumerate(rows):
        if position == 0 or buckets[row] != buckets[low]:
            passed = totals[buckets[row]]
        place, passed = passed + weights[row] / 2, passed + weights[row]
        while made < count - 1 and (place > start + made * step or position == len(rows) - 1):
            part = (start + made * step - low_place) / (place - low_place) if row != low else 0.0
            quantiles[made] = x[low] + part * (keys[position] - x[low])
            around[made, 0], around[made, 1] = low, row
            made += 1
        low, low_place = row, place
    quantiles[0], around[0, 0], around[0, 1] = least, first, first
    quantiles[-1], around[-1, 0], around[-1, 1] = most, last, last
    return quantiles, around


@njit(cache=True, nogil=True)
def _rows_near(
    x: Floats,
    weights: Floats,
    buckets: CompactInts,
    totals: Floats,
    start: float,
    step: float,
    count: int,
) -> tuple[Floats, Ints]:
    """The sorted rows of the buckets that hold the inner quantiles, and of those beside them."""
    size = len(totals) - 1
    wanted, bucket = np.zeros(size, np.bool_), 0
    for number in range(1, count - 1):
        while bucket < size - 1 and totals[bucket + 1] <= start + number * step:
            bucket += 1
        wanted[bucket] = True
        for side in (-1, 1):
            beside = bucket + side
            while 0 <= beside < size:
                wanted[beside] = True
                if totals[beside + 1] > totals[beside]:
                    break
                beside += side
    rows, found = np.empty(len(x), np.int64), 0
    for row in range(len(x)):
        if wanted[buckets[row]] and weights[row] > 0:
            rows[found], found = row, found + 1
    keys = np.empty(found)
    for position in range(found):
        keys[position] = x[rows[position]]
    _sort(keys, rows[:found])
    return keys, rows[:found]


@njit(cache=True, nogil=True, error_model="numpy")
def _sort(keys: Floats, rows: Ints) -> None:
    """Sorts both by the keys, stably: crowded stretches are dealt into buckets, over and again.

    Sorting is most of the cost of an index, and this is several times faster than argsort.
    """
    crowded = [(0, len(keys))]
    while len(crowded) > 0 and len(keys) > _FEW_KEYS:
        start, end = crowded.pop()
        old_keys, old_rows = keys[start:end].copy(), rows[start:end].copy()
        least = most = old_keys[0]
        for key in old_keys:
            least, most = min(least, key), max(most, key)
        if not 0 < most - least < np.inf:
            continue
        count = 2 * len(old_keys)
        buckets, free = np.empty(len(old_keys), np.uint32), np.zeros(count + 1, np.uint32)
        for position in range(len(old_keys)):
            part = (old_keys[position] - least) / (most - least)
            buckets[position] = np.uint32(count * (part if part > 0 else 0.0))
        for bucket in buckets:
            free[bucket] += 1
        before = start
        for number in range(count + 1):
            size, free[number] = free[number], before
            if size > _FEW_KEYS:
                crowded.append((before, before + size))
            before += size
        for position in range(len(old_keys)):
            place = free[buckets[position]]
            keys[place], rows[place] = old_keys[position], old_rows[position]
            free[buckets[position]] += 1
    for position in range(1, len(keys)):
        key, row, place = keys[position], rows[position], position
        while place > 0 and keys[place - 1] > key:
            keys[place], rows[place] = keys[place - 1], rows[place - 1]
            place -= 1
        keys[place], rows[place] = key, row
