"""Dataset → the relations between its columns."""

from dataclasses import replace

import numpy as np

from phystour.core.dataset import Dataset
from phystour.core.periods import Cut
from phystour.core.progress import progress
from phystour.core.wording import counted
from phystour.relations.relation import Relations
from phystour.relations.survey import survey
from phystour.relations.table import make_table
from phystour.settings.relations import RelationsSettings


def relate_columns(
    dataset: Dataset, cuts: dict[str, Cut], settings: RelationsSettings, seed: int
) -> Relations:
    progress(f"Looking for relations between {counted(len(dataset.columns), 'column')}")
    values = dataset.values.to_numpy()
    table = make_table(dataset.columns, values, dataset.sampling, cuts, seed, dataset.origins)
    derived, nuisance = (
        np.isin(dataset.columns, dataset.having_role(role)) for role in ("derived", "nuisance")
    )
    table = replace(table, has_runs=bool(dataset.runs))
    ask = [one for one in settings.ask if not one.is_for_a_law(dataset.kind == "catalogue")]
    settings = settings.model_copy(update={"ask": ask})
    found = survey(table, settings, derived, nuisance, dataset.kind)
    if len(table.values) < (rows := int((dataset.weights > 0).sum())):
        note = (
            f"Relations were fitted to {len(table.values):,} of the {rows:,} rows, drawn by weight."
        )
        found = replace(found, notes=[note, *found.notes])
    return found
