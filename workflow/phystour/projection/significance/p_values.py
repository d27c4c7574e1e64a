"""Monte Carlo p-values of a fixed plane on held-out rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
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
# One this far above the first tables has plainly passed, even if their tail is exponential.
_FIRST_TABLES, _PLAIN_SIGMAS = 30, 10
_ROUNDING = 1e-9

Hypothesis = Literal["correlations", "elliptical", "alike"]


@dataclass(frozen=True)
class Significance:
    p_value: float
    """Multiplied by the number of searches (Bonferroni)."""
    is_bound: bool
    rows: int
    null: Hypothesis = "correlations"
    """The null hypothesis that explains the view best."""


_UNTESTED = Significance(1.0, False, 0)


def max_test_rows(index: Index, columns: int) -> int:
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
) -> Significance:
    """The view is `columns @ to_space @ plane`, where `columns` holds the centred test rows.

    With `groups`, the null is that they are alike. Without, a view must beat every null table of
    the columns that it uses, and these are drawn for each of the `origins` by itself.
    """
    if groups is not None:
        return _of_groups(columns @ to_space, plane, index, groups, searches, rng)
    parts = [part for part in by_origin(columns, origins) if len(part) >= MIN_TEST_ROWS]
    if not parts:
        return _UNTESTED
    rounded = np.zeros(len(to_space), bool) if rounded is None else rounded
    basis, within = (to_space, plane) if index.of_table else (to_space @ plane, np.eye(2))
    loadings = np.linalg.norm(basis, axis=1) * columns.std(axis=0)
    used = loadings >= 10 * _ROUNDING * loadings.max()
    copulas = [GaussianCopula(part[:, used], rng, rounded[used]) for part in parts]
    return _of_structure(copulas, basis[used], within, index, searches, rng)


def by_origin(table: Floats, origins: Ints | None) -> list[Floats]:
    return [table] if origins is None else [table[origins == code] for code in np.unique(origins)]


def _of_groups(
    table: Floats,
    plane: Floats,
    index: Index,
    groups: Ints,
    searches: int,
    rng: np.random.Generator,
) -> Significance:
    rows, ones = len(table), np.ones(len(table))
    if rows < MIN_TEST_ROWS or np.ptp(groups) == 0:
        return _UNTESTED
    if index.for_few_rows:
        index = replace(index, function=index.for_few_rows(rows / len(np.unique(groups))))
    observed = index.sign * index.at(table, plane, ones, groups)
    merits = (
        index.sign * index.at(table, plane, ones, rng.permutation(groups))
        for _ in _tables(searches)
    )
    return Significance(*_p_value(observed, merits, searches), rows, "alike")


def _of_structure(
    copulas: list[GaussianCopula],
    basis: Floats,
    plane: Floats,
    index: Index,
    searches: int,
    rng: np.random.Generator,
) -> Significance:
    """The largest p-value holds for the union of the hypotheses (Berger, 1982)."""
    table = np.vstack([copula.observed for copula in copulas]) @ basis
    observed = index.sign * index.at(table, plane, np.ones(len(table)))
    score, tests = _null_scorer(index, table, plane), []
    for name, models in _null_models(copulas, rng):
        nulls = (np.vstack([model.draw() for model in models]) for _ in _tables(searches))
        merits = (index.sign * score(null @ basis) for null in nulls)
        tests.append(Significance(*_p_value(observed, merits, searches), len(table), name))
        if tests[-1].p_value >= _PLAIN_FAILURE:
            break
    return max(tests, key=lambda test: test.p_value)


def _null_models(
    copulas: list[GaussianCopula], rng: np.random.Generator
) -> Iterator[tuple[Hypothesis, Sequence[GaussianCopula | Ellipsoid | NoisyLine]]]:
    """Each hypothesis, with a model for each origin."""
    yield "correlations", copulas
    ellipsoids = [Ellipsoid(copula.observed, rng) for copula in copulas]
    if any(one.is_plausible for one in ellipsoids):
        both = zip(ellipsoids, copulas, strict=True)
        yield "elliptical", [one if one.is_plausible else copula for one, copula in both]
    if copulas[0].observed.shape[1] == 2:
        for follower in (0, 1):
            yield "correlations", [NoisyLine(copula.observed, follower, rng) for copula in copulas]


def _tables(searches: int) -> range:
    return range(max(_MIN_TABLES, _TABLES_PER_SEARCH * searches) - 1)


def _p_value(observed: float, merits: Iterator[float], searches: int) -> tuple[float, bool]:
    """The corrected p-value, and whether it is only a bound."""
    matches, tried = 0, []
    for merit in merits:
        tried.append(merit)
        matches += bool(merit >= observed - _ROUNDING * abs(observed))
        if matches == _ENOUGH_MATCHES:
            return min(1.0, round(searches * matches / len(tried), 12)), False
        if (
            len(tried) == _FIRST_TABLES
            and not matches
            and observed - np.mean(tried) > _PLAIN_SIGMAS * np.std(tried)
        ):
            break
    single = (matches + 1) / (len(_tables(searches)) + 1)
    return min(1.0, round(searches * single, 12)), matches == 0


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
