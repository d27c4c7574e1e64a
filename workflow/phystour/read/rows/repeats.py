"""Which rows of a table are copies in every column, and so merge into one row's weight."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.copies import find_copies, refined
from phystour.read.table import is_numeric, numbers

_MIN_SORTED_SHARE, _MIN_STEPS = 0.75, 40


def first_of_repeats(columns: Sequence[pd.Series], chains: Ints) -> Ints | None:
    """Per row of a sampler's chains, the first row of its run of repeats. None without any."""
    order = np.argsort(chains, kind="stable")
    repeated = _repeats_previous(columns, order)
    repeated[1:] &= np.diff(chains[order]) == 0
    if not repeated.any():
        return None
    firsts = np.empty(len(order), np.int64)
    firsts[order] = order[~repeated][np.cumsum(~repeated) - 1]
    return firsts


def first_of_copies(columns: Sequence[pd.Series], chains: Ints | None) -> Ints | None:
    """Per row, the first row of its chain, or else of the table, that it copies. None without."""
    numeric = sorted(filter(is_numeric, columns), key=lambda column: column.dtype.kind != "f")
    if not numeric or (codes := find_copies([numbers(column) for column in numeric])) is None:
        return None
    for column in (column for column in columns if column.dtype.kind != "f"):
        codes = refined(codes, pd.factorize(column, use_na_sentinel=False)[0])
    if chains is not None:
        codes = refined(codes, chains)
    _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
    return firsts[which] if len(firsts) < len(codes) else None


def _repeats_previous(columns: Sequence[pd.Series], order: Ints) -> Bools:
    """Per row, taken in `order`: whether it equals the row before it in every column."""
    rows = len(columns[0])
    first, *others = sorted(columns, key=lambda column: column.dtype.kind != "f")
    if is_numeric(first):
        values = numbers(first)[order]
        gaps = np.isnan(values)
        later = np.flatnonzero((values[1:] == values[:-1]) | (gaps[1:] & gaps[:-1])) + 1
    else:
        later = np.arange(1, rows)
    for column in (first, *others):
        if not later.size:
            break
        this, last = (column.array.take(order[at]) for at in (later, later - 1))
        equal = pd.array(this == last, dtype="boolean").to_numpy(dtype=bool, na_value=False)
        later = later[equal | (pd.isna(this) & pd.isna(last))]
    if later.size:
        # Rows without a measurement are alike, but they are no point of a sampler.
        at = order[later]
        measured = [one for one in columns if one.dtype.kind == "f"] or [first]
        later = later[~np.all([pd.isna(one.array.take(at)) for one in measured], axis=0)]
    repeated = np.zeros(rows, dtype=bool)
    repeated[later] = True
    return repeated


def is_sorted(values: Floats) -> bool:
    """Whether most steps go one way; in a chain or in independent rows, half do."""
    steps = np.diff(values[np.isfinite(values)])
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    share = _MIN_SORTED_SHARE if up + down >= _MIN_STEPS else 1.0
    return up + down > 0 and max(up, down) >= share * (up + down)
