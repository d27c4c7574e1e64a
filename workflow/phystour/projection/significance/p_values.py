"""Monte Carlo p-values of a fixed plane on held-out rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.threads import Mapper
from phystour.projection.indexes.index import Index
from phystour.projection.significance.copula import GaussianCopula
from phystour.projection.significance.elliptical import Ellipsoid
from phystour.projection.significance.line import NoisyLine

MIN_TEST_ROWS = 10
_MAX_TEST_ROWS, _MAX_TEST_CELLS, _ROWS_OF_A_WIDE_TABLE = 2_000, 120_000, 300
_MIN_TABLES, _TABLES_PER_SEARCH = 200, 100
# A view that this many null tables match has plainly failed (Besag and Clifford, 1991).
_ENOUGH_MATCHES = 6
# From this p-value no further hypothesis is tried.
_PLAIN_FAILURE = 0.2
# Tables are drawn in batches, so that threads can share them and the result stays the same.
_BATCH, _FIRST_TABLES = 10, 30
# Below this p-value no more tables are drawn.
_PLAIN_SUCCESS = 1e-4
_SMALLEST_P_VALUE = 1e-20
# A thin view holds few of the rows, so its test needs many.
_MAX_THIN_ROWS, _MAX_THIN_CELLS = 20_000, 600_000
_ROUNDING = 1e-9

Hypothesis = Literal["correlations", "elliptical", "alike"]
_Model = GaussianCopula | Ellipsoid | NoisyLine
_NullMerit = Callable[[np.random.Generator], float]
_PValue = Callable[[float, _NullMerit], tuple[float, bool]]


@dataclass(frozen=True)
class Significance:
    p_value: float
    """Multiplied by the number of searches (Bonferroni)."""
    is_bound: bool
    rows: int
    null: Hypothesis = "correlations"
    """The null hypothesis that explains the view best."""


_UNTESTED = Significance(1.0, False, 0)


def rows_to_hold_out(index: Index, columns: int) -> int:
    most = max_test_rows(index, columns)
    return max(most, min(_MAX_THIN_ROWS, _MAX_THIN_CELLS // columns)) if index.is_initial else most


def max_test_rows(index: Index, columns: int) -> int:
    """For a view that the index itself judges."""
    affordable = max(_MAX_TEST_CELLS // columns, _ROWS_OF_A_WIDE_TABLE)
    return min(_MAX_TEST_ROWS, affordable, index.search_rows)


def significance(
    columns: Floats,
    to_space: Floats,
    plane: Floats,
    index: Index,
    groups: Ints | None,
    searches: int,
    rng: np.random.Generator,
    *,
    rounded: Bools | None = None,
    origins: Ints | None = None,
    mapper: Mapper = map,
) -> Significance:
    """The view is `columns @ to_space @ plane`, where `columns` holds the centred test rows.

    With `groups`, the null is that they are alike. Without, a view must beat every null table of
    the columns that it uses, and these are drawn for each of the `origins` by itself.
    """
    p_value = partial(_p_value, searches=searches, rng=rng, mapper=mapper)
    if groups is not None:
        return _of_groups(columns @ to_space, plane, index, groups, p_value)
    parts = [part for part in by_origin(columns, origins) if len(part) >= MIN_TEST_ROWS]
    if not parts:
        return _UNTESTED
    rounded = np.zeros(len(to_space), bool) if rounded is None else rounded
    basis, within = (to_space, plane) if index.of_table else (to_space @ plane, np.eye(2))
    loadings = np.linalg.norm(basis, axis=1) * columns.std(axis=0)
    used = loadings >= 10 * _ROUNDING * loadings.max()
    copulas = [GaussianCopula(part[:, used], rng, rounded[used]) for part in parts]
    return _of_structure(copulas, basis[used], within, index, p_value)


def by_origin(table: Floats, origins: Ints | None) -> list[Floats]:
    return [table] if origins is None else [table[origins == code] for code in np.unique(origins)]


def _of_groups(
    table: Floats,
    plane: Floats,
    index: Index,
    groups: Ints,
    p_value: _PValue,
) -> Significance:
    rows, ones = len(table), np.ones(len(table))
    if rows < MIN_TEST_ROWS or np.ptp(groups) == 0:
        return _UNTESTED
    if index.for_few_rows:
        index = replace(index, function=index.for_few_rows(rows / len(np.unique(groups))))
    observed = index.sign * index.at(table, plane, ones, groups)

    def permuted(rng: np.random.Generator) -> float:
        return index.sign * index.at(table, plane, ones, rng.permutation(groups))

    return Significance(*p_value(observed, permuted), rows, "alike")


def _of_structure(
    copulas: list[GaussianCopula],
    basis: Floats,
    plane: Floats,
    index: Index,
    p_value: _PValue,
) -> Significance:
    """The largest p-value holds for the union of the hypotheses (Berger, 1982)."""
    table = np.vstack([copula.observed for copula in copulas]) @ basis
    observed = index.sign * index.at(table, plane, np.ones(len(table)))
    score, tests = _null_scorer(index, table, plane), []

    def drawn(models: Sequence[_Model], rng: np.random.Generator) -> float:
        return index.sign * score(np.vstack([model.draw(rng) for model in models]) @ basis)

    for name, models in _null_models(copulas):
        tests.append(Significance(*p_value(observed, partial(drawn, models)), len(table), name))
        if tests[-1].p_value >= _PLAIN_FAILURE:
            break
    return max(tests, key=lambda test: test.p_value)


def _null_models(copulas: list[GaussianCopula]) -> Iterator[tuple[Hypothesis, Sequence[_Model]]]:
    """Each hypothesis, with a model for each origin."""
    yield "correlations", copulas
    ellipsoids = [Ellipsoid(copula.observed) for copula in copulas]
    if any(one.is_plausible for one in ellipsoids):
        both = zip(ellipsoids, copulas, strict=True)
        yield "elliptical", [one if one.is_plausible else copula for one, copula in both]
    if copulas[0].observed.shape[1] == 2:
        for follower in (0, 1):
            yield "correlations", [NoisyLine(copula.observed, follower) for copula in copulas]


def _p_value(
    observed: float, null_merit: _NullMerit, searches: int, rng: np.random.Generator, mapper: Mapper
) -> tuple[float, bool]:
    """The corrected p-value, and whether it is only a bound."""
    tables = max(_MIN_TABLES, _TABLES_PER_SEARCH * searches) - 1
    matches, tried = 0, list[float]()
    while len(tried) < tables:
        for merit in list(mapper(null_merit, rng.spawn(min(_BATCH, tables - len(tried))))):
            tried.append(merit)
            matches += bool(merit >= observed - _ROUNDING * abs(observed))
            if matches == _ENOUGH_MATCHES:
                return min(1.0, round(searches * matches / len(tried), 12)), False
        is_unmatched = not matches and len(tried) >= _FIRST_TABLES
        if is_unmatched and searches * _tail(observed, tried) < _PLAIN_SUCCESS:
            break
    single = (matches + 1) / (len(tried) + 1)
    if matches:
        return min(1.0, round(searches * single, 12)), False
    return float(
        np.clip(searches * min(single, _tail(observed, tried)), _SMALLEST_P_VALUE, 1)
    ), True


def _tail(observed: float, merits: list[float]) -> float:
    """The chance of a value beyond all the null tables', if their top third falls exponentially
    (Knijnenburg et al., 2009). It allows for the error of that slope, and a tail like a Gaussian's
    or a χ²'s falls faster, so it is a bound."""
    *top, threshold = sorted(merits, reverse=True)[: len(merits) // 3 + 1]
    # Null tables that all score alike say nothing of a tail.
    if (excess := sum(top) - len(top) * threshold) <= _ROUNDING * abs(observed):
        return 1.0
    return float(len(top) / (len(merits) + 1) * (1 + (observed - threshold) / excess) ** -len(top))


def _null_scorer(index: Index, table: Floats, plane: Floats) -> Callable[[Floats], float]:
    ones = np.ones(len(table))
    if index.whitens:
        return lambda null: index.at(null, plane, ones)
    # A null table's covariance differs a little, and these indexes would report that. So it is
    # given the mean and covariance of the observed one.
    centre, colouring = table.mean(axis=0), np.linalg.pinv(moments.whitening(table, ones))

    def score(null: Floats) -> float:
        whitening = moments.whitening(null, ones)
        if whitening.shape[1] == len(colouring) == null.shape[1]:
            null = (null - null.mean(axis=0)) @ (whitening @ colouring) + centre
        return index.at(null, plane, ones)

    return score
