"""What the single columns explain of a view, and the table without it."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from phystour.core import moments
from phystour.core.arrays import Floats, Ints, rows_by_code
from phystour.core.threads import Mapper
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample
from phystour.projection.significance.copula import GaussianCopula
from phystour.projection.significance.latent import MIN_ABNORMAL
from phystour.projection.significance.p_values import MIN_TEST_ROWS

# Margins that so many rows cannot tell from a Gaussian hide no view.
_ROWS_JUDGING_A_MARGIN = 2_000
_TIED_SHARE, _SWEEPS = 0.01, 6
_NULL_TABLES = 8
_NEARLY_0 = 1e-9


def normal_scores(columns: Sample, rows: float, rng: np.random.Generator) -> Sample | None:
    """The table with Gaussian margins in each source; None if it has them already.

    The sample's groups are its sources, and `rows` is its effective size.
    """
    if columns.groups is None:
        return _of_one_source(columns, rows, rng)
    table = np.empty_like(columns.table)
    for members in _sources(columns):
        part = Sample(columns.table[members], columns.weights[members], None)
        part = replace(part, table=moments.standardise(part.table, part.weights))
        table[members] = (_of_one_source(part, rows * len(members) / len(table), rng) or part).table
    return replace(columns, table=table)


def _sources(sample: Sample) -> list[Ints]:
    if sample.groups is None:
        return [np.arange(len(sample.weights))]
    return [members for members in rows_by_code(sample.groups) if len(members)]


def _of_one_source(columns: Sample, rows: float, rng: np.random.Generator) -> Sample | None:
    """Tied values get the hidden Gaussian values that the other columns suggest (Hoff, 2007), so a
    flag or a count that is merely correlated with them shows no structure."""
    few = columns.at_most(_ROWS_JUDGING_A_MARGIN, rng)
    scores = moments.standardise(_quantile(rng.uniform(*_rank_ranges(few))), few.weights)
    both = scores * moments.standardise(few.table, few.weights)
    agreement = np.square(moments.mean(both, few.weights))
    is_abnormal = min(rows, len(scores)) * (1 - agreement) > MIN_ABNORMAL
    if not (is_abnormal := is_abnormal & both.any(axis=0)).any():
        return None
    lower, upper = _rank_ranges(replace(columns, table=columns.table[:, is_abnormal]))
    heaviest_row = moments.normalised_weights(columns.weights).max()
    is_tied = (upper - lower).max(axis=0) > heaviest_row + _TIED_SHARE
    table, places = columns.table.copy(), np.flatnonzero(is_abnormal)
    table[:, places] = _quantile(rng.uniform(lower, upper))
    for _ in range(_SWEEPS * is_tied.any()):
        covariance = moments.covariance(table, columns.weights)
        precision = np.linalg.inv(covariance + 1e-6 * np.eye(len(covariance)))
        for at, low, high in zip(places[is_tied], lower.T[is_tied], upper.T[is_tied], strict=True):
            spread = precision[at, at] ** -0.5
            mean = table[:, at] - table @ precision[at] / precision[at, at]
            ends = _quantile(low), _quantile(high)
            drawn = _quantile(rng.uniform(*(ndtr((end - mean) / spread) for end in ends)))
            table[:, at] = np.clip(mean + spread * drawn, *ends)
    return replace(columns, table=table)


def _rank_ranges(sample: Sample) -> tuple[Floats, Floats]:
    """Per cell, the share of the weight below its value, and that up to it."""
    normalised = moments.normalised_weights(sample.weights)
    lower, upper = np.empty((2, *sample.table.shape))
    for at, column in enumerate(sample.table.T):
        codes = np.unique(column, return_inverse=True)[1]
        edges = np.append(0, np.cumsum(moments.totals(codes, normalised)))
        lower[:, at], upper[:, at] = edges[codes], edges[codes + 1]
    return lower, upper


def _quantile(shares: Floats) -> Floats:
    return np.asarray(ndtri(shares.clip(_NEARLY_0, 1 - _NEARLY_0)))


class Baseline:
    """A few of the test's null tables, made from the rows that are searched."""

    def __init__(
        self,
        columns: Sample,
        to_columns: Floats,
        rows: float,
        rng: np.random.Generator,
        mapper: Mapper,
    ) -> None:
        drawn = columns.at_most(max(round(rows), MIN_TEST_ROWS), rng)
        parts = [drawn.table[members] for members in _sources(drawn)]
        parts = [part for part in parts if len(part) >= MIN_TEST_ROWS] or [drawn.table]
        copulas = [GaussianCopula(part, rng) for part in parts]

        def null(stream: np.random.Generator) -> Floats:
            return np.vstack([copula.draw(stream) for copula in copulas]) @ to_columns

        self.rows, self._observed = sum(map(len, parts)), np.vstack(parts) @ to_columns
        self._nulls = list(mapper(null, rng.spawn(_NULL_TABLES)))

    def excess(self, index: Index, plane: Floats) -> tuple[float, float]:
        """How far the plane's index lies above the null tables', and their standard deviation."""
        ones = np.ones(self.rows)
        nulls = [index.at(null, plane, ones) for null in self._nulls]
        excess = index.at(self._observed, plane, ones) - np.mean(nulls)
        return float(excess), float(np.std(nulls, ddof=1))
