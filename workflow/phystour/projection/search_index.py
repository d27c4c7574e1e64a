"""The prepared table → its best views under one index."""

from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset, Groups
from phystour.core.progress import progress
from phystour.core.subsample import subsample
from phystour.core.wording import listed
from phystour.prepare.preparation import Preparation
from phystour.projection.indexes.index import Index
from phystour.projection.search.pursue import find_views
from phystour.projection.search.search import rows_to_search
from phystour.projection.search.space import SearchSpace, search_space
from phystour.projection.search.stored import Search
from phystour.projection.search.view import Found
from phystour.projection.significance.p_values import rows_to_hold_out

_MAX_CELLS = 40_000_000
_DECADES = 100


def search_index(
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups | None,
    index: Index,
    set_aside: dict[str, str],
    views: int,
    effort: float,
    seed: int,
    threads: int,
) -> Search:
    groups = groups if index.needs_groups else None
    if groups and np.ptp(groups.codes[dataset.weights > 0]) == 0:
        return Search(index.name, [f"'{index.name}' was skipped: there is only one group."])

    values, rng = dataset.values.to_numpy(), np.random.default_rng(seed)
    codes, most = groups.codes if groups else None, _MAX_CELLS // len(preparation.axes)
    part = subsample(values, dataset.weights, most, rng, groups=codes)
    table = preparation.apply(values if len(part.rows) == len(values) else values[part.rows])
    sampling = part.sampling(dataset.sampling)
    whiten = index.whitens or not preparation.explicit_scale
    set_aside = (set_aside if whiten else {}) | _axes_of_observables(dataset, preparation)
    kept = np.array([axis not in set_aside for axis in preparation.axes])
    space = search_space(table, sampling, kept, rng, whiten=whiten, for_groups=index.needs_groups)
    if space.matrix.shape[1] < 2:
        why = "a view needs two columns that vary independently"
        return Search(index.name, [f"No view was sought: {why}."], set_aside=set_aside)

    progress(f"Searching {space.matrix.shape[1]} dimensions with {index.name}.")
    testable = not (groups and groups.derived)
    found, test_rows = find_views(
        table,
        space,
        index,
        sampling,
        groups.codes[part.rows] if groups else None,
        views=views,
        max_test_rows=rows_to_hold_out(index, values.shape[1]) if testable else 0,
        seed=seed,
        threads=threads,
        effort=effort,
        sources=dataset.origins.codes[part.rows] if dataset.origins else None,
    )
    notes = [*space.notes, *_logarithms_wanted(found, space, preparation, values)]
    if (
        len(values) > (explored := rows_to_search(index) if index.is_initial else index.search_rows)
        and index.solve is None
    ):
        polished = len(part.rows) if index.gradients else min(index.polish_rows, len(part.rows))
        how_many = "all" if polished == len(values) else f"up to {polished:,}"
        notes.append(
            f"'{index.name}' explored subsamples of up to {explored:,} rows, and polished its "
            f"views on {how_many} rows."
        )
    if len(part.rows) < len(values) and index.function is not None:
        for at, one in enumerate(found):
            xy = preparation.project(values, preparation.in_columns(one.basis))
            value = index.score(xy, dataset.weights, codes)
            found[at] = replace(one, optimum=replace(one.optimum, value=value))
    return Search(index.name, notes, found, space.matrix, whiten, set_aside, part.rows[test_rows])


def _logarithms_wanted(
    found: list[Found], space: SearchSpace, preparation: Preparation, values: Floats
) -> list[str]:
    """A view is linear in the columns, so structure in their logarithms has none."""
    transforms = preparation.transforms
    hidden = sorted({at for one in found for at in one.optimum.standing.in_ranks})
    loadings = preparation.in_columns(space.to_standard[:, hidden])
    own = np.flatnonzero(loadings[:, np.count_nonzero(loadings, axis=0) == 1].any(axis=1))
    names = [
        transforms.columns[at]
        for at in own
        if values[:, at].max() > _DECADES * values[:, at].min() > 0
        and transforms.columns[at] not in transforms.logged
    ]
    advice = "Name them in 'columns.log' to see it."
    return [f"The ranks of {listed(names)} have structure that their range hides. {advice}"] * bool(
        names
    )


def _axes_of_observables(dataset: Dataset, preparation: Preparation) -> dict[str, str]:
    """χ² is made from them, so they would tell good points from bad ones by construction."""
    is_observable = np.isin(preparation.transforms.columns, dataset.having_role("observable"))
    if dataset.kind != "scan" or not is_observable.any():
        return {}
    why = "it is an observable" if preparation.axes_are_columns else "it holds observables"
    holds = np.count_nonzero(preparation.matrix[is_observable], axis=0)
    return {axis: why for axis, is_held in zip(preparation.axes, holds, strict=True) if is_held}
