"""One search for every index."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError
from phystour.core.threads import parallel
from phystour.projection.indexes import contrast
from phystour.projection.indexes.index import Index
from phystour.projection.search.candidate import Candidate, Columns
from phystour.projection.search.coordinates import Space
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.dependence import DependenceSearch
from phystour.projection.search.derivative_free import derivative_free_search
from phystour.projection.search.gradient import gradient_search, initial_search
from phystour.projection.search.polish import freed
from phystour.projection.search.population import AGREEMENT, Context, within
from phystour.projection.search.sample import Sample
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Optimum
from phystour.projection.tours.geodesic import orthonormalise

_MAX_ROWS = 20_000
_INITIAL_EFFORT_FOR_OTHERS = 0.5


def rows_to_search(index: Index) -> int:
    if index.is_initial:
        return contrast.MAX_ROWS
    return index.polish_rows if index.solve else _MAX_ROWS


def search(
    whole: Sample,
    index: Index,
    views: int = 1,
    seed: int = 0,
    threads: int = 1,
    effort: float = 1.0,
    hints: Sequence[Floats] = (),
    to_columns: Floats | None = None,
    effective_rows: float = np.inf,
) -> list[Optimum]:
    """The best distinct views of `whole.table @ to_columns`, best first.

    The table holds centred, standardised columns. Each view is sought among the directions that
    those before it leave, so there are at most half as many as there are independent directions,
    and at least one. `effort` multiplies the number of starts, and `hints` are first planes.

    For `entropy`, the sample's groups are its sources, and convincing views come first. A large
    table is searched and scored on a subsample.
    """
    index.check_groups(whole.groups)
    to_columns = np.eye(whole.table.shape[1]) if to_columns is None else to_columns
    if (dimensions := to_columns.shape[1]) < 2:
        raise InputError("A view needs at least two columns.")
    rng = np.random.default_rng(seed)
    columns = Columns(whole.at_most(rows_to_search(index), rng), to_columns, index.is_initial)
    # Only the search for thin views needs more rows than this.
    sample = columns.searched.at_most(_MAX_ROWS if index.is_initial else rows_to_search(index), rng)
    few = sample.at_most(index.search_rows, rng)
    # A guided tour sets out from the first two axes, if the view is better than they are.
    axes = np.eye(dimensions, 2)
    found: list[Candidate] = []
    with parallel(threads if index.thread_safe else 1) as mapper:
        context = Context(np.reshape(hints, (len(hints), dimensions, 2)), effort, rng, mapper)
        next_view = (
            DependenceSearch(columns, index, effective_rows, context).next_view
            if index.is_initial
            else partial(_next_view, index, sample, few, context)
        )
        while len(found) < views:
            earlier = Earlier([one.plane for one in found], to_columns)
            if not (remainders := earlier.remainders(sample)):
                break
            found.append(next_view(earlier, remainders))
    if not found:
        plane = orthonormalise(np.hstack([sample.directions(), axes]))[:, :2]
        return [traced(index, few, plane[None], few.merit(index, plane))]
    optima = []
    for one in found:
        path = np.concatenate([axes[None], one.path])
        if index.rotation_invariant and index.solve is None:
            path[-1] = _upright(path[-1])
        agreeing = max(1, int(within(AGREEMENT, one.ends, one.plane).sum()))
        optimum = traced(index, few, path, few.merit(index, path[-1]), len(one.ends), agreeing)
        optima.append(replace(optimum, standing=one.standing))
    return sorted(optima, key=lambda one: one.rank(index.sign))


def _next_view(
    index: Index,
    sample: Sample,
    few: Sample,
    context: Context,
    earlier: Earlier,
    remainders: list[Floats],
) -> Candidate:
    context = replace(context, effort=context.effort / len(remainders))
    explored = [_explore(index, sample, few, left, context) for left in remainders]
    best = max(explored, key=lambda one: few.merit(index, one.plane))
    return (
        best.then(*freed(index, few, best.plane, earlier, context.rng)) if earlier.planes else best
    )


def _explore(
    index: Index, sample: Sample, few: Sample, directions: Floats, context: Context
) -> Candidate:
    if index.solve is not None:
        path = sample.solved(index, directions)[None]
        return Candidate(path, path)
    brief = replace(context, effort=_INITIAL_EFFORT_FOR_OTHERS * context.effort)
    explore = gradient_search if index.gradients else derivative_free_search
    initial = initial_search(sample, directions, brief)
    survey = explore(index, Space.of(index, few, directions), initial, context)
    paths = [survey.space.planes(start.path) for start in survey.best]
    merits = list(context.mapper(lambda path: few.merit(index, path[-1]), paths))
    return Candidate(paths[np.argmax(merits)], survey.space.planes(survey.ends))


def _upright(plane: Floats) -> Floats:
    """The same plane, turned so that each axis is as near as can be to one of the table's.

    This is the quartimax rotation, which for two axes has a closed form.
    """
    loadings = plane[:, 0] + 1j * plane[:, 1]
    turned = loadings * np.exp(-0.25j * np.angle(np.sum(loadings**4)))
    plane = np.column_stack([turned.real, turned.imag])
    main = np.abs(plane).argmax(axis=0)
    return (plane * np.sign(plane[main, [0, 1]]))[:, np.argsort(main, kind="stable")]
