"""Orders that make independent rows look dependent: sorting, grids, designs, curves, sky pixels.

A table is columns × rows, of unit ranks unless it says otherwise.
"""

from itertools import combinations

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.series import autocorrelations, neighbour_correlations

_MIN_STEPS = 16
_MIN_SHARE_ONE_WAY = 0.75
_MIN_CORRELATION_ACROSS_SWEEPS = 0.3
_MAX_ROWS_PER_SWEEP = 25
_MIN_CORRELATION_OF_MATCHES = 0.5
_MIN_HEADING, _MAX_CROSSINGS = 0.3, 20
_MIN_CYCLES, _MAX_DISTANCE_ON_RETURN = 8, 0.3
_MAX_PLACE_COLUMNS, _MAX_ROWS_ASKED = 4, 1000
# For random walks this share is near 0.7, and along space-filling curves near 0.95.
_MIN_SHARE_LISTED_NEARBY = 0.88
_MAX_SQUARED_DISTANCE_IN_STEPS = 3


def sort_keys(table: Floats) -> list[int]:
    """The columns by which the rows are sorted, the outermost first."""
    steps, keys = np.sign(np.diff(table)), list[int]()
    tied = np.ones(steps.shape[1], bool)
    while tied.any():
        up, down = (np.count_nonzero((steps == sign) & tied, axis=1) for sign in (1, -1))
        moves = up + down
        # A few steps go one way by chance, unless they are most of those that the column makes.
        enough = (moves >= _MIN_STEPS) | (moves > np.count_nonzero(steps, axis=1) / 2)
        if not (found := np.flatnonzero((np.minimum(up, down) == 0) & enough)).size:
            break
        keys.append(int(found[np.argmin(moves[found])]))
        tied &= steps[keys[-1]] == 0
    return keys


def is_a_clock(column: Floats) -> bool:
    """Whether a column, in its own units, advances by equal steps."""
    steps = np.abs(np.diff(column))
    low, high = np.quantile(steps[steps > 0], [0.25, 0.75])
    return bool(high < 1.2 * low and 2 * np.count_nonzero(steps) > len(steps))


def is_a_grid(keys: Floats) -> bool:
    """Whether these sort keys nest more deeply, and more tightly, than runs and their steps do."""
    if len(keys) < 3:
        return False
    sweeps = 1 + np.count_nonzero(np.diff(keys[:-1]).any(axis=0))
    return keys.shape[1] <= _MAX_ROWS_PER_SWEEP * sweeps


def is_a_chart(table: Floats, keys: Floats) -> bool:
    """Whether these sort keys lay out a ragged lattice that the table follows, as Z and N do the
    nuclides. A sampler's runs all start at the same step, and do not resemble each other."""
    if len(keys) < 2:
        return False
    firsts = keys[1][np.append(True, np.diff(keys[0]) != 0)]
    return len(np.unique(firsts)) >= _MIN_STEPS and _is_alike_across(table, keys[1])


def is_a_scan(table: Floats, axes: list[Floats]) -> bool:
    """Whether two of the `axes`, in their own units, are swept, and the table follows them."""
    swept = [(axis, resets) for axis in axes if (resets := _resets(axis)) is not None]
    if len(swept) < 2:
        return False
    inner, resets = max(swept, key=lambda pair: pair[1].sum())
    moves_seldom = 2 * np.count_nonzero(np.diff(inner)) < len(inner)
    if moves_seldom or all(np.array_equal(resets, other) for _, other in swept):
        return False
    return _is_alike_across(table, inner)


def _is_alike_across(table: Floats, inner: Floats) -> bool:
    """Whether the columns that are alike along each sweep are so from sweep to sweep too."""
    if not len(alike := table[neighbour_correlations(table) > _MIN_CORRELATION_ACROSS_SWEEPS]):
        return False
    across = neighbour_correlations(alike[:, np.argsort(inner, kind="stable")])
    return bool(np.quantile(across, 0.25, method="lower") > _MIN_CORRELATION_ACROSS_SWEEPS)


def _resets(axis: Floats) -> Bools | None:
    """Where a swept column starts over. None for other columns, and for a sampler's counters."""
    steps = np.diff(axis)
    onward, back = sorted((steps > 0, steps < 0), key=np.count_nonzero, reverse=True)
    moves = onward.sum() + back.sum()
    if not moves or np.all(np.abs(steps[onward]) == 1):
        return None
    share = _MIN_SHARE_ONE_WAY if moves >= 4 * _MIN_STEPS else 1
    return back if onward.sum() >= share * moves else None


def recurs_in_stretches(codes: Ints, lag: int) -> bool:
    """Whether whole stretches of a label come again `lag` rows on, as in a design from which rows
    are missing. Walkers keep or change a label each on its own."""
    matches = codes[lag:] == codes[:-lag]
    centred = (matches - matches.mean())[None]
    return bool(neighbour_correlations(centred)[0] > _MIN_CORRELATION_OF_MATCHES)


def keeps_heading(column: Floats, longest_stride: int) -> bool:
    """Whether strides of some length go on in the direction of the last, as along a curve. Those
    of a reversible chain never do, since its autocovariance is convex (Geyer, 1992)."""
    for stride in (1 << power for power in range(longest_stride.bit_length())):
        steps = np.sign(column[stride:] - column[:-stride])
        onward = steps[stride:] * steps[:-stride]
        if onward.mean() > max(_MIN_HEADING, 2 * np.sqrt(stride / len(onward))):
            return True
    return False


def seldom_returns(column: Floats) -> bool:
    """Whether the column passes only a few times between its lowest and highest thirds."""
    sides = column[np.abs(column) > np.sqrt(1 / 3)] > 0
    return bool(np.count_nonzero(np.diff(sides)) < _MAX_CROSSINGS)


def is_periodic(column: Floats) -> bool:
    """Whether the column returns to where it was after a fixed number of rows."""
    correlations = autocorrelations(column[None], len(column) // _MIN_CYCLES)[0]
    distances = 1 - correlations / (1 - np.arange(len(correlations)) / len(column))
    return bool(
        np.any(distances[2:] < _MAX_DISTANCE_ON_RETURN * np.maximum.accumulate(distances)[2:])
    )


def is_ordered_by_place(table: Floats) -> bool:
    """Whether two of these columns decide where a row is listed, and the others follow them.

    A space-filling curve moves like a chain, but a chain keeps crossing its own path, so the
    nearest neighbours of its rows are often from another time.
    """
    from scipy.spatial import KDTree

    rows, steps = table.shape[1], np.square(np.diff(table)).mean(axis=1)
    asked = np.arange(0, rows, rows // _MAX_ROWS_ASKED + 1)
    for pair in combinations(np.argsort(steps)[:_MAX_PLACE_COLUMNS], 2):
        places = table[list(pair)].T / np.abs(np.diff(table[list(pair)])).mean(axis=1)
        nearest = KDTree(places).query(places[asked], k=2)[1]
        nearest = np.where(nearest[:, 0] == asked, nearest[:, 1], nearest[:, 0])
        far = np.abs(nearest - asked) >= np.sqrt(rows)
        distances = np.square(table[:, nearest[far]] - table[:, asked[far]]).sum(axis=1)
        followed = np.all(distances <= _MAX_SQUARED_DISTANCE_IN_STEPS * far.sum() * steps)
        if followed and 1 - far.mean() > _MIN_SHARE_LISTED_NEARBY:
            return True
    return False
