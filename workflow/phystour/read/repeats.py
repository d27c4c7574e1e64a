"""Tells a sampler's repeated rows from the ties of rounded or counted data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phystour.arrays import Bools, Floats, Ints
from phystour.read.guesses import is_whole
from phystour.read.table import is_numeric, numbers

_WINDOW = 20_000
_MOST_COLUMNS = 12
_SORTED_SHARE = 0.75
_FEWEST_STEPS = 20
# Independent rows tie with distant rows far more often than with their neighbours.
_REPEATS_PER_TIE = 5
_MOST_TIES = 0.2


def repeats_previous(columns: Sequence[pd.Series], order: Ints | None = None) -> Bools:
    """Per row, taken in `order`: whether it equals the row before it in every column."""
    rows = len(columns[0])
    first, *others = sorted(columns, key=lambda column: column.dtype.kind != "f")
    later = np.arange(1, rows)
    if is_numeric(first):
        values = numbers(first) if order is None else numbers(first)[order]
        later = np.flatnonzero(~((values[1:] < values[:-1]) | (values[1:] > values[:-1]))) + 1
    for column in (first, *others):
        if not later.size:
            break
        this, last = (
            column.array.take(at if order is None else order[at]) for at in (later, later - 1)
        )
        equal = pd.array(this == last, dtype="boolean").to_numpy(dtype=bool, na_value=False)
        later = later[equal | (pd.isna(this) & pd.isna(last))]
    repeated = np.zeros(rows, dtype=bool)
    repeated[later] = True
    return repeated


def are_a_samplers(columns: Sequence[pd.Series], repeated: Bools, order: Ints | None) -> bool:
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
