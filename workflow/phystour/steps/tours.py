"""The views found and the planes given → the planes that each tour visits."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.errors import InputError, unknown_name
from phystour.findings.views import ReportedView, Views
from phystour.settings.tours import TourSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table
from phystour.tour import paths
from phystour.tour.edges import nearest_pairs
from phystour.tour.slices import thickness_for_share
from phystour.tour.tour import Tour, Tours


def run(job: Job, tours: TourSettings) -> None:
    results = Results(job)
    stored = results.optional("views", Views)
    views = [view for view in stored.views if view.is_drawn] if stored else []
    bases = results.optional("planes", dict[str, Floats]) or {}
    notes: list[str] = []
    made = []
    if len(results.preparation.axes) >= 3:
        made = list(_tours(results, tours, views, list(bases.values()), notes))
    elif tours.kinds:
        notes.append("There are no tours: with fewer than three axes, there is nothing to turn.")
    edges = _edges(results, tours, notes)
    write_table(job.folder / "edges.parquet", pd.DataFrame(edges, columns=["from", "to"]))
    write_result(job.folder / "tours.json", Tours(made, notes))
    for note in notes:
        progress(note)


def _tours(
    results: Results,
    settings: TourSettings,
    views: list[ReportedView],
    bases: list[Floats],
    notes: list[str],
) -> Iterator[Tour]:
    preparation, rng = results.preparation, np.random.default_rng(results.job.seed)
    plain = np.eye(len(preparation.axes))
    wandering = paths.grand(len(plain), settings.stops, rng)
    turnable = [view for view in views if view.space.shape[1] > 2]
    space, plane = (turnable[0].space, turnable[0].path[-1]) if turnable else (plain, plain[:, :2])
    start = f"the {turnable[0].title.lower()}" if turnable else "the first two axes"
    for kind in dict.fromkeys(settings.kinds):
        if kind == "grand":
            yield Tour("grand", kind, "Grand tour", plain, wandering)
        elif kind == "guided":
            yield from map(_guided, (view for view in views if view.rank == 1 or not view.same_as))
        elif kind == "little":
            yield Tour(
                "little", kind, "Little tour", plain, paths.little(len(plain), settings.stops)
            )
        elif kind == "local":
            planes = paths.local(plane, settings.stops, rng)
            yield Tour("local", kind, f"Local tour around {start}", space, planes)
        elif kind == "radial":
            axis = _radial_axis(results, settings.axis, space, plane)
            title = f"Radial tour: {preparation.axes[axis]} out of {start} and back"
            yield Tour("radial", kind, title, space, paths.radial(plane, space[axis]))
        elif len(bases) > 1 or len(views) > 1:
            yield _planned(results, bases, views)
        else:
            notes.append("There is no planned tour: it needs two 'planes', or two views found.")
    if settings.slice:
        table, weights = results.sample_prepared, results.sample.weights
        thickness = thickness_for_share(table, weights, wandering, settings.slice)
        yield Tour("slice", "grand", "Slice tour", plain, wandering, thickness)


def _guided(view: ReportedView) -> Tour:
    title = f"Guided tour to {'the ' * (view.rank == 1)}{view.title[0].lower()}{view.title[1:]}"
    details = view.slice_thickness, view.index, view.path_values
    return Tour(f"guided-{view.name}", "guided", title, view.space, view.path, *details)


def _planned(results: Results, bases: list[Floats], views: list[ReportedView]) -> Tour:
    matrix = results.preparation.matrix
    if len(bases) > 1:
        # Dividing by the rows' sizes keeps the columns' units out of the least squares.
        sizes = np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=np.finfo(float).tiny)
        inverse, space = np.linalg.pinv(matrix / sizes), np.eye(matrix.shape[1])
        planes = [inverse @ (basis / sizes) for basis in bases]
    else:
        space = moments.whitening(results.sample_prepared, results.sample.weights)
        planes = [np.linalg.pinv(space) @ view.prepared_basis for view in views]
    return Tour("planned", "planned", "Planned tour", space, paths.planned(planes))


def _radial_axis(results: Results, asked: str | None, space: Floats, plane: Floats) -> int:
    axes = results.preparation.axes
    if asked is None:
        spread = moments.standard_deviation(results.sample_prepared, results.sample.weights)
        return int(np.argmax(spread * np.linalg.norm(space @ plane, axis=1)))
    if asked not in axes:
        raise unknown_name("axis of the radial tour", asked, axes)
    if not space[axes.index(asked)].any():
        raise InputError(f"The radial tour cannot turn '{asked}': the search set it aside.")
    return axes.index(asked)


def _edges(results: Results, settings: TourSettings, notes: list[str]) -> Ints:
    """As positions among the rows that are drawn."""
    if settings.edges == "nearest":
        return nearest_pairs(results.sample_prepared)
    asked = np.array(settings.edges or [], np.int64).reshape(-1, 2)
    for row in asked[(asked < 1) | (asked > results.dataset.account.rows_read)][:1]:
        raise InputError(f"'tours.edges' names row {row}, which the table does not have.")
    shown = results.dataset.values.index[results.sample.rows]
    positions = shown.get_indexer(asked.ravel()).reshape(-1, 2)
    drawn = positions[(positions >= 0).all(axis=1)]
    if len(drawn) < len(asked):
        notes.append(f"{len(asked) - len(drawn):,} of the edges end on rows that are not drawn.")
    return drawn
