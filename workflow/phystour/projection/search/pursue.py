"""Search on most of the rows, so that the rest can test the result; then polish on all."""

from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import Sampling, kish_size
from phystour.core.threads import parallel
from phystour.projection.indexes.contrast import judging
from phystour.projection.indexes.index import Index
from phystour.projection.search.candidate import Columns
from phystour.projection.search.polish import finish, polish, polish_nearby
from phystour.projection.search.pruning import is_pruned, prune
from phystour.projection.search.sample import Sample
from phystour.projection.search.search import rows_to_search, search
from phystour.projection.search.space import SearchSpace
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Found, Optimum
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
    sources: Ints | None = None,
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
    part = Sample(table, search_weights, sources if index.is_initial else groups)
    part = part.at_most(rows_to_search(index), rng)
    columns = Columns(
        replace(part, table=part.table @ space.to_standard), space.loadings, index.is_initial
    )
    rows = sampling.effective_rows * search_weights.sum() / weights.sum()
    optima = search(
        columns.values, index, views, seed, threads, effort, space.hints, space.loadings, rows
    )
    few = whole.at_most(index.search_rows, rng)

    def pruned(sample: Sample, optimum: Optimum, plane: Floats, rows: float) -> Floats:
        judge = judging(index, optimum.standing.bandwidth)
        rows = min(rows, kish_size(sample.weights), judge.rows_to_polish(sample.table))
        return prune(
            sample, judge, plane, space.loadings, seed, rows if judge.is_initial else np.inf
        )

    def tested(optimum: Optimum) -> Floats:
        """The test is of the columns that a plane uses, so those that it can spare go first."""
        most = judging(index, optimum.standing.bandwidth).search_rows
        sample = columns.searched.at_most(most, np.random.default_rng(seed))
        return pruned(sample, optimum, optimum.plane, rows)

    def polished(rank: int) -> Optimum:
        optimum, stream = optima[rank], np.random.default_rng([seed, rank])
        start, standing = optimum.plane, optimum.standing
        judge, earlier = judging(index, standing.bandwidth), [one.plane for one in optima[:rank]]
        if standing.keeps_columns or standing.bandwidth:
            path = polish_nearby(whole, judge, start, columns.own_directions(start), stream)
        else:
            path = polish(whole, index, start, earlier, stream, space.loadings, standing.stays_near)
        plane = pruned(whole, optimum, path[-1], sampling.effective_rows)
        plane = finish(whole, judge, plane, columns.own_directions(plane), stream)
        path, trace = np.concatenate([optimum.trace.planes, path, plane[None]]), optimum.trace
        final = traced(index, few, path, whole.merit(index, plane), trace.starts, trace.agreeing)
        return replace(final, standing=standing)

    # Each view's last steps copy every row, so a large table's views take turns.
    at_once = index.thread_safe and len(weights) <= index.rows_to_polish(whole.table)
    with parallel(threads if at_once else 1) as mapper:
        both = zip(mapper(polished, range(len(optima))), mapper(tested, optima), strict=True)
        found = [Found(_basis(space, final.plane), final, plane) for final, plane in both]
    return sorted(found, key=lambda one: one.optimum.rank(index.sign)), test_rows


def _basis(space: SearchSpace, plane: Floats) -> Floats:
    basis = space.matrix @ plane
    return basis * ~is_pruned(space.spread[:, None] * basis)[:, None] + 0.0
