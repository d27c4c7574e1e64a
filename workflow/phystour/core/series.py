"""Columns as series in the order of their rows. A table is columns × rows here."""

from collections.abc import Iterable

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.ties import level_codes, levels_of

_MIN_MOVES, _MIN_NET_SHARE = 32, 0.9


def unit_ranks(columns: Iterable[Floats]) -> Floats:
    """Mid-ranks with mean 0 and variance 1. Gaps and constant columns are 0."""
    table = []
    for column in columns:
        finite, ranks = np.isfinite(column), np.zeros(len(column))
        levels, counts = levels_of(column[finite])
        if len(levels) > 1:
            middles = np.cumsum(counts) - (counts + counts.sum()) / 2
            ranks[finite] = middles[level_codes(column[finite], levels)]
        table.append(ranks / (ranks.std() or 1))
    return np.array(table)


def runs_one_way(column: Floats) -> bool:
    """Whether the column is sorted, at least within groups, as a clock is and no chain's draws."""
    steps = np.diff(column)
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(up + down >= _MIN_MOVES and abs(up - down) > _MIN_NET_SHARE * (up + down))


def autocorrelations(table: Floats, lags: int) -> Floats:
    """Of centred columns, at the lags 0 … `lags`."""
    padded = 1 << (table.shape[1] + lags).bit_length()
    products = np.fft.irfft(np.abs(np.fft.rfft(table, padded)) ** 2, padded)[:, : lags + 1]
    return products / np.where(products[:, :1] > 0, products[:, :1], 1)


def neighbour_correlations(table: Floats) -> Floats:
    """Of centred columns."""
    squares = np.square(table).sum(axis=1)
    return (table[:, 1:] * table[:, :-1]).sum(axis=1) / np.where(squares > 0, squares, 1)
