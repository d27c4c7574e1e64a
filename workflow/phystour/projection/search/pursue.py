"""Search on most of the rows, so that the rest can test the result; then polish on all."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import Sampling
from phystour.projection.indexes.index import Index
from phystour.projection.search.polish import finish, is_pruned, polish, prune
from phystour.projection.search.sample import Sample
from phystour.projection.search.search import search
from phystour.projection.search.space import SearchSpace
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Found
from phystour.projection.significance.held_out import hold_out


@dataclass(frozen=True)
class Pursuit:
    found: list[Found]
    test_rows: Ints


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
) -> Pursuit:
    """The best views of a centred table, best first. With no test rows, all are searched."""
    rng, weights = np.random.default_rng(seed), sampling.weights
    search_weights, test_rows = weights, np.empty(0, np.int64)
    if max_test_rows:
        axes = np.abs(space.matrix).sum(axis=1) > 0
        held_out = hold_out(
            table if axes.all() else table[:, axes], sampling, groups, max_test_rows, rng
        )
        search_weights, test_rows = held_out.search_weights, held_out.test_rows
    whole = Sample(table @ space.matrix, weights, groups)
    part = Sample(whole.table, search_weights, groups).take(np.flatnonzero(search_weights))
    to_standard = space.spread[:, None] * space.matrix
    how = views, seed, threads, effort, space.hints
    optima = search(part.table, index, part.weights, part.groups, *how, to_columns=to_standard)
    # The test is of the columns that a plane uses, so those that it can spare are left out first.
    part = part.at_most(index.search_rows, np.random.default_rng(seed))
    few = whole.at_most(index.search_rows, rng)
    found: list[Found] = []
    for optimum in optima:
        earlier = [one.optimum.plane for one in found]
        polished = polish(
            whole.table, index, weights, groups, optimum.plane, earlier, seed, to_standard
        )
        plane = prune(whole.table, index, weights, groups, polished.plane, to_standard, seed)
        plane = finish(whole, index, plane, to_standard, rng)
        value = index.at(whole.table, plane, weights, groups)
        path = np.concatenate([optimum.trace.planes, polished.trace.planes, plane[None]])
        final = traced(index, few, path, value, optimum.trace.starts, optimum.trace.agreeing)
        basis = space.matrix @ final.plane * ~is_pruned(to_standard @ final.plane)[:, None]
        tested = prune(part.table, index, part.weights, part.groups, optimum.plane, to_standard)
        found.append(Found(basis + 0.0, final, tested))
    return Pursuit(sorted(found, key=lambda one: -index.sign * one.optimum.value), test_rows)
