"""One search for every index."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError
from phystour.projection.indexes.index import Index
from phystour.projection.search.coordinates import Space
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.derivative_free import derivative_free_search
from phystour.projection.search.gradient import gradient_search, initial_search, look_closer
from phystour.projection.search.polish import freed
from phystour.projection.search.population import Context, parallel, within
from phystour.projection.search.sample import Sample
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Optimum
from phystour.projection.tours.geodesic import orthonormalise

_MAX_ROWS = 20_000
# Most starts are left after a few steps, so those that end this near a view count as agreeing.
_AGREEMENT = np.radians(25)
_INITIAL_EFFORT_FOR_OTHERS = 0.5
_WORTH_A_SECOND_LOOK = 1.5


def search(
    whole: Sample,
    index: Index,
    views: int = 1,
    seed: int = 0,
    threads: int = 1,
    effort: float = 1.0,
    hints: Sequence[Floats] = (),
    to_columns: Floats | None = None,
) -> list[Optimum]:
    """The best distinct views of a centred table, best first.

    Each view is sought among the directions that those before it leave, so there are at most half
    as many as the table has independent columns, and at least one. `effort` multiplies the number
    of starts, and `hints` are planes to start from. If the table is a mixture of the user's
    columns, `to_columns @ plane` holds a plane's loadings on those, standardised.

    A large table is searched and scored on a subsample.
    """
    index.check_groups(whole.groups)
    columns = whole.table.shape[1]
    if columns < 2:
        raise InputError("A view needs at least two columns.")
    rng = np.random.default_rng(seed)
    max_rows = index.polish_rows if index.solve else _MAX_ROWS
    sample = whole.at_most(max_rows, rng)
    few = sample.at_most(index.search_rows, rng)
    hinted = np.reshape(hints, (len(hints), columns, 2))
    # A guided tour sets out from the first two axes, if the view is better than they are.
    axes = np.eye(columns, 2)
    found: list[Optimum] = []
    with parallel(threads if index.thread_safe else 1) as mapper:
        while len(found) < views:
            earlier = Earlier([optimum.plane for optimum in found], to_columns)
            if not (remainders := earlier.remainders(sample)):
                break
            context = Context(hinted, effort / len(remainders), rng, mapper)
            explored = [_explore(index, sample, few, left, context) for left in remainders]
            path, ends = max(explored, key=lambda one: few.merit(index, one[0][-1]))
            agreeing = max(1, int(within(_AGREEMENT, ends, path[-1]).sum()))
            if found:
                path = np.concatenate([path, freed(index, few, path[-1], earlier, rng)])
            if index.rotation_invariant and index.solve is None:
                path[-1] = _upright(path[-1])
            path = np.concatenate([axes[None], path])
            found.append(traced(index, few, path, few.merit(index, path[-1]), len(ends), agreeing))
    if not found:
        plane = orthonormalise(np.hstack([sample.directions(), axes]))[:, :2]
        return [traced(index, few, plane[None], few.merit(index, plane))]
    return sorted(found, key=lambda optimum: -index.sign * optimum.value)


def _explore(
    index: Index, sample: Sample, few: Sample, directions: Floats, context: Context
) -> tuple[Floats, Floats]:
    """The winning start's path, and the plane at which each start was left."""
    if index.solve is not None:
        path = sample.solved(index, directions)[None]
        return path, path
    share = 1.0 if index.is_initial else _INITIAL_EFFORT_FOR_OTHERS
    survey = initial_search(sample, directions, replace(context, effort=share * context.effort))
    space = Space.of(index, few, directions)
    if not index.is_initial:
        explore = gradient_search if index.gradients else derivative_free_search
        survey = explore(index, space, survey, context)
    elif space.rows > _WORTH_A_SECOND_LOOK * survey.space.rows:
        survey = look_closer(space, survey, context)
    paths = [survey.space.planes(start.path) for start in survey.best]
    merits = list(context.mapper(lambda path: few.merit(index, path[-1]), paths))
    return paths[np.argmax(merits)], survey.space.planes(survey.ends)


def _upright(plane: Floats) -> Floats:
    """The same plane, turned so that each axis is as near as can be to one of the table's.

    This is the quartimax rotation, which for two axes has a closed form.
    """
    loadings = plane[:, 0] + 1j * plane[:, 1]
    turned = loadings * np.exp(-0.25j * np.angle(np.sum(loadings**4)))
    plane = np.column_stack([turned.real, turned.imag])
    main = np.abs(plane).argmax(axis=0)
    return (plane * np.sign(plane[main, [0, 1]]))[:, np.argsort(main, kind="stable")]
