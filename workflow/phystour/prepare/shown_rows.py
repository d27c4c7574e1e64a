"""Which rows are embedded and drawn."""

import numpy as np

from phystour.arrays import Floats
from phystour.dataset import Dataset
from phystour.sampling import NEGLIGIBLE_SHARE, negligible
from phystour.settings.prepare import SampleSettings
from phystour.subsample import Subsample, subsample


def shown_rows(
    dataset: Dataset, scores: Floats, settings: SampleSettings, rng: np.random.Generator
) -> tuple[Subsample, list[str]]:
    """The rows, and a note on any that are left out. `scores` decide which rows are extreme."""
    weights = dataset.weights.copy()
    codes = dataset.groups.codes if dataset.groups and settings.method != "uniform" else None
    # A light group, such as signal beside background, is judged by its own weights.
    members = dataset.groups.codes if dataset.groups else np.zeros(len(weights), np.int64)
    order = np.argsort(members, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(members[order])) + 1):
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
