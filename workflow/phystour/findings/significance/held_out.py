"""Divides the rows between the search and the test.

The test's rows are thinned until they are independent draws of equal weight, so that the null
tables need to imitate neither weights nor autocorrelation.
"""

from dataclasses import dataclass

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.sampling import Sampling, autocorrelation_sizes, identical_rows

HELD_OUT_SHARE = 0.3
_FEWEST_PER_GROUP, _FEWEST_SEARCHED = 100, 3
# A row heavier than the cap is drawn once only. The draws so lost stay under this share of the
# Poisson noise in their number.
_LOST_DRAWS = 0.25
# Group means feel autocorrelation more than shapes do, so groups are thinned twice as far.
_STRIDE_FOR_GROUPS = 2.0
_NEIGHBOURS_PER_TIE = 0.2
_COLUMNS_TRIED = 4


@dataclass(frozen=True)
class HeldOut:
    search_weights: Floats
    """Per row; zero where the row is held out."""
    test_rows: Ints


def hold_out(
    table: Floats, sampling: Sampling, groups: Ints | None, most: int, rng: np.random.Generator
) -> HeldOut:
    """About `most` test rows at most. Each group, if given, is divided and thinned by itself."""
    if groups is None:
        return _divide(table, sampling, most, 1.0, rng)
    search_weights, test_rows = np.zeros(len(table)), []
    codes = np.unique(groups[sampling.weights > 0])
    for code in codes:
        rows = np.flatnonzero(groups == code)
        each = max(most // len(codes), _FEWEST_PER_GROUP)
        part = _divide(table[rows], sampling.take(rows), each, _STRIDE_FOR_GROUPS, rng, True)
        search_weights[rows] = part.search_weights
        test_rows.append(rows[part.test_rows])
    return HeldOut(search_weights, np.concatenate(test_rows))


def _ties_are_by_chance(table: Floats, weights: Floats) -> bool:
    """Whether equal rows are separate observations of counted or rounded values, and no copies.

    Chance ties come with many near misses, which differ in one column only; copies have none.
    """
    codes = identical_rows(table)
    tied = np.count_nonzero(np.bincount(codes, weights) > 1)
    if not tied:
        return False
    distinct = table[np.unique(codes, return_index=True)[1]]
    columns = np.unique(np.linspace(0, table.shape[1] - 1, _COLUMNS_TRIED).astype(int))
    fewest = min(identical_rows(np.delete(distinct, at, axis=1)).max() + 1 for at in columns)
    return bool(len(distinct) - fewest >= _NEIGHBOURS_PER_TIE * tied)


def _divide(
    table: Floats,
    sampling: Sampling,
    most: int,
    stride: float,
    rng: np.random.Generator,
    is_part: bool = False,
) -> HeldOut:
    weights = sampling.weights
    if sampling.chains is not None:
        size = autocorrelation_sizes(table, weights, sampling.chains).min()
        # The whole table's size is small when its parts differ, which is what is to be tested.
        size = size if is_part else min(size, sampling.effective_rows)
        held = Sampling(weights, "chain", sampling.chains, size).split(table, HELD_OUT_SHARE, rng)
        rows = np.flatnonzero(held)[np.argsort(sampling.chains[held], kind="stable")]
        step = max(stride * weights.sum() / size, weights[rows].sum() / most)
        passed = np.floor(np.cumsum(weights[rows]) / step + rng.random())
        return _checked(weights, weights * ~held, rows[np.diff(passed, prepend=0) > 0])
    whole = sampling.kind == "counts" and (weights == np.rint(weights)).all()
    if whole and _ties_are_by_chance(table, weights):
        # Keeping equal rows together would leave holes in the lattice that the test would find.
        counts = rng.binomial(weights.astype(np.int64), HELD_OUT_SHARE)
        drawn = rng.choice(counts.sum(), min(counts.sum(), most), replace=False)
        rows = np.searchsorted(np.cumsum(counts), np.sort(drawn), side="right")
        return _checked(weights, weights - counts, rows)
    held = sampling.split(table, HELD_OUT_SHARE, rng)
    rows = np.flatnonzero(held & (weights > 0))
    if len(rows):
        codes = identical_rows(table[rows])
        merged = moments.totals(codes, moments.shares(weights[rows]))
        distinct = rows[np.unique(codes, return_index=True)[1]]
        rows = distinct[rng.random(len(merged)) * _cap(merged, most) < merged]
    return _checked(weights, weights * ~held, rows)


def _cap(shares: Floats, most: int) -> float:
    """The weight at which rejection sampling (von Neumann, 1951) always accepts."""
    descending = np.sort(shares[shares > 0])[::-1]
    descending = descending[descending > 1e-12 * descending[0]]
    lost = np.cumsum(descending) / descending - np.arange(1, len(descending) + 1)
    kept = 1 / descending - lost
    return max(float(descending[lost <= _LOST_DRAWS * np.sqrt(kept)].min()), 1 / most)


def _checked(weights: Floats, search_weights: Floats, test_rows: Ints) -> HeldOut:
    """With nothing left to search, the search gets every row and the test none."""
    if np.count_nonzero(search_weights) < _FEWEST_SEARCHED:
        return HeldOut(weights, test_rows[:0])
    return HeldOut(search_weights, test_rows)
