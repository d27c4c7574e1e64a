"""The stages that search for views and test them. They load the kernels only if there is work."""

from typing import Any

from phystour.core.dataset import Dataset, Groups
from phystour.core.errors import InputError
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.prepare.preparation import Preparation
from phystour.projection.search.stored import Search
from phystour.projection.views import Views
from phystour.relations.relation import Relations
from phystour.settings.pursue import SearchSettings


def search_views(
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups | None,
    relations: Relations | None,
    clusters: dict[str, Any] | None,
    index: str,
    optional: bool,
    settings: SearchSettings,
    seed: int,
    threads: int,
) -> Search:
    """An `optional` index is skipped without a word if there are no groups."""
    if optional and groups is None:
        return Search(index, [])
    from phystour.projection.indexes.registry import get_index
    from phystour.projection.search_index import search_index

    chosen = get_index(index)
    if dataset.kind == "scan" and not (chosen.needs_groups and dataset.groups):
        why = "the density of a scan's points means nothing, so its views only compare a 'group'"
        return Search(chosen.name, [f"'{index}' was skipped: {why}."])
    if chosen.needs_groups and groups is None:
        if clusters is None:
            raise InputError(f"The index '{index}' compares groups; name them with 'group'.")
        return Search(chosen.name, [f"'{index}' was skipped: there are no clusters to compare."])
    views = 1 if chosen.needs_groups else settings.views
    # A scan's parameters are chosen freely, so none of them follows from a relation.
    set_aside = {} if dataset.kind == "scan" else _set_aside(preparation, relations)
    effort = settings.effort
    return search_index(
        dataset, preparation, groups, chosen, set_aside, views, effort, seed, threads
    )


def _set_aside(preparation: Preparation, relations: Relations | None) -> dict[str, str]:
    """Relations hold between the columns as read; components, whitening and unit rows mix them."""
    if relations is None or not preparation.axes_are_columns:
        return {}
    return relations.set_aside if len(preparation.axes) - len(relations.set_aside) >= 2 else {}


def state_views(
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups | None,
    searches: dict[str, Search],
    seed: int,
    threads: int,
) -> WithTables[Views]:
    from phystour.projection.shapes.stage import with_shapes

    views = tested_views(dataset, preparation, groups, searches, seed, threads)
    return with_shapes(views, dataset, preparation, groups, searches, seed)


def tested_views(
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups | None,
    searches: dict[str, Search],
    seed: int,
    threads: int,
) -> Views:
    from phystour.projection.indexes.registry import get_index
    from phystour.projection.reporter import Reporter

    notes = list(dict.fromkeys(note for search in searches.values() for note in search.notes))
    set_aside = {name: why for one in searches.values() for name, why in one.set_aside.items()}
    for note in notes:
        progress(note)
    if not (searches := {item: search for item, search in searches.items() if search.found}):
        return Views([], set_aside, notes)
    indexes = {item: get_index(search.index) for item, search in searches.items()}
    reporter = Reporter(dataset, preparation, groups, searches, indexes, seed, threads)
    views = list(reporter.views())
    if (tested := sum(view.p_value is not None for view in views)) > 1:
        notes.append(f"Each p-value is multiplied by {tested}, the number of views tested.")
    return Views(views, set_aside, notes, reporter.has_only_heavy_tails(views))
