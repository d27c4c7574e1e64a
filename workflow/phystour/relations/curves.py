"""The search for curves: which columns, combined how."""

from collections.abc import Sequence

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations import subsets
from phystour.relations.candidate import MIN_UNEXPLAINED, SHORT, Candidate
from phystour.relations.spline import SplineFit, fit_direction, fit_spline, gains
from phystour.relations.table import Table, fold_products, held_out_variance

MIN_ROWS = 30
_ROWS_PER_INTERVAL = 15
_SEARCH_INTERVALS = 10
_INTERVALS = (2, 5, 10, 24)
_COSINES = 6
# Pairs grow as the square of the columns, so a wider table is screened on fewer rows.
_MAX_SCREENED_CELLS, _MIN_SCREENED_ROWS = 600_000, 500
_MAX_COLUMNS_COMBINED = 30
# A start that explains less than this seldom grows into a curve.
_PROMISING_R2 = 0.08


class CurveSearch:
    """Works on a few thousand rows; `assess` then judges a result on all of the table's."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._standard = table.spaces["linear"].standard[table.curve_rows]
        self._shares = table.curve_shares
        self._intervals = min(_SEARCH_INTERVALS, max(2, int(table.size / _ROWS_PER_INTERVAL)))

    def single_r2(self, targets: Sequence[int], allowed: Bools) -> Floats:
        """Targets × columns: roughly how well a smooth function of one column does, from
        cosines of its ranks."""
        stride = -(
            -len(self._shares) // max(_MAX_SCREENED_CELLS // len(allowed), _MIN_SCREENED_ROWS)
        )
        rows, shares = self._standard[::stride], moments.normalised_weights(self._shares[::stride])
        roots, columns = np.sqrt(shares)[:, None], np.flatnonzero(allowed)
        bases = np.zeros((len(columns), _COSINES, len(rows)), dtype=np.float32)
        for basis, column in zip(bases, columns, strict=True):
            ranks = moments.mid_ranks(rows[:, column], shares)
            orders = np.arange(min(_COSINES + 1, len(np.unique(ranks)), len(rows)))
            cosines = np.cos(np.pi * np.outer(ranks, orders))
            basis[: len(orders) - 1] = np.linalg.qr(cosines * roots)[0].T[1:]
        weighted = rows[:, targets] * roots
        if stride > 1:
            weighted /= np.linalg.norm(weighted, axis=0).clip(min=1e-12)
        overlaps = bases.reshape(-1, len(rows)) @ weighted.astype(np.float32)
        r2 = np.zeros((len(targets), len(allowed)))
        r2[:, columns] = (
            np.square(overlaps).reshape(len(columns), _COSINES, len(targets)).sum(axis=1).T
        )
        r2[np.arange(len(targets)), targets] = 0
        return r2

    def ladder(
        self, target: int, allowed: Bools, single_r2: Floats, longest: int
    ) -> list[Candidate]:
        """The best curve found for each number of terms; none if no start shows promise."""
        ranked = np.argsort(-single_r2, kind="stable")
        pool = ranked[allowed[ranked] & (ranked != target)][:_MAX_COLUMNS_COMBINED]
        starts = [(pool[:1], np.ones(1))] if len(pool) else []
        if longest > 1 and len(pool) > 1:
            starts += self._joint_starts(target, allowed, pool)
        best: dict[int, tuple[Ints, SplineFit]] = {}
        y = self._standard[:, target]

        def improves(columns: Ints, start: Floats) -> bool:
            fit = fit_direction(self._standard[:, columns], y, self._shares, start, self._intervals)
            if len(columns) in best and best[len(columns)][1].variance <= 1.001 * fit.variance:
                return False
            best[len(columns)] = columns, fit
            return True

        for columns, start in starts:
            first = fit_spline(self._standard[:, columns], y, self._shares, start, self._intervals)
            if first.variance < 1 - _PROMISING_R2:
                improves(columns, start)
        if SHORT in best:
            columns, fit = best[SHORT]
            largest = np.argsort(-np.abs(fit.direction))[: SHORT - 1]
            improves(columns[largest], fit.direction[largest])
        for size in range(1, min(longest, len(pool))):
            if size in best:
                columns, fit = best[size]
                others = pool[~np.isin(pool, columns)]
                new = others[np.argmax(gains(fit, self._standard[:, others], self._shares))]
                improves(np.append(columns, new), np.append(fit.direction, 0))
        folds = self._table.folds[self._table.curve_rows]
        return [
            _candidate(self._table, target, *best[size], self._shares, folds, self._intervals)
            for size in sorted(best)
        ]

    def through(self, target: int, columns: Sequence[int]) -> Candidate:
        """The best curve of a combination of all these columns."""
        x, y = self._standard[:, columns], self._standard[:, target]
        weighted = x.T * self._shares
        linear = np.linalg.lstsq(weighted @ x, weighted @ y)[0]
        starts: list[Floats] = [
            linear.astype(np.float64),
            _most_curved(x, y, self._shares),
            *np.eye(len(columns)),
        ]
        fits = [fit_direction(x, y, self._shares, s, self._intervals) for s in starts if s.any()]
        direction = min(fits, key=lambda fit: fit.variance).direction
        return assess(self._table, target, columns, direction)

    def _joint_starts(self, target: int, allowed: Bools, pool: Ints) -> list[tuple[Ints, Floats]]:
        """The best linear laws start monotonic curves; the most curved direction starts arches."""
        found = subsets.best_subsets(self._table, target, "linear", allowed, SHORT)
        laws = [subsets.assess(self._table, target, "linear", best[0]) for best in found][1:]
        starts = [(np.array(law.columns), law.coefficients) for law in laws if law]
        y = self._standard[:, target]
        curved = _most_curved(self._standard[:, pool], y, self._shares)
        columns = pool[np.argsort(-np.abs(curved), kind="stable")[:SHORT]]
        starts.append((columns, _most_curved(self._standard[:, columns], y, self._shares)))
        return [(columns, start) for columns, start in starts if start.any()]


def assess(table: Table, target: int, columns: Sequence[int], direction: Floats) -> Candidate:
    """Refine a curve on all of the table's rows, with the knots that held-out rows prefer."""
    standard, shares, terms = table.spaces["linear"].standard, table.shares, np.array(columns)
    x, y = standard[:, terms], standard[:, target]

    def judged(intervals: int, direction: Floats, steps: int) -> Candidate:
        fit = fit_direction(x, y, shares, direction, intervals, steps)
        return _candidate(table, target, terms, fit, shares, table.folds, intervals)

    best = judged(_INTERVALS[0], direction, 0)
    for intervals in _INTERVALS[1:]:
        if intervals * _ROWS_PER_INTERVAL <= table.size:
            finer = judged(intervals, direction, 0)
            best = finer if finer.unexplained < 0.995 * best.unexplained else best
    return judged(best.intervals, direction, 4)


def _candidate(
    table: Table,
    target: int,
    columns: Ints,
    fit: SplineFit,
    shares: Floats,
    folds: Ints,
    intervals: int,
) -> Candidate:
    y = fit.basis @ fit.spline.coefficients + fit.residual
    products = fold_products(np.column_stack([fit.basis, y]), shares, folds)
    variance = held_out_variance(products, fit.penalty + 1e-14 * np.eye(len(fit.penalty)))
    spread = max(float(shares @ (y - shares @ y) ** 2), MIN_UNEXPLAINED**2)
    unexplained = float(max(variance / spread, MIN_UNEXPLAINED**2) ** 0.5)
    cost = float(np.log(unexplained) + table.spaces["linear"].cost_offset[target])
    order = np.argsort(-np.abs(fit.direction), kind="stable")
    direction = fit.direction[order] / fit.direction[order[0]]
    terms = tuple(columns[order].tolist())
    return Candidate(target, "curve", terms, unexplained, cost, direction, intervals)


def _most_curved(x: Floats, y: Floats, shares: Floats) -> Floats:
    """The principal Hessian direction (Li, 1992)."""
    variances, axes = np.linalg.eigh((x.T * shares) @ x)
    whitening = axes / np.sqrt(np.maximum(variances, 1e-6))
    white = x @ whitening
    residual = y - shares @ y - white @ ((shares * y) @ white)
    curvatures, directions = np.linalg.eigh((white.T * (shares * residual)) @ white)
    return whitening @ directions[:, np.argmax(np.abs(curvatures))]
