"""The views found and the planes given → the planes that each tour visits."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phystour.clusters.result import Clusters, overdensity_figure
from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError, unknown_name
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.core.subsample import Subsample
from phystour.posterior.tension import Tensions
from phystour.prepare.preparation import Preparation
from phystour.projection.tours import paths
from phystour.projection.tours.edges import nearest_pairs
from phystour.projection.tours.geodesic import orthonormalise, without_spin
from phystour.projection.tours.slices import thickness_for_share
from phystour.projection.tours.tour import Tour, Tours
from phystour.projection.views import ReportedView, Views
from phystour.settings.tours import TourSettings


def plan_tours(
    dataset: Dataset,
    preparation: Preparation,
    sample: Subsample,
    sample_prepared: Floats,
    views: Views | None,
    planes: dict[str, Floats] | None,
    tension: Tensions | None,
    clusters: Clusters | None,
    settings: TourSettings,
    seed: int,
) -> WithTables[Tours]:
    shown = _Shown(preparation, sample_prepared, sample.weights)
    drawn = [view for view in views.views if view.is_drawn] if views else []
    notes: list[str] = []
    made = []
    if len(preparation.axes) >= 3:
        made = list(_tours(shown, settings, drawn, list((planes or {}).values()), seed, notes))
        if tension and "guided" in settings.kinds:
            made[:0] = _to_tensions(shown, dataset.values.iloc[sample.rows], tension)
        if clusters and "guided" in settings.kinds:
            made[:0] = _to_overdensities(shown, clusters)
    elif settings.kinds:
        notes.append("There are no tours: with fewer than three axes, there is nothing to turn.")
    if settings.edges == "nearest":
        edges = nearest_pairs(sample_prepared)
    else:
        edges = _given_edges(dataset, sample, settings.edges or [], notes)
    for note in notes:
        progress(note)
    return WithTables(Tours(made, notes), {"edges": pd.DataFrame(edges, columns=["from", "to"])})


@dataclass(frozen=True)
class _Shown:
    preparation: Preparation
    table: Floats
    weights: Floats


def _tours(
    shown: _Shown,
    settings: TourSettings,
    views: list[ReportedView],
    bases: list[Floats],
    seed: int,
    notes: list[str],
) -> Iterator[Tour]:
    preparation, rng = shown.preparation, np.random.default_rng(seed)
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
            axis = _radial_axis(shown, settings.axis, space, plane)
            title = f"Radial tour: {preparation.axes[axis]} out of {start} and back"
            yield Tour("radial", kind, title, space, paths.radial(plane, space[axis]))
        elif len(bases) > 1 or len(views) > 1:
            yield _planned(shown, bases, views)
        else:
            notes.append("There is no planned tour: it needs two 'planes', or two views found.")
    if settings.slice:
        thickness = thickness_for_share(shown.table, shown.weights, wandering, settings.slice)
        yield Tour("slice", "grand", "Slice tour", plain, wandering, thickness)


def _guided(view: ReportedView) -> Tour:
    title = f"Guided tour to {'the ' * (view.rank == 1)}{view.title[0].lower()}{view.title[1:]}"
    details = view.slice_thickness, view.index, view.path_values
    return Tour(f"guided-{view.name}", "guided", title, view.space, view.path, *details)


def _to_tensions(shown: _Shown, rows: pd.DataFrame, tensions: Tensions) -> Iterator[Tour]:
    """Each ends with the combination that carries the tension across, as near as a plane can."""
    space = moments.whitening(shown.table, shown.weights)
    for name, pair in tensions.shown.items():
        needed = {*pair.combination.terms, *pair.plane}
        if pair.is_consistent or space.shape[1] < 3 or len(pair.plane) < 2 or needed - {*rows}:
            continue
        with np.errstate(invalid="ignore", divide="ignore"):
            wanted = np.column_stack([pair.along(rows), pair.wrapped(rows, pair.plane[1:])])
        # A third run may be negative where the two that are compared have a power law.
        valid = np.isfinite(wanted).all(axis=1)
        both = np.column_stack([shown.table @ space, wanted])[valid]
        end = orthonormalise(moments.covariance(both, shown.weights[valid])[:-2, -2:])
        planes = np.array(without_spin([np.eye(len(end), 2), end]))
        title = f"Guided tour to the tension between {' and '.join(pair.runs)}"
        yield Tour(f"guided-{name}", "guided", title, space, planes)


def _to_overdensities(shown: _Shown, clusters: Clusters) -> Iterator[Tour]:
    """Each ends on the two columns in which it is most compact, as near as a plane can."""
    if not clusters.overdensities:
        return
    preparation, space = shown.preparation, moments.whitening(shown.table, shown.weights)
    if space.shape[1] < 3:
        return
    # Dividing by the rows' sizes keeps the columns' units out of the least squares.
    matrix = preparation.matrix @ space
    sizes = np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=np.finfo(float).tiny)
    inverse = np.linalg.pinv(matrix / sizes)
    for number, cluster in clusters.overdensities.items():
        pair = [preparation.transforms.columns.index(name) for name in cluster.columns[:2]]
        if np.linalg.matrix_rank(inverse[:, pair]) == 2:
            start, end = np.eye(len(inverse), 2), orthonormalise(inverse[:, pair])
            title = f"Guided tour to the overdensity (cluster {number})"
            planes = np.array(without_spin([start, end]))
            yield Tour(f"guided-{overdensity_figure(number)}", "guided", title, space, planes)


def _planned(shown: _Shown, bases: list[Floats], views: list[ReportedView]) -> Tour:
    matrix = shown.preparation.matrix
    if len(bases) > 1:
        # Dividing by the rows' sizes keeps the columns' units out of the least squares.
        sizes = np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=np.finfo(float).tiny)
        inverse, space = np.linalg.pinv(matrix / sizes), np.eye(matrix.shape[1])
        planes = [inverse @ (basis / sizes) for basis in bases]
    else:
        space = moments.whitening(shown.table, shown.weights)
        planes = [np.linalg.pinv(space) @ view.prepared_basis for view in views]
    return Tour("planned", "planned", "Planned tour", space, paths.planned(planes))


def _radial_axis(shown: _Shown, asked: str | None, space: Floats, plane: Floats) -> int:
    axes = shown.preparation.axes
    if asked is None:
        spread = moments.standard_deviation(shown.table, shown.weights)
        return int(np.argmax(spread * np.linalg.norm(space @ plane, axis=1)))
    if asked not in axes:
        raise unknown_name("axis of the radial tour", asked, axes)
    if not space[axes.index(asked)].any():
        raise InputError(f"The radial tour cannot turn '{asked}': the search set it aside.")
    return axes.index(asked)


def _given_edges(
    dataset: Dataset, sample: Subsample, edges: list[tuple[int, int]], notes: list[str]
) -> Ints:
    """As positions among the rows that are drawn."""
    asked = np.array(edges, np.int64).reshape(-1, 2)
    for row in asked[(asked < 1) | (asked > dataset.account.rows_read)][:1]:
        raise InputError(f"'tours.edges' names row {row}, which the table does not have.")
    shown = dataset.values.index[sample.rows]
    positions = shown.get_indexer(asked.ravel()).reshape(-1, 2)
    drawn = positions[(positions >= 0).all(axis=1)]
    if len(drawn) < len(asked):
        notes.append(f"{len(asked) - len(drawn):,} of the edges end on rows that are not drawn.")
    return drawn
