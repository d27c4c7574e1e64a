"""Which rows are embedded and drawn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, rows_by_code
from phystour.core.dataset import Dataset
from phystour.core.progress import progress
from phystour.core.sampling import NEGLIGIBLE_SHARE, negligible
from phystour.core.storage import WithTables
from phystour.core.subsample import Subsample, subsample
from phystour.prepare.preparation import Preparation
from phystour.settings.prepare import SampleSettings


@dataclass(frozen=True)
class Notes:
    notes: list[str]


def choose_rows(
    dataset: Dataset, preparation: Preparation, settings: SampleSettings, seed: int, threads: int
) -> WithTables[Notes]:
    prepared = preparation.apply(dataset.values.to_numpy(), threads)
    shown, notes = shown_rows(dataset, prepared, settings, np.random.default_rng(seed))
    rows = dataset.values.index[shown.rows]
    table = pd.DataFrame({"position": shown.rows, "row": rows, "weight": shown.weights})
    for note in notes:
        progress(note)
    return WithTables(Notes(notes), {"sample": table})


def shown_rows(
    dataset: Dataset, scores: Floats, settings: SampleSettings, rng: np.random.Generator
) -> tuple[Subsample, list[str]]:
    """The rows, and a note on any that are left out. `scores` decide which rows are extreme."""
    weights = dataset.weights.copy()
    codes = dataset.groups.codes if dataset.groups and settings.method != "uniform" else None
    # A light group, such as signal beside background, is judged by its own weights.
    members = dataset.groups.codes if dataset.groups else np.zeros(len(weights), np.int64)
    for rows in rows_by_code(members):
        weights[rows[negligible(weights[rows])]] = 0
    drawn = subsample(scores, weights, settings.rows, rng, settings.method, codes)
    sample = Subsample(drawn.rows[drawn.weights > 0], drawn.weights[drawn.weights > 0])
    shown, total = len(sample.rows), len(weights)
    if shown == total:
        return sample, []
    if shown == np.count_nonzero(weights):
        why = f"the others together hold under {NEGLIGIBLE_SHARE:.2%} of the weight"
    else:
        why = f"a {settings.method.replace('_', '-')} subsample that respects the weights"
    return sample, [f"Plots, tours and embeddings show {shown:,} of {total:,} rows: {why}."]
