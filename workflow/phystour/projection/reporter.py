"""The searches → views that are tested, compared and stated in the user's columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.progress import progress
from phystour.core.sampling import kish_size
from phystour.core.subsample import subsample
from phystour.core.threads import parallel
from phystour.core.ties import spread_ties
from phystour.prepare.preparation import Preparation
from phystour.projection import drivers, statement
from phystour.projection.axis_pairs import SAME_PLANE, pair_basis, rival_pair, shared_variance
from phystour.projection.indexes.contrast import judging
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample
from phystour.projection.search.stored import Search
from phystour.projection.search.view import Found
from phystour.projection.significance.p_values import (
    MIN_TEST_ROWS,
    Significance,
    by_origin,
    max_test_rows,
    significance,
)
from phystour.projection.significance.tails import has_heavy_tails
from phystour.projection.source_views import repeats_sources
from phystour.projection.tours.geodesic import interpolate
from phystour.projection.verdict import verdict
from phystour.projection.views import SIGNIFICANCE_LEVEL, AxisPair, ReportedView

_COMPARED_ROWS = 20_000
_STEPS_ALONG_A_PATH = 40
# The share of variance that two planes have in common if they show much the same.
_NEAR_PLANE = 0.7


class Reporter:
    def __init__(
        self,
        dataset: Dataset,
        preparation: Preparation,
        groups: Groups | None,
        searches: dict[str, Search],
        indexes: dict[str, Index],
        seed: int,
        threads: int,
    ) -> None:
        self.dataset, self.preparation, self.groups, self.seed = dataset, preparation, groups, seed
        self.searches, self.indexes, self.threads = searches, indexes, threads
        self.values, weights = dataset.values.to_numpy(), dataset.weights
        codes = groups.codes if groups else None
        part = subsample(self.values, weights, _COMPARED_ROWS, self._rng(), groups=codes)
        rows = part.rows[part.weights > 0]
        columns = self._columns(rows)
        codes = None if codes is None else codes[rows]
        self.columns = Sample(columns, part.weights[part.weights > 0], codes)
        self.sample = replace(self.columns, table=columns @ self.preparation.matrix)
        self.origins = self._origins(rows)
        self.rounded = dataset.rounded(self.preparation.transforms.columns)

    def views(self) -> Iterator[ReportedView]:
        earlier: list[ReportedView] = []
        for item, search in self.searches.items():
            progress(f"Testing the {search.index} views on held-out rows.")
            for rank, found in enumerate(search.found, 1):
                view = self._stated(item, rank, found)
                same = (other.name for other in earlier if self._same_plane(view, other))
                earlier.append(replace(view, same_as=next(same, None)))
                yield earlier[-1]

    def has_only_heavy_tails(self, views: list[ReportedView]) -> bool:
        item = next((item for item, one in self.indexes.items() if not one.needs_groups), None)
        if item is None or any(view.significant and not view.groups for view in views):
            return False
        search, rng = self.searches[item], self._rng()
        rows = self._test_rows(search, self.indexes[item])
        if len(rows) < MIN_TEST_ROWS:
            return False
        columns = spread_ties(self._columns(rows), self.rounded, rng)
        table = columns @ self.preparation.matrix[:, search.space.any(axis=1)]
        return all(has_heavy_tails(part) for part in by_origin(table, self._origins(rows)))

    def _test_rows(self, search: Search, judge: Index) -> Ints:
        """More are held out than `entropy` needs, in case a view is thin."""
        rows, most = search.test_rows, max_test_rows(judge, self.values.shape[1])
        if not judge.is_initial or len(rows) <= most:
            return rows
        return rows[np.arange(most) * len(rows) // most]

    def _test(self, search: Search, judge: Index, space: Floats, plane: Floats) -> Significance:
        groups, rows = self.groups, self._test_rows(search, judge)
        testable = (name for name, one in self.indexes.items() if self._is_testable(one))
        with parallel(self.threads if judge.thread_safe else 1) as mapper:
            return significance(
                self._columns(rows),
                self.preparation.in_columns(space),
                plane,
                judge,
                groups.codes[rows] if groups and judge.needs_groups else None,
                sum(len(self.searches[name].found) for name in testable),
                self._rng(),
                rounded=self.rounded,
                origins=self._origins(rows),
                mapper=mapper,
            )

    def _test_as_stated(
        self, search: Search, judge: Index, found: Found, pair: AxisPair | None
    ) -> tuple[Significance | None, AxisPair | None]:
        """A view that is stated as a pair must pass as that pair too.

        A pair in another plane may owe its index to its margins. If it fails, it is no match.
        """
        if not self._is_testable(judge):
            return None, pair
        test = self._test(search, judge, search.space, found.tested)
        if not (pair and pair.matches) or judge.needs_groups:
            return test, pair
        axes = np.array([self.preparation.axes.index(name) for name in pair.axes])
        both, of_pair = np.eye(len(search.space))[:, axes], test
        if test.p_value < 1:
            plane = pair_basis(judge, self.sample, axes, search.whitened)
            of_pair = max(test, self._test(search, judge, both, plane), key=lambda one: one.p_value)
        discounts_margins = judge.is_initial or found.optimum.standing.bandwidth is not None
        is_another = shared_variance(self.sample.covariance, found.basis, both) < _NEAR_PLANE
        if discounts_margins and is_another and of_pair.p_value > SIGNIFICANCE_LEVEL:
            return test, replace(pair, matches=False)
        return of_pair, pair

    def _stated(self, item: str, rank: int, found: Found) -> ReportedView:
        search, index, groups = self.searches[item], self.indexes[item], self.groups
        transforms, trace = self.preparation.transforms, found.optimum.trace
        basis, names = self.preparation.in_columns(found.basis), statement.term_names(transforms)
        searched = replace(self.sample, table=self.sample.table @ search.space)
        few = searched.at_most(index.search_rows, self._rng())
        judge = judging(index, found.optimum.standing.bandwidth)
        importance = self._importance(judge, basis)
        pair = self._pair(search, judge, rank, found.basis, importance)
        test, pair = self._test_as_stated(search, judge, found, pair)
        is_pair = (
            pair is not None and pair.matches and all(map(self.preparation.is_column, pair.axes))
        )
        if pair and is_pair and not index.needs_groups:
            importance = np.isin(transforms.columns, pair.axes).astype(np.float64)
        repeats = (
            self.origins is not None
            and not index.needs_groups
            and repeats_sources(judge, searched, found.optimum.plane, self.origins)
        )
        scores = {
            other.name: self._score(other, searched, found.optimum.plane)
            for other in self.indexes.values()
            if other is not index
        }
        return ReportedView(
            name=f"{item}-{rank}",
            title=f"{'Best view' if rank == 1 else f'View {rank}'} by {index.name}",
            index=index.name,
            rank=rank,
            value=found.optimum.value,
            p_value=test.p_value if test else None,
            p_is_bound=test is not None and test.is_bound,
            verdict=verdict(test, repeats),
            basis=dict(zip(transforms.columns, basis.tolist(), strict=True)),
            transforms=statement.describe_transforms(transforms, basis),
            prepared_basis=found.basis,
            formulas=[statement.formula(names, axis, self.columns.covariance) for axis in basis.T],
            drivers=drivers.named(transforms.columns, importance),
            best_pair=pair if judge is index else self._rescored(index, pair),
            is_pair=is_pair,
            scores={index.name: found.optimum.value} | scores,
            starts=trace.starts,
            agreeing=trace.agreeing,
            trace=trace.values.tolist(),
            space=search.space,
            path=trace.planes,
            path_values=[
                index.sign * few.merit(index, plane)
                for plane in interpolate(trace.planes, _STEPS_ALONG_A_PATH)
            ],
            test_rows=test.rows if test else 0,
            groups=groups.title if groups and index.needs_groups else None,
            slice_thickness=_thickness(index, searched, found.optimum.plane),
            repeats_sources=repeats,
        )

    def _importance(self, index: Index, basis: Floats) -> Floats:
        columns = self.columns.at_most(index.search_rows, self._rng())
        if not index.needs_groups:
            return drivers.index_losses(index, columns, basis)
        rows = min(self.dataset.sampling.effective_rows, kish_size(columns.weights))
        return drivers.group_losses(index, columns, basis, rows)

    def _pair(
        self, search: Search, index: Index, rank: int, view: Floats, importance: Floats
    ) -> AxisPair | None:
        if index.function is None:
            return None
        by_importance = self.preparation.axes_are_columns and not index.needs_groups
        pair, value, among_all, matches = rival_pair(
            index,
            self.sample.at_most(index.polish_rows, self._rng()),
            view,
            own=importance > 0 if by_importance else np.count_nonzero(view, axis=1) > 0,
            searched=np.count_nonzero(search.space, axis=1) > 0,
            is_first=rank == 1,
            whiten=search.whitened,
            rng=self._rng(),
        )
        return AxisPair([self.preparation.axes[at] for at in pair], value, among_all, matches)

    def _rescored(self, index: Index, pair: AxisPair | None) -> AxisPair | None:
        """A thin view's pair is chosen by contrast, but shown with the view's own index."""
        if pair is None:
            return None
        axes = [self.preparation.axes.index(name) for name in pair.axes]
        return replace(pair, value=index.score(self.sample.table[:, axes], self.sample.weights))

    def _score(self, index: Index, searched: Sample, plane: Floats) -> float:
        return index.sign * searched.at_most(index.polish_rows, self._rng()).merit(index, plane)

    def _same_plane(self, view: ReportedView, other: ReportedView) -> bool:
        bases = view.prepared_basis, other.prepared_basis
        comparable = view.groups == other.groups and view.index != other.index and not other.same_as
        return comparable and shared_variance(self.sample.covariance, *bases) >= SAME_PLANE

    def _is_testable(self, index: Index) -> bool:
        return not (index.needs_groups and self.groups and self.groups.derived)

    def _origins(self, rows: Ints) -> Ints | None:
        origins = self.dataset.origins
        return None if origins is None else origins.codes[rows]

    def _columns(self, rows: Ints) -> Floats:
        return self.preparation.transforms.apply(self.values[rows]) - self.preparation.centre

    def _rng(self) -> np.random.Generator:
        """A fresh stream for each use, so that one index's results do not depend on another's."""
        return np.random.default_rng([self.seed, 1])


def _thickness(index: Index, searched: Sample, plane: Floats) -> float | None:
    if index.of_table is None:
        return None
    from phystour.projection.indexes.section import slice_thickness

    return slice_thickness(searched.table, plane, searched.weights)
