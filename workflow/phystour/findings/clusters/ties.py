"""Rounded values and copied rows, which look like clumps and are none."""

import numpy as np

from phystour.arrays import Floats
from phystour.sampling import identical_rows, kish_size

_CONTINUOUS = 0.9


def spread_ties(values: Floats, rng: np.random.Generator) -> Floats:
    """Each tied value is spread halfway to its neighbours, so that the levels of a count or a
    flag are not taken for clusters. A rounding step would leave gaps between uneven levels."""
    spread = values.copy()
    draws: dict[bytes, Floats] = {}
    for column in spread.T:
        levels, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(levels) < len(column):
            gaps, tied = np.pad(np.diff(levels), 1, "edge"), counts[codes] > 1
            # Columns such as n and n² move together, or they would form separate blocks.
            draw = draws.setdefault(codes.tobytes(), rng.random(len(column)))
            column += tied * (draw * (gaps[codes] + gaps[codes + 1]) - gaps[codes]) / 2
    return spread


def distinct_size(values: Floats, weights: Floats) -> float:
    """The most that the rows are worth as evidence for a clump.

    Rows that agree in several continuous columns are copies, as after resampling with
    replacement, and count once. Rows that meet on a grid are observations of their own.
    """
    codes = identical_rows(values)
    levels = np.array([len(np.unique(column)) for column in values.T])
    if (levels >= _CONTINUOUS * (codes.max() + 1)).sum() < 2:
        return np.inf
    return kish_size(np.bincount(codes, weights).astype(np.float64))
