"""Whether a column's values are rounded or counted, so that equal ones are no feature of it."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

_MAX_ROWS = 100_000
# With fewer levels than this, their spacing says nothing: the column is a setting or a class.
MIN_LEVELS = 20
_MIN_TIED_SHARE = 0.1
# Among random values, 5% of neighbouring gaps are this alike; on a filled grid most are.
_ALIKE, _MIN_SHARE_ALIKE = 0.9, 0.2
# Values are equal if they agree in six digits and lie a thousandth of the usual gap apart.
_DIGITS, _SHARE_OF_GAP = 1e-6, 1e-3
_MAX_JITTER, _MIN_GAP_OVER_JITTER = 1e-4, 100
_MAX_GAP_OVER_NEIGHBOURS = 3


@dataclass(frozen=True)
class Ties:
    """Of a column that is rounded or counted."""

    step: float
    """Values differ by multiples of this. 0 if the levels are uneven, as are the logarithms of
    counts, or numbers with three significant digits."""


def find_ties(column: Floats) -> Ties | None:
    """None for a continuous column, even if it holds copies or one popular value."""
    thinned = column[:: len(column) // _MAX_ROWS + 1]
    return ties_of_levels(*levels_of(thinned[np.isfinite(thinned)]))


def ties_of_levels(levels: Floats, counts: Ints) -> Ties | None:
    if len(levels) < 2:
        return None
    gaps = np.diff(levels)
    multiples, step = _grid(gaps)
    found = Ties(step)
    if fills_a_grid(levels):
        return found
    # Pile-ups, such as zeros or a detection limit, say nothing about the other values.
    usual = np.where(pile_ups(counts), 1, counts) if len(levels) >= MIN_LEVELS else counts
    if usual[usual > 1].sum() < _MIN_TIED_SHARE * usual.sum():
        return None
    pairs = usual * (usual - 1.0)
    # On a grid, rows are about as often one step apart as they are equal.
    one_step_apart = (usual[1:] * usual[:-1]) @ (multiples == 1)
    alike = np.minimum(gaps[1:], gaps[:-1]) > _ALIKE * np.maximum(gaps[1:], gaps[:-1])
    rounded = (
        len(levels) < MIN_LEVELS
        or (step > 0 and 2 * one_step_apart > pairs.sum())
        or np.sqrt(pairs[1:-1]) @ alike > _MIN_SHARE_ALIKE * np.sqrt(pairs).sum()
    )
    return found if rounded else None


def fills_a_grid(levels: Floats) -> bool:
    """Whether the levels are evenly spaced, with few left out."""
    multiples, step = _grid(np.diff(levels))
    return bool(step and len(levels) > 2 and np.mean(multiples == 1) > 0.5)


def _grid(gaps: Floats) -> tuple[Floats, float]:
    """Each gap as a multiple of the smallest, and the step if those are whole; otherwise 0."""
    multiples = np.rint(gaps / gaps.min())
    step = gaps.sum() / multiples.sum()
    on_grid = multiples.min() == 1 and np.abs(gaps / step - multiples).max() < 0.01
    return multiples, float(f"{step:.12g}") if on_grid else 0.0


def pile_ups(counts: Ints) -> Bools:
    """The few levels that hold over ten times as many rows as the tenth most popular."""
    return counts > 10 * (np.partition(counts, -10)[-10] if len(counts) >= 10 else 1)


def levels_of(column: Floats) -> tuple[Floats, Ints]:
    """The distinct values, ascending, and their counts. 0.3 and 0.1 + 0.2 are one value."""
    values, counts = np.unique(column, return_counts=True)
    if len(values) < 2:
        return values, counts
    gaps, tenth = np.diff(values), len(values) // 10 or 1
    spread = 10 * np.median(np.diff(values[::tenth]))
    # Jitter shows as a class of gaps that are far smaller than all the others.
    ascending = np.sort(gaps)
    small = ascending[: min(ascending.searchsorted(_MAX_JITTER * spread), len(gaps) - 1)]
    jitter = small[_MIN_GAP_OVER_JITTER * small < ascending[1 : len(small) + 1]].max(initial=0)
    # Clumps of continuous values have such gaps too, but many of them in a row.
    if np.count_nonzero(gaps > jitter) < MIN_LEVELS and len(values) > len(column) / 2:
        jitter = 0
    close = np.minimum(_SHARE_OF_GAP * spread / len(values), _DIGITS * np.abs(values[1:]))
    apart = gaps > np.maximum(jitter, close)
    starts = np.flatnonzero(np.append(True, apart))
    return values[starts], np.add.reduceat(counts, starts)


def level_codes(column: Floats, levels: Floats) -> Ints:
    return levels.searchsorted(column, side="right") - 1


def tie_intervals(column: Floats) -> tuple[Floats, Floats]:
    """For each value of a rounded column, the ends of the interval that rounds to it.

    It reaches halfway to the next level, so the column may have been logged or scaled, but it
    does not bridge an empty stretch.
    """
    levels = levels_of(column)[0]
    if len(levels) < 2:
        return column, column
    gaps = np.diff(levels)
    if len(gaps) > 1 and not _grows_by_factors(gaps):
        beside = np.pad(gaps, 1)
        gaps = np.minimum(gaps, _MAX_GAP_OVER_NEIGHBOURS * np.maximum(beside[:-2], beside[2:]))
    halves, codes = np.pad(gaps, 1, "edge") / 2, level_codes(column, levels)
    return column - halves[codes], column + halves[codes + 1]


def _grows_by_factors(gaps: Floats) -> bool:
    """As on a logarithmic grid, whose widest gap is no empty stretch."""
    growth = np.diff(np.log(gaps))
    return len(growth) > 1 and bool(np.ptp(growth) < np.abs(growth).min() / 2)


def spread_ties(values: Floats, rounded: Bools, rng: np.random.Generator) -> Floats:
    """A copy of the table in which each `rounded` column's values fill their intervals evenly."""
    spread = values.copy()
    draws: dict[bytes, Floats] = {}
    for number in np.flatnonzero(rounded):
        column = values[:, number]
        lower, upper = tie_intervals(column)
        # Columns such as n and n² move together, or they would form separate blocks.
        ranks = level_codes(column, levels_of(column)[0]).tobytes()
        uniform = draws.setdefault(ranks, rng.random(len(lower)))
        spread[:, number] = lower + (upper - lower) * uniform
    return spread
