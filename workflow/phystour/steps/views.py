"""The searches → views that are tested, compared and stated in the user's columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phystour import moments
from phystour.arrays import Floats
from phystour.findings import statement
from phystour.findings.axis_pairs import best_pair, equivalent_pair, shared_variance
from phystour.findings.group_axes import separating_axes
from phystour.findings.sentences.views import verdict
from phystour.findings.significance.p_values import Significance, significance
from phystour.findings.views import AxisPair, ReportedView, Views
from phystour.indexes.index import Index
from phystour.indexes.registry import get_index
from phystour.pursuit.sample import Sample
from phystour.pursuit.stored import Search
from phystour.pursuit.view import Found
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import read_result, write_result
from phystour.subsample import subsample
from phystour.tour.geodesic import interpolate

_COMPARED_ROWS = 20_000
_STEPS_ALONG_A_PATH = 40
_SAME_PLANE = 0.95


def run(job: Job, items: list[str]) -> None:
    searches = {
        item: read_result(job.folder / "searches" / f"{item}.json", Search) for item in items
    }
    notes = list(dict.fromkeys(note for search in searches.values() for note in search.notes))
    set_aside = {name: why for one in searches.values() for name, why in one.set_aside.items()}
    searches = {item: search for item, search in searches.items() if search.found}
    views = list(_Reporter(Results(job), searches).views()) if searches else []
    for note in notes:
        progress(note)
    if (tested := sum(view.p_value is not None for view in views)) > 1:
        notes.append(f"Each p-value is multiplied by {tested}, the number of views tested.")
    write_result(job.folder / "views.json", Views(views, set_aside, notes))


class _Reporter:
    def __init__(self, results: Results, searches: dict[str, Search]) -> None:
        self.results, self.searches, self.preparation = results, searches, results.preparation
        self.indexes = {item: get_index(search.index) for item, search in searches.items()}
        self.values, weights = results.dataset.values.to_numpy(), results.dataset.weights
        codes = results.groups.codes if results.groups else None
        part = subsample(self.values, weights, _COMPARED_ROWS, self._rng(), groups=codes)
        rows = part.rows[part.weights > 0]
        columns = self._columns(rows)
        codes = None if codes is None else codes[rows]
        self.sample = Sample(
            columns @ self.preparation.matrix, part.weights[part.weights > 0], codes
        )
        self.covariance = moments.covariance(columns, self.sample.weights)

    def views(self) -> Iterator[ReportedView]:
        earlier: list[ReportedView] = []
        for item, search in self.searches.items():
            for rank, (found, test) in enumerate(zip(search.found, self._tests(item), strict=True)):
                view = self._stated(item, rank + 1, found, test)
                same = (other.name for other in earlier if self._same_plane(view, other))
                earlier.append(replace(view, same_as=next(same, None)))
                yield earlier[-1]

    def _tests(self, item: str) -> list[Significance] | list[None]:
        search, index, groups = self.searches[item], self.indexes[item], self.results.groups
        if not self._is_testable(index):
            return [None] * len(search.found)
        progress(f"Testing the {index.name} views on held-out rows.")
        testable = (name for name, one in self.indexes.items() if self._is_testable(one))
        return significance(
            self._columns(search.test_rows),
            self.preparation.in_columns(search.space),
            [found.tested for found in search.found],
            index,
            groups.codes[search.test_rows] if groups and index.needs_groups else None,
            sum(len(self.searches[name].found) for name in testable),
            self._rng(),
        )

    def _stated(
        self, item: str, rank: int, found: Found, test: Significance | None
    ) -> ReportedView:
        search, index, groups = self.searches[item], self.indexes[item], self.results.groups
        transforms, trace = self.preparation.transforms, found.optimum.trace
        basis, names = self.preparation.in_columns(found.basis), statement.term_names(transforms)
        p_value, is_bound, rows = (
            (test.p_value, test.is_bound, test.rows) if test else (None, False, 0)
        )
        searched = replace(self.sample, table=self.sample.table @ search.space)
        few = searched.at_most(index.search_rows, self._rng())
        pair, is_pair = self._pair(search, index, rank, found.basis)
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
            p_value=p_value,
            p_is_bound=is_bound,
            verdict=verdict(p_value, is_bound, rows, index.needs_groups),
            basis=dict(zip(transforms.columns, basis.tolist(), strict=True)),
            transforms=statement.describe_transforms(transforms, basis),
            prepared_basis=found.basis,
            formulas=[statement.formula(names, axis, self.covariance) for axis in basis.T],
            drivers=self._drivers(index, found.basis),
            best_pair=pair,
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
            test_rows=rows,
            groups=groups.title if groups and index.needs_groups else None,
            slice_thickness=_thickness(index, searched, found.optimum.plane),
        )

    def _drivers(self, index: Index, view: Floats) -> dict[str, float]:
        sample, preparation = self.sample, self.preparation
        if index.needs_groups and sample.groups is not None:
            view = view @ separating_axes(sample.table @ view, sample.weights, sample.groups)
        basis = preparation.in_columns(view)
        return statement.drivers(preparation.transforms.columns, basis, self.covariance)

    def _pair(
        self, search: Search, index: Index, rank: int, view: Floats
    ) -> tuple[AxisPair | None, bool]:
        if index.function is None:
            return None, False
        sample = self.sample.at_most(index.polish_rows, self._rng())
        twin = equivalent_pair(index, sample, view, search.whitened)
        among_all = rank == 1
        axes = np.flatnonzero((search.space if among_all else view).any(axis=1))
        pair, value = best_pair(index, sample, axes, view, search.whitened, self._rng())
        names = [self.preparation.axes[at] for at in pair]
        # A small part of a third axis can be what a later view passes the test by.
        is_pair = twin is not None and (among_all or np.array_equal(twin, pair))
        return AxisPair(names, value, among_all), is_pair and self.preparation.axes_are_columns

    def _score(self, index: Index, searched: Sample, plane: Floats) -> float:
        return index.sign * searched.at_most(index.polish_rows, self._rng()).merit(index, plane)

    def _same_plane(self, view: ReportedView, other: ReportedView) -> bool:
        bases = view.prepared_basis, other.prepared_basis
        comparable = view.groups == other.groups and view.index != other.index and not other.same_as
        return comparable and shared_variance(self.sample.covariance, *bases) >= _SAME_PLANE

    def _is_testable(self, index: Index) -> bool:
        groups = self.results.groups
        return not (index.needs_groups and groups and groups.derived)

    def _columns(self, rows: np.ndarray) -> Floats:
        return self.preparation.transforms.apply(self.values[rows]) - self.preparation.centre

    def _rng(self) -> np.random.Generator:
        """A fresh stream for each use, so that one index's results do not depend on another's."""
        return np.random.default_rng([self.results.job.seed, 1])


def _thickness(index: Index, searched: Sample, plane: Floats) -> float | None:
    if index.of_table is None:
        return None
    from phystour.indexes.section import slice_thickness

    return slice_thickness(searched.table, plane, searched.weights)
