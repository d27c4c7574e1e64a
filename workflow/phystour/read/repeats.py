"""Tells a sampler's repeated rows from the ties of rounded or counted data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phystour.arrays import Bools, Floats, Ints
from phystour.copies import find_copies, refined
from phystour.read.guesses import is_whole
from phystour.read.table import is_numeric, numbers

SHARE_IN_A_CHAIN = 0.05
"""A Metropolis sampler stays for more than one step at more of its points than this."""

_WINDOW = 20_000
_MOST_COLUMNS = 12
_SORTED_SHARE = 0.75
_FEWEST_STEPS = 20
# Independent rows tie with distant rows far more often than with their neighbours.
_REPEATS_PER_TIE = 5
_MOST_TIES = 0.2


def first_of_repeats(
    columns: Sequence[pd.Series], chains: Ints | None, certain: bool
) -> Ints | None:
    """Per row, the first row of its run of repeats; None when there is nothing to merge.

    `certain` says that the rows are a sampler's, whatever their values suggest.
    """
    order = None if chains is None else np.argsort(chains, kind="stable")
    repeated = _repeats_previous(columns, order)
    if chains is not None:
        repeated[1:] &= np.diff(chains[order]) == 0
    if not repeated.any() or not (certain or _are_a_samplers(columns, repeated, order)):
        return None
    order = np.arange(len(repeated)) if order is None else order
    firsts = np.empty(len(order), np.int64)
    firsts[order] = order[~repeated][np.cumsum(~repeated) - 1]
    return firsts


def first_of_copies(columns: Sequence[pd.Series]) -> Ints | None:
    """Per row, the first row that it copies in every column; None when there is nothing to merge."""
    numeric = sorted(filter(is_numeric, columns), key=lambda column: column.dtype.kind != "f")
    if not numeric or (codes := find_copies([numbers(column) for column in numeric])) is None:
        return None
    for column in (column for column in columns if column.dtype.kind != "f"):
        codes = refined(codes, pd.factorize(column, use_na_sentinel=False)[0])
    _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
    return firsts[which] if len(firsts) < len(codes) else None


def _repeats_previous(columns: Sequence[pd.Series], order: Ints | None = None) -> Bools:
    """Per row, taken in `order`: whether it equals the row before it in every column."""
    rows = len(columns[0])
    first, *others = sorted(columns, key=lambda column: column.dtype.kind != "f")
    if is_numeric(first):
        values = numbers(first) if order is None else numbers(first)[order]
        gaps = np.isnan(values)
        later = np.flatnonzero((values[1:] == values[:-1]) | (gaps[1:] & gaps[:-1])) + 1
    else:
        later = np.arange(1, rows)
    for column in (first, *others):
        if not later.size:
            break
        this, last = (
            column.array.take(at if order is None else order[at]) for at in (later, later - 1)
        )
        equal = pd.array(this == last, dtype="boolean").to_numpy(dtype=bool, na_value=False)
        later = later[equal | (pd.isna(this) & pd.isna(last))]
    if later.size:
        # Rows without a measurement are alike, but they are no point of a sampler.
        at = later if order is None else order[later]
        measured = [one for one in columns if one.dtype.kind == "f"] or [first]
        later = later[~np.all([pd.isna(one.array.take(at)) for one in measured], axis=0)]
    repeated = np.zeros(rows, dtype=bool)
    repeated[later] = True
    return repeated


def _are_a_samplers(columns: Sequence[pd.Series], repeated: Bools, order: Ints | None) -> bool:
    """Whether the values are so finely resolved that neighbours would not agree by chance."""
    moves = np.flatnonzero(~repeated)
    window = moves[:_WINDOW] if order is None else order[moves[:_WINDOW]]
    # Sorting brings ties together, so a sorted column is no evidence.
    evidence = [values for values in _continuous(columns, window) if not is_sorted(values)]
    if not evidence or len(moves) < 3:
        return False
    ties = pd.DataFrame(np.column_stack(evidence)).duplicated().sum()
    repeats = repeated.sum() * len(window) / len(moves)
    return bool(ties <= _MOST_TIES * len(window) and repeats >= _REPEATS_PER_TIE * ties)


def count_walkers(columns: Sequence[pd.Series], rows: Ints) -> int:
    """A flattened ensemble lists each step's walkers in turn, so rows recur at one distance."""
    window = rows[:_WINDOW]
    evidence = _continuous(columns, window)
    if not evidence or pd.Index(evidence[0]).is_unique:
        return 1
    codes = pd.util.hash_pandas_object(pd.DataFrame(np.column_stack(evidence)), index=False)
    gaps = pd.Series(np.arange(len(window))).groupby(codes.to_numpy()).diff().dropna()
    if gaps.empty:
        return 1
    gap = int(gaps.mode().iloc[0])
    regular = int((gaps == gap).sum())
    # Walkers move now and then, while a grid or a table listed twice recurs without fail.
    partly = 0.1 * len(window) <= regular < 0.98 * (len(window) - gap)
    steady = regular >= 0.9 * len(gaps) and len(rows) >= _FEWEST_STEPS * gap
    return gap if partly and steady else 1


def is_sorted(values: Floats) -> bool:
    """Whether most steps go one way; in a chain or in independent rows, half do."""
    steps = np.diff(values[np.isfinite(values)])
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    share = _SORTED_SHARE if up + down >= 2 * _FEWEST_STEPS else 1.0
    return up + down > 0 and max(up, down) >= share * (up + down)


def _continuous(columns: Sequence[pd.Series], rows: Ints) -> list[Floats]:
    found = []
    for column in columns:
        if column.dtype.kind == "f" and not is_whole(numbers(column.take(rows[:200]))):
            values = numbers(column.take(rows))
            if np.any(values[1:] > values[:-1]) or np.any(values[1:] < values[:-1]):
                found.append(values)
        if len(found) == _MOST_COLUMNS:
            break
    return found
