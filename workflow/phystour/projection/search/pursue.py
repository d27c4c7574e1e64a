"""Search on most of the rows, so that the rest can test the result; then polish on all."""

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import Sampling
from phystour.projection.indexes.index import Index
from phystour.projection.search.polish import finish, polish
from phystour.projection.search.pruning import is_pruned, prune
from phystour.projection.search.sample import Sample
from phystour.projection.search.search import search
from phystour.projection.search.space import SearchSpace
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Found
from phystour.projection.significance.held_out import hold_out


def find_views(
    table: Floats,
    space: SearchSpace,
    index: Index,
    sampling: Sampling,
    groups: Ints | None,
    *,
    views: int,
    max_test_rows: int,
    seed: int,
    threads: int = 1,
    effort: float = 1.0,
) -> tuple[list[Found], Ints]:
    """The best views of a centred table, best first, and the rows held out to test them."""
    rng, weights = np.random.default_rng(seed), sampling.weights
    search_weights, test_rows = weights, np.empty(0, np.int64)
    if max_test_rows:
        axes = np.abs(space.matrix).sum(axis=1) > 0
        searched = table if axes.all() else table[:, axes]
        held_out = hold_out(searched, sampling, groups, max_test_rows, rng)
        search_weights, test_rows = held_out.search_weights, held_out.test_rows
    whole = Sample(table @ space.matrix, weights, groups)
    part = Sample(whole.table, search_weights, groups).take(np.flatnonzero(search_weights))
    to_standard = space.spread[:, None] * space.matrix
    optima = search(part, index, views, seed, threads, effort, space.hints, to_standard)
    # The test is of the columns that a plane uses, so those that it can spare are left out first.
    part = part.at_most(index.search_rows, np.random.default_rng(seed))
    few = whole.at_most(index.search_rows, rng)
    found: list[Found] = []
    for optimum in optima:
        earlier = [one.optimum.plane for one in found]
        polished = polish(whole, index, optimum.plane, earlier, seed, to_standard)
        plane = prune(whole, index, polished.plane, to_standard, seed)
        plane = finish(whole, index, plane, to_standard, rng)
        merit = whole.merit(index, plane)
        path = np.concatenate([optimum.trace.planes, polished.trace.planes, plane[None]])
        final = traced(index, few, path, merit, optimum.trace.starts, optimum.trace.agreeing)
        basis = space.matrix @ final.plane * ~is_pruned(to_standard @ final.plane)[:, None]
        tested = prune(part, index, optimum.plane, to_standard)
        found.append(Found(basis + 0.0, final, tested))
    return sorted(found, key=lambda one: -index.sign * one.optimum.value), test_rows
