"""Recognises a Markov chain in a bare array, as reading does in a file."""

import numpy as np
from numpy.typing import ArrayLike

from phystour.arrays import Floats
from phystour.names import WeightKind
from phystour.sampling import Sampling, describe_sampling, identical_rows

_REPEATS_OF_A_CHAIN = 0.05
_ROWS_LOOKED_AT = 20_000


def sampling_of(
    values: Floats, weights: ArrayLike | None, kind: WeightKind | None, chains: ArrayLike | None
) -> Sampling:
    """A sampler writes its row again whenever it rejects a step, and that gives it away."""
    head = values[:_ROWS_LOOKED_AT]
    repeats = 1 - (identical_rows(head).max() + 1) / len(head)
    if kind in (None, "chain") and chains is None and repeats > _REPEATS_OF_A_CHAIN:
        import pandas as pd

        from phystour.read.repeats import count_walkers, sampler_repeats

        rows = np.arange(len(values))
        if (walkers := count_walkers(list(map(pd.Series, head.T)), rows)) > 1:
            chains = rows % walkers
        elif sampler_repeats(values).mean() > _REPEATS_OF_A_CHAIN:
            kind = "chain"
    return describe_sampling(values, weights, kind, chains)
