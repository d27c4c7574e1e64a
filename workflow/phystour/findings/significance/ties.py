"""Equal values: copies of a row, or the marks of counting and rounding."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phystour.arrays import Floats
from phystour.sampling import identical_rows

_COLUMNS_TRIED = 4
_SHARE_WITH_NEIGHBOURS = 0.4
_SHARE_OF_LEVELS_TIED = 0.1
_GAPS_EACH_SIDE = 5


def ties_are_by_chance(table: Floats, counts: Floats) -> bool:
    """Whether equal rows are separate observations, and no copies.

    A row that ties by chance has neighbours one step away in a single column; a copy has none.
    """
    codes = identical_rows(table)
    tied = np.bincount(codes, counts) > 1
    if not tied.any():
        return False
    distinct = table[np.unique(codes, return_index=True)[1]]
    has_neighbour = np.zeros(len(distinct), bool)
    for at in np.unique(np.linspace(0, table.shape[1] - 1, _COLUMNS_TRIED).astype(int)):
        level = np.unique(distinct[:, at], return_inverse=True)[1]
        place = identical_rows(np.delete(distinct, at, axis=1)) * (level.max() + 2) + level
        has_neighbour |= np.isin(place + 1, place) | np.isin(place - 1, place)
    return bool(has_neighbour[tied].mean() >= _SHARE_WITH_NEIGHBOURS)


def rounding_steps(table: Floats) -> Floats:
    """For each value, the step to which it was rounded or counted; 0 in a continuous column."""
    steps = np.zeros_like(table)
    for column, step in zip(table.T, steps.T, strict=True):
        levels, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        if len(levels) > 1 and (counts > 1).mean() >= _SHARE_OF_LEVELS_TIED:
            gaps = np.pad(np.diff(levels), _GAPS_EACH_SIDE, constant_values=np.inf)
            step[:] = sliding_window_view(gaps, 2 * _GAPS_EACH_SIDE).min(axis=1)[codes]
    return steps
