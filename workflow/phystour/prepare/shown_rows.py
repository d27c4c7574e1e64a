"""Which rows are embedded and drawn."""

import numpy as np

from phystour import moments
from phystour.arrays import Floats
from phystour.dataset import Dataset
from phystour.settings.prepare import SampleSettings
from phystour.subsample import Subsample, subsample

# Early nested samples fill the whole prior and weigh nothing; drawn, they would set every axis.
_NEGLIGIBLE_SHARE = 1e-4
_NEGLIGIBLE_BESIDE_MEAN = 0.01


def shown_rows(
    dataset: Dataset, scores: Floats, settings: SampleSettings, rng: np.random.Generator
) -> tuple[Subsample, list[str]]:
    """The rows, and a note on any that are left out. `scores` decide which rows are extreme."""
    weights = np.where(_negligible(dataset.weights), 0.0, dataset.weights)
    codes = dataset.groups.codes if dataset.groups else None
    drawn = subsample(scores, weights, settings.rows, rng, settings.method, codes)
    sample = Subsample(drawn.rows[drawn.weights > 0], drawn.weights[drawn.weights > 0])
    shown, total = len(sample.rows), len(weights)
    if shown == total:
        return sample, []
    if shown == np.count_nonzero(weights):
        why = f"the others together hold under {_NEGLIGIBLE_SHARE:.2%} of the weight"
    else:
        why = f"a {settings.method.replace('_', '-')} subsample that respects the weights"
    return sample, [f"Plots, tours and embeddings show {shown:,} of {total:,} rows: {why}."]


def _negligible(weights: Floats) -> np.ndarray:
    share = moments.shares(weights)
    light = np.sort(share[share < _NEGLIGIBLE_BESIDE_MEAN / len(share)])
    count = np.searchsorted(np.cumsum(light), _NEGLIGIBLE_SHARE)
    return share < (light[count] if count < len(light) else _NEGLIGIBLE_BESIDE_MEAN / len(share))
