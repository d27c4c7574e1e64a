"""A view as its distinct rows, which is where several indexes start.

Copies of a row become one row with their total weight. So an index built on this cannot depend on
the scale of the weights, or on whether a row came three times or with weight 3.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from phystour.core.arrays import CompactInts, Floats

# Rows this much lighter than the heaviest must not stretch a range or move a knot.
_NEGLIGIBLE_WEIGHT = 1e-12
# A probe that meets another value is a mispredicted branch, which costs more than empty slots do.
_SLOTS_PER_ROW = 6
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Distinct(NamedTuple):
    values: Floats
    """2 × m: the distinct rows in their own units."""
    standard: Floats
    """The same with mean 0 and standard deviation 1; a constant column is all zeros."""
    spreads: Floats
    """The two standard deviations."""
    weights: Floats
    """Their weights, which sum to 1."""
    levels: CompactInts
    """2 × m: each column's distinct values, numbered as they first appear."""
    merged_into: CompactInts
    """For each row of the view, its distinct row."""
    size: float
    """The effective number of rows: Kish's (1965), with weights capped at `ceiling`."""
    ceiling: float
    """Keeps a pile of ties, as in a column that is half zeros, from making the size tiny."""

    def per_row(self, gradient: Floats, weights: Floats) -> Floats:
        """A gradient by `standard` as one by the view's rows. Copies divide theirs by weight."""
        return _divide_among_copies(gradient, self.spreads, self.merged_into, weights)


def distinct(xy: Floats, weights: Floats) -> Distinct:
    return Distinct(*_distinct(xy, weights, int(weights.argmax())))


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def _distinct(xy: Floats, weights: Floats, heaviest: int) -> tuple:
    count, most, total = len(weights), weights[heaviest], 0.0
    values, normalised = np.empty((2, count)), np.empty(count)
    spare_x, spare_y = xy[heaviest, 0], xy[heaviest, 1]
    for row in range(count):
        # A negligible row becomes a weightless copy of the heaviest. Adding 0 turns −0 into 0.
        x, y, weight = xy[row, 0], xy[row, 1], weights[row] / most
        matters = weight > _NEGLIGIBLE_WEIGHT
        values[0, row] = (x if matters else spare_x) + 0.0
        values[1, row] = (y if matters else spare_y) + 0.0
        normalised[row] = weight * matters
        total += weight * matters
    for row in range(count):
        normalised[row] *= 1 / total
    levels: CompactInts = np.empty((2, count), np.int32)
    across, up = _number(values[0], levels[0]), _number(values[1], levels[1])
    merged_into = levels[0] if across == count else levels[1]
    if max(across, up) < count:
        values, normalised, levels, merged_into = _merge_copies(values, normalised, levels)
    count = len(normalised)
    standard, spreads = np.empty((2, count)), np.empty(2)
    for axis in range(2):
        spreads[axis] = _standardise(values[axis], normalised, standard[axis])
    if not spreads[0] + spreads[1] < np.inf:
        raise ValueError("The view and its weights must be finite, and some weight positive.")
    size, ceiling = _effective_size(normalised)
    return values, standard, spreads, normalised, levels, merged_into, size, ceiling


@njit(cache=True, nogil=True)
def _number(keys: Floats, numbers: CompactInts) -> int:
    """Numbers the distinct keys as they first appear, by hashing, and returns their count."""
    slots, shift = 2, 63
    while slots < _SLOTS_PER_ROW * len(keys):
        slots, shift = 2 * slots, shift - 1
    # One more than the first row with a key, or 0.
    table, count = np.zeros(slots, np.uint32), 0
    for row in range(len(keys)):
        bits = np.float64(keys[row]).view(np.uint64)
        slot = ((bits ^ bits >> np.uint64(32)) * _GOLDEN) >> np.uint64(shift)
        numbers[row] = count
        while table[slot]:
            if keys[table[slot] - 1] == keys[row]:
                numbers[row] = numbers[table[slot] - 1]
                break
            slot = (slot + np.uint64(1)) & np.uint64(slots - 1)
        else:
            table[slot], count = row + 1, count + 1
    return count


@njit(cache=True, nogil=True)
def _merge_copies(
    values: Floats, weights: Floats, levels: CompactInts
) -> tuple[Floats, Floats, CompactInts, CompactInts]:
    rows = len(weights)
    pairs, numbers = np.empty(rows), np.empty(rows, np.int32)
    for row in range(rows):
        pairs[row] = levels[0, row] * rows + levels[1, row]
    count = _number(pairs, numbers)
    merged, totals = np.empty((2, count)), np.zeros(count)
    merged_levels = np.empty((2, count), np.int32)
    for row in range(rows):
        totals[numbers[row]] += weights[row]
        for axis in range(2):
            merged[axis, numbers[row]] = values[axis, row]
            merged_levels[axis, numbers[row]] = levels[axis, row]
    return merged, totals, merged_levels, numbers


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _standardise(column: Floats, weights: Floats, standard: Floats) -> float:
    """Fills `standard` and returns the standard deviation."""
    # One of the rows as origin, and a span as unit, keep the digits of 1.18e9 ± 0.01 and of 1e-200.
    origin, shift, span = column[0], 0.0, 0.0
    for row in range(len(column)):
        shift += weights[row] * (column[row] - origin)
        span += weights[row] * abs(column[row] - origin)
    centre, unit, mean, squares = origin + shift, span if span > 0 else 1.0, 0.0, 0.0
    for row in range(len(column)):
        standard[row] = (column[row] - centre) / unit
        mean += weights[row] * standard[row]
        squares += weights[row] * standard[row] ** 2
    spread = np.sqrt(squares - mean * mean)
    scale = 1 / spread if spread > 0 else 0.0
    for row in range(len(column)):
        standard[row] = (standard[row] - mean) * scale
    return spread * unit


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _effective_size(weights: Floats) -> tuple[float, float]:
    """Kish's size once no row holds more than 1/√m of the whole, and the cap that does it."""
    root = np.sqrt(len(weights))
    ceiling, capped_before = 1 / root, 0
    while True:
        capped, rest, squares = 0, 0.0, 0.0
        for row in range(len(weights)):
            weight = 0.0 if weights[row] > ceiling else weights[row]
            capped, rest, squares = capped + (weight == 0), rest + weight, squares + weight * weight
        if capped <= capped_before:
            return (rest + capped * ceiling) ** 2 / (squares + capped * ceiling**2), ceiling
        if capped >= root:
            return root, ceiling
        ceiling, capped_before = rest / (root - capped), capped


@njit(cache=True, nogil=True)
def _divide_among_copies(
    gradient: Floats, spreads: Floats, merged_into: CompactInts, weights: Floats
) -> Floats:
    totals, divided = np.zeros(gradient.shape[1]), np.empty((len(weights), 2))
    for row in range(len(weights)):
        totals[merged_into[row]] += weights[row]
    across = 1 / spreads[0] if spreads[0] > 0 else 0.0
    up = 1 / spreads[1] if spreads[1] > 0 else 0.0
    for row in range(len(weights)):
        merged = merged_into[row]
        part = weights[row] / totals[merged]
        divided[row, 0] = gradient[0, merged] * part * across
        divided[row, 1] = gradient[1, merged] * part * up
    return divided
