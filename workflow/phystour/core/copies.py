"""Tells copies of a row, as resampling or a rejected step leaves them, from chance ties."""

from collections.abc import Sequence

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.ties import (
    MIN_LEVELS,
    fills_a_grid,
    level_codes,
    levels_of,
    pile_ups,
    ties_of_levels,
)

# Copies that inflate the sample size by less than this are let be. A single column needs more,
# since it also ties on grids that are too thinly filled to show.
_MIN_INFLATION, _MIN_INFLATION_OF_ONE_COLUMN = 1.05, 1.4
_MIN_SHARE_WITH_NEIGHBOURS = 0.4
_MIN_ROWS_PER_SETTING = 1.5
_MAX_ROWS_ASKED, _ROWS_OF_A_SLAB = 500, 10_000


def find_copies(columns: Sequence[Floats]) -> Ints | None:
    """Per row, the first row that it is a copy of, or itself. None if copies do not matter.

    Rows that meet on a grid, or at a pile-up such as zero, are observations of their own.
    """
    if len(columns[0]) > 4 * _ROWS_OF_A_SLAB:
        slab = _slab(columns)
        if _find_copies([column[slab] for column in columns]) is None:
            return None
    return _find_copies(columns)


def _slab(columns: Sequence[Floats]) -> Ints:
    """Rows chosen by their values, so that their copies and neighbours come with them."""
    rows = np.arange(len(columns[0]))
    for column in columns:
        if len(rows) <= 2 * _ROWS_OF_A_SLAB:
            break
        values, half = _filled(column[rows]), _ROWS_OF_A_SLAB / len(rows) / 2
        thinned = values[:: len(rows) // _ROWS_OF_A_SLAB]
        low, high = np.quantile(thinned, [0.5 - half, 0.5 + half], method="lower")
        rows = rows[(values >= low) & (values <= high)]
    return rows


def _find_copies(columns: Sequence[Floats]) -> Ints | None:
    rows = len(columns[0])
    least = _MIN_INFLATION if len(columns) > 1 else _MIN_INFLATION_OF_ONE_COLUMN
    codes, firsts = np.zeros(rows, np.int64), np.zeros(1, np.int64)
    for column in map(_filled, columns):
        if np.array_equal(column, column[firsts][codes]):
            continue
        levels, counts = levels_of(column)
        if _inflation(counts) < least:
            return None
        codes = refined(codes, level_codes(column, levels))
        if _inflation(np.bincount(codes)) < least:
            return None
        firsts = np.unique(codes, return_index=True)[1]
    counts = np.bincount(codes)
    copied = ~_tie_by_chance([_filled(column[firsts]) for column in columns], counts)
    originals = np.where(copied[codes], firsts[codes], np.arange(rows))
    return originals if _inflation(np.bincount(originals)) >= least else None


def _filled(column: Floats) -> Floats:
    return np.nan_to_num(column, posinf=0, neginf=0)


def _inflation(counts: Ints) -> float:
    return float(counts @ counts / counts.sum())


def refined(codes: Ints, within: Ints) -> Ints:
    """A number per row, 0 … k − 1, for each pair of codes that occurs."""
    return np.unique(codes * (within.max() + 1) + within, return_inverse=True)[1]


def _tie_by_chance(distinct: list[Floats], counts: Ints) -> Bools:
    """Judged in the coarsest columns that tell the rows apart; the others may follow from those."""
    codes, places, piled = np.zeros(len(counts), np.int64), [], []
    leveled = [(levels, one) for one in distinct if len(levels := levels_of(one)[0]) > 1]
    leveled.sort(key=lambda pair: (len(pair[0]), not fills_a_grid(pair[0])))
    for levels, column in leveled:
        if codes.max() == len(codes) - 1:
            break
        place, known = level_codes(column, levels), codes.max()
        if (codes := refined(codes, place)).max() == known:
            continue
        held = np.bincount(place, counts).astype(np.int64)
        # A few rows that were copied leave a few levels in every column, as a setting does. But
        # the levels of a setting are evenly spaced, or recur in rows that differ elsewhere.
        is_own = len(leveled) > 1 and len(counts) < _MIN_ROWS_PER_SETTING * len(levels)
        if is_own and len(levels) < MIN_LEVELS and not fills_a_grid(levels):
            piled.append(column == 0)
        elif ties_of_levels(levels, held):
            places.append(place)
        else:
            limit = (place == 0) | (place == len(levels) - 1) | (column == np.rint(column))
            piled.append((pile_ups(held)[place] & (limit | (len(distinct) == 1))) | (column == 0))
    if piled:
        return np.all(piled, axis=0)
    return np.full(len(counts), not places or _have_neighbours(np.column_stack(places), counts))


def _have_neighbours(places: Ints, counts: Ints) -> bool:
    """A row that ties by chance has others on the grid points around it; a copy has none."""
    from scipy.spatial import KDTree

    tied = np.repeat(np.arange(len(counts)), counts - 1)
    asked = places[tied[:: len(tied) // _MAX_ROWS_ASKED + 1]]
    distances = KDTree(places).query(asked, k=2, p=np.inf, distance_upper_bound=1.5)[0]
    return bool(np.isfinite(distances[:, 1]).mean() >= _MIN_SHARE_WITH_NEIGHBOURS)
