"""The prepared table → its best views under one index."""

from dataclasses import replace

import numpy as np

from phystour.errors import InputError
from phystour.findings.relations.relation import Relations
from phystour.findings.significance.p_values import most_test_rows
from phystour.indexes.index import Index
from phystour.indexes.registry import get_index
from phystour.pursuit.pursue import find_views
from phystour.pursuit.space import search_space
from phystour.pursuit.stored import Search
from phystour.settings.pursue import SearchSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result
from phystour.subsample import subsample

_MOST_CELLS = 40_000_000


def run(job: Job, index: str, item: str, search: SearchSettings, optional: bool) -> None:
    results = Results(job)
    if optional and results.groups is None:
        outcome = Search(index, [])
    else:
        outcome = _search(results, get_index(index), search)
    write_result(job.folder / "searches" / f"{item}.json", outcome)


def _search(results: Results, index: Index, settings: SearchSettings) -> Search:
    job, dataset, preparation = results.job, results.dataset, results.preparation
    groups = results.groups if index.needs_groups else None
    if index.needs_groups and groups is None:
        if "clusters" not in job.stages:
            raise InputError(f"The index '{index.name}' compares groups; name them with 'group'.")
        return Search(
            index.name, [f"'{index.name}' was skipped: there are no clusters to compare."]
        )
    if groups and np.ptp(groups.codes[dataset.weights > 0]) == 0:
        return Search(index.name, [f"'{index.name}' was skipped: there is only one group."])

    values, rng = dataset.values.to_numpy(), np.random.default_rng(job.seed)
    codes, most = groups.codes if groups else None, _MOST_CELLS // len(preparation.axes)
    part = subsample(values, dataset.weights, most, rng, groups=codes)
    table = preparation.apply(values if len(part.rows) == len(values) else values[part.rows])
    whiten = index.whitens or not preparation.explicit_scale
    set_aside = _set_aside(results) if whiten else {}
    kept = np.array([axis not in set_aside for axis in preparation.axes])
    space = search_space(table, part.weights, kept, whiten=whiten)
    if space.matrix.shape[1] < 2:
        why = "a view needs two columns that vary independently"
        return Search(index.name, [f"No view was sought: {why}."], set_aside=set_aside)

    progress(f"Searching {space.matrix.shape[1]} dimensions with {index.name}.")
    testable = not (groups and groups.derived)
    pursuit = find_views(
        table,
        space,
        index,
        part.sampling(dataset.sampling),
        groups.codes[part.rows] if groups else None,
        views=1 if groups else settings.views,
        most_test_rows=most_test_rows(index, values.shape[1]) if testable else 0,
        seed=job.seed,
        threads=job.threads,
        effort=settings.effort,
    )
    found, notes = pursuit.found, space.notes
    if len(values) > (explored := index.search_rows) and index.solve is None:
        polished = len(part.rows) if index.slopes else min(index.polish_rows, len(part.rows))
        how_many = "all" if polished == len(values) else f"up to {polished:,}"
        notes = [
            *notes,
            f"'{index.name}' explored subsamples of up to {explored:,} rows, and polished its "
            f"views on {how_many} rows.",
        ]
    if len(part.rows) < len(values) and index.function is not None:
        for at, one in enumerate(found):
            xy = preparation.project(values, preparation.in_columns(one.basis))
            value = index.score(xy, dataset.weights, codes)
            found[at] = replace(one, optimum=replace(one.optimum, value=value))
    test_rows = part.rows[pursuit.test_rows]
    return Search(index.name, notes, found, space.matrix, whiten, set_aside, test_rows)


def _set_aside(results: Results) -> dict[str, str]:
    """Relations hold between the columns as read; components, whitening and unit rows mix them."""
    preparation, relations = results.preparation, results.optional("relations", Relations)
    if relations is None or not preparation.axes_are_columns:
        return {}
    return relations.set_aside if len(preparation.axes) - len(relations.set_aside) >= 2 else {}
