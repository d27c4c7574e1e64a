"""Recognises a Markov chain in a bare array, as reading does in a file."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from phystour.arrays import Floats
from phystour.names import WeightKind
from phystour.read.repeats import SHARE_IN_A_CHAIN, count_walkers, first_of_repeats
from phystour.read.wandering import FEWEST_MIXED_ROWS, count_wanderers, diffuses
from phystour.sampling import Sampling, describe_sampling


def sampling_of(
    values: Floats, weights: ArrayLike | None, kind: WeightKind | None, chains: ArrayLike | None
) -> Sampling:
    """What the caller declares, or else what the order of the rows gives away."""
    if chains is not None or kind not in (None, "chain"):
        return describe_sampling(values, weights, kind, chains)
    rows = np.arange(len(values))
    columns = [pd.Series(column, copy=False) for column in values.reshape(len(values), -1).T]
    if (walkers := count_walkers(columns, rows)) > 1 or (walkers := count_wanderers(columns, rows)):
        return describe_sampling(values, weights, chains=rows % walkers)
    if (firsts := first_of_repeats(columns, None, certain=False)) is not None:
        moves, stays = np.unique(firsts, return_counts=True)
        # A sampler writes its row again when it rejects a step, and now and then accepts at once.
        if stays.min() == 1 and np.mean(stays > 1) > SHARE_IN_A_CHAIN:
            chain = describe_sampling(values, weights, "chain")
            # Copies of rows that are listed by population look like a chain that never mixes.
            if chain.effective_rows >= FEWEST_MIXED_ROWS or diffuses(columns, moves):
                return chain
    return describe_sampling(values, weights, kind)
