"""How many independent rows a set of chains is worth."""

from collections.abc import Sequence

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints, rows_by_code
from phystour.core.series import runs_one_way, unit_ranks

MIN_MIXED_ROWS = 20
"""A chain that is worth fewer rows than this has hardly come back to where it was."""


_MAX_SERIES, _MAX_CELLS = 50_000, 5_000_000
# In standard deviations, the central 90% spans 3.3 of a normal and 2 of a log-normal.
_MIN_WIDTH_OF_BULK = 2


def autocorrelation_sizes(
    values: Floats, weights: Floats, chains: Ints, apart: bool = False
) -> Floats:
    """Per column, how many independent rows would give as precise a mean.

    Autocovariances are summed over Geyer's (1992) initial monotone sequence. They are taken
    about the pooled mean, so chains that disagree count for little, unless the chains are `apart`:
    groups that need not agree.
    """
    normalised, members = moments.normalised_weights(weights), rows_by_code(chains)
    longest = max(members, key=len)
    batch = -(-len(longest) // _MAX_SERIES)

    def size_of(column: Floats) -> float:
        if apart:
            totals = moments.totals(chains, normalised).clip(min=1e-300)
            column = column - (moments.totals(chains, normalised * column) / totals)[chains]
        standard = moments.standardise(column, weights) * normalised
        series = [np.add.reduceat(standard[rows], range(0, len(rows), batch)) for rows in members]
        variance_of_mean = _variance_of_sum(series)
        return 1 / variance_of_mean if variance_of_mean > 0 else np.inf

    sizes = np.full(values.shape[1], 1 / (normalised @ normalised))
    for number, column in enumerate(values.T):
        if runs_one_way(column[longest[-_MAX_SERIES:]]):
            continue
        sizes[number] = min(sizes[number], size_of(column))
        # A few far values would hide the autocorrelation of all the others.
        thinned = column[:: len(column) // _MAX_SERIES + 1]
        low, high = np.quantile(thinned, [0.05, 0.95])
        if 0 < high - low < _MIN_WIDTH_OF_BULK * thinned.std():
            sizes[number] = min(sizes[number], size_of(column.clip(low, high)))
    return sizes


def have_mixed(columns: Sequence[Floats], chains: Sequence[Ints]) -> bool:
    """Whether the typical chain, judged by its second half, fluctuates about a level of its own."""
    halves = [chain[len(chain) // 2 :] for chain in chains]
    rows, codes = np.concatenate(halves), np.repeat(range(len(halves)), list(map(len, halves)))
    ranks = unit_ranks(one[rows] for one in columns[:: len(columns) * len(rows) // _MAX_CELLS + 1])
    sizes = autocorrelation_sizes(ranks.T, np.ones(len(rows)), codes, apart=True)
    return bool(2 * sizes.min() >= MIN_MIXED_ROWS * len(chains))


def _variance_of_sum(series: list[Floats]) -> float:
    lags = 2 * -(-max(map(len, series)) // 2)
    padded = 1 << (2 * lags - 1).bit_length()
    power = sum(np.abs(np.fft.rfft(one, padded)) ** 2 for one in series)
    products = np.fft.irfft(power, padded)[:lags]
    pairs = np.minimum.accumulate(products[0::2] + products[1::2])
    return float(2 * pairs[pairs > 0].sum() - products[0])
