"""Monte Carlo p-values of fixed planes on held-out rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.findings.significance.copula import GaussianCopula
from phystour.indexes.index import Index

FEWEST_TEST_ROWS = 10
_MOST_TEST_ROWS, _MOST_TEST_CELLS, _ROWS_OF_A_WIDE_TABLE = 2_000, 120_000, 300
_FEWEST_TABLES, _TABLES_PER_SEARCH = 200, 100
# A view that this many null tables match has plainly failed (Besag and Clifford, 1991).
_ENOUGH_MATCHES = 20
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Significance:
    p_value: float
    """Multiplied by the number of searches (Bonferroni)."""
    is_bound: bool
    rows: int


def most_test_rows(index: Index, columns: int) -> int:
    affordable = max(_MOST_TEST_CELLS // columns, _ROWS_OF_A_WIDE_TABLE)
    return min(_MOST_TEST_ROWS, affordable, index.search_rows)


def significance(
    columns: Floats,
    to_space: Floats,
    planes: Sequence[Floats],
    index: Index,
    groups: Ints | None,
    searches: int,
    rng: np.random.Generator,
) -> list[Significance]:
    """Each view is `columns @ to_space @ plane`, where `columns` holds the centred test rows.

    With `groups`, the null is that they are alike; without, that the columns are a Gaussian copula.
    """
    rows = len(columns)
    if rows < FEWEST_TEST_ROWS or (groups is not None and np.ptp(groups) == 0):
        return [Significance(1.0, False, 0)] * len(planes)
    if groups is not None and index.for_few_rows:
        index = replace(index, function=index.for_few_rows(rows / len(np.unique(groups))))
    used = np.abs(to_space).any(axis=1)
    columns, to_space, ones = columns[:, used], to_space[used], np.ones(rows)
    copula = GaussianCopula(columns, rng) if groups is None else None
    table = (columns if copula is None else copula.observed) @ to_space
    observed = [index.sign * index.at(table, plane, ones, groups) for plane in planes]
    scorers = [_null_scorer(index, table, plane) for plane in planes]

    matches, tried = np.zeros(len(planes), int), np.zeros(len(planes), int)
    for _ in range(max(_FEWEST_TABLES, _TABLES_PER_SEARCH * searches) - 1):
        null = table if copula is None else copula.draw() @ to_space
        labels = None if groups is None else rng.permutation(groups)
        for at in np.flatnonzero(matches < _ENOUGH_MATCHES):
            tried[at] += 1
            merit = index.sign * scorers[at](null, labels)
            matches[at] += merit >= observed[at] - _ROUNDING * abs(observed[at])
        if (matches >= _ENOUGH_MATCHES).all():
            break
    single = np.where(matches < _ENOUGH_MATCHES, (matches + 1) / (tried + 1), matches / tried)
    return [
        Significance(min(1.0, round(searches * float(p_value), 12)), bool(count == 0), rows)
        for p_value, count in zip(single, matches, strict=True)
    ]


def _null_scorer(
    index: Index, table: Floats, plane: Floats
) -> Callable[[Floats, Ints | None], float]:
    ones = np.ones(len(table))
    if index.whitens or index.needs_groups:
        return lambda null, groups: index.at(null, plane, ones, groups)
    # Dealing by rank shifts the covariance a little, and these indexes would report that.
    if index.of_table is not None:
        recolour = _recolouring(table)
        return lambda null, groups: index.at(recolour(null), plane, ones, groups)
    recolour = _recolouring(table @ plane)
    return lambda null, groups: index.score(recolour(null @ plane), ones, groups)


def _recolouring(like: Floats) -> Callable[[Floats], Floats]:
    """Gives a table the mean and covariance of `like`."""
    ones, centre = np.ones(len(like)), like.mean(axis=0)
    colouring = np.linalg.pinv(moments.whitening(like, ones))

    def recolour(table: Floats) -> Floats:
        whitening = moments.whitening(table, ones)
        if not whitening.shape[1] == len(colouring) == table.shape[1]:
            return table
        return (table - table.mean(axis=0)) @ (whitening @ colouring) + centre

    return recolour
