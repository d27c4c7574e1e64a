"""A view as its distinct rows in sorted order, which is where several indexes start.

Copies of a row become one row with their total weight, and the rows get one fixed order. So an
index built on this cannot depend on the order of the rows, on the scale of the weights, or on
whether a row came three times or with weight 3.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from phystour.arrays import Floats, Ints

# Rows this much lighter than the heaviest must not stretch a range or move a knot.
_NEGLIGIBLE_WEIGHT = 1e-12
# Insertion sorts this many keys faster than buckets do.
_FEW_KEYS = 24


class Ranked(NamedTuple):
    values: Floats
    """2 × m: the distinct rows in their own units, sorted by x and then by y."""
    standard: Floats
    """The same with mean 0 and standard deviation 1; a constant column is all zeros."""
    spreads: Floats
    """The two standard deviations."""
    shares: Floats
    """Their weights, which sum to 1."""
    by_y: Ints
    """Their positions, sorted by y and then by x."""
    merged_into: Ints
    """For each row of the view, its distinct row; −1 when its weight is negligible."""
    size: float
    """The effective number of rows: Kish's (1965), with shares capped at `ceiling`."""
    ceiling: float
    """Keeps a pile of ties, as in a column that is half zeros, from making the size tiny."""

    def per_row(self, gradient: Floats, weights: Floats) -> Floats:
        """A gradient by `standard` as one by the view's rows. Copies divide theirs by weight."""
        return _divide_among_copies(gradient, self.spreads, self.merged_into, weights)


def rank(xy: Floats, weights: Floats) -> Ranked:
    return Ranked(*_merge(xy, weights))


@njit(cache=True, nogil=True, error_model="numpy")
def _merge(
    xy: Floats, weights: Floats
) -> tuple[Floats, Floats, Floats, Floats, Ints, Ints, float, float]:
    heaviest = 0.0
    for weight in weights:
        heaviest = max(heaviest, weight)
    keys, by_x = np.empty(len(weights)), np.empty(len(weights), np.int64)
    merged_into, rows = np.empty(len(weights), np.int64), 0
    for row in range(len(weights)):
        merged_into[row] = -1
        if weights[row] > _NEGLIGIBLE_WEIGHT * heaviest:
            keys[rows], by_x[rows] = xy[row, 0], row
            rows += 1
    if rows == 0:
        raise ValueError("No row has a finite, positive weight.")
    keys, by_x = keys[:rows], by_x[:rows]
    _sort(keys, by_x)
    first, count = 0, 0
    for end in range(1, rows + 1):
        if end == rows or keys[end] != keys[first]:
            count += 1
            if end - first > 1:
                for tied in range(first, end):
                    keys[tied] = xy[by_x[tied], 1]
                _sort(keys[first:end], by_x[first:end])
                for tied in range(first + 1, end):
                    merged_into[by_x[tied - 1]] = count - 1
                    count += keys[tied] != keys[tied - 1]
            merged_into[by_x[end - 1]], first = count - 1, end

    values, shares, total = np.empty((2, count)), np.zeros(count), 0.0
    for given in by_x:
        merged, weight = merged_into[given], weights[given] / heaviest
        values[0, merged], values[1, merged] = xy[given, 0], xy[given, 1]
        shares[merged] += weight
        total += weight
    keys, by_y = keys[:count], by_x[:count]
    for row in range(count):
        keys[row], by_y[row] = values[1, row], row
        shares[row] /= total
    _sort(keys, by_y)
    standard, spreads = np.zeros((2, count)), np.zeros(2)
    for axis, span in enumerate((values[0, -1] - values[0, 0], keys[-1] - keys[0])):
        if span > 0:
            spreads[axis] = _standardise(values[axis], shares, span, standard[axis])
    size, ceiling = _effective_size(shares)
    return values, standard, spreads, shares, by_y, merged_into, size, ceiling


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


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def _standardise(column: Floats, shares: Floats, span: float, standard: Floats) -> float:
    """Fills `standard` and returns the standard deviation."""
    # Working from one of the rows, in spans, keeps the digits of 1.18e9 ± 0.01 and of 1e-200.
    origin, mean, variance = column[len(column) // 2], 0.0, 0.0
    for row in range(len(column)):
        standard[row] = (column[row] - origin) / span
        mean += shares[row] * standard[row]
    for row in range(len(column)):
        standard[row] -= mean
        variance += shares[row] * standard[row] ** 2
    spread = np.sqrt(variance)
    for row in range(len(column)):
        standard[row] /= spread
    return spread * span


@njit(cache=True, nogil=True)
def _effective_size(shares: Floats) -> tuple[float, float]:
    """Kish's size once no row holds more than 1/√m of the whole, and the cap that does it."""
    root = np.sqrt(len(shares))
    ceiling, capped_before = 1 / root, 0
    while True:
        capped, rest, squares = 0, 0.0, 0.0
        for share in shares:
            if share > ceiling:
                capped += 1
            else:
                rest += share
                squares += share * share
        if capped <= capped_before:
            return (rest + capped * ceiling) ** 2 / (squares + capped * ceiling**2), ceiling
        if capped >= root:
            return root, ceiling
        ceiling, capped_before = rest / (root - capped), capped


@njit(cache=True, nogil=True)
def _divide_among_copies(
    gradient: Floats, spreads: Floats, merged_into: Ints, weights: Floats
) -> Floats:
    totals, divided = np.zeros(gradient.shape[1]), np.zeros((len(weights), 2))
    for row, merged in enumerate(merged_into):
        if merged >= 0:
            totals[merged] += weights[row]
    for row, merged in enumerate(merged_into):
        if merged >= 0:
            part = weights[row] / totals[merged]
            for axis in range(2):
                if spreads[axis] > 0:
                    divided[row, axis] = gradient[axis, merged] * part / spreads[axis]
    return divided
