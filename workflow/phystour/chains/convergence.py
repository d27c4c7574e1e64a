"""Burn-in, R-hat and stray chains. A chain is the positions of its rows, in the order drawn."""

import math
from collections.abc import Sequence

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

AGREEMENT = 1.1
"""The largest R-hat of chains that agree."""
MAX_BURN_IN = 0.5
MIN_STEPS = 20

_MIN_STEPS_TO_STRAY = 50
_THINNED_ROWS = 1000
# A stray moves less than this share as often as the typical chain, or has its median in this tail.
_STUCK_RATE = 0.05
_TAIL = 0.005


def r_hat(column: Floats, weights: Floats, chains: Sequence[Ints]) -> float:
    """Split R-hat (Gelman et al., Bayesian Data Analysis, 2013, §11.4), with weights.

    NaN when the chains are too short or never move.
    """
    means, variances, sizes = [], [], []
    origin = next(iter(column[np.isfinite(column)][:1]), 0.0)
    for rows in (half for chain in chains for half in np.array_split(chain, 2)):
        rows = rows[np.isfinite(column[rows]) & (weights[rows] > 0)]
        if len(rows) > 1:
            values = column[rows] - origin
            means.append(np.average(values, weights=weights[rows]))
            variances.append(np.average((values - means[-1]) ** 2, weights=weights[rows]))
            sizes.append(len(rows))
    if len(means) < 2 or not any(variances):
        return math.nan
    within = np.mean(np.array(variances) * sizes / (np.array(sizes) - 1))
    return float(np.sqrt((np.mean(variances) + np.var(means, ddof=1)) / within))


def choose_burn_in(columns: Sequence[Floats], chains: Sequence[Ints], margin: float = 0) -> float:
    """Twice the share of rows that the slowest chain needs to cross its own later median in
    every column. Zero if the chains start as they go on: spread out, and within `margin`
    interquartile ranges of their later range.
    """
    starts = np.array([chain[0] for chain in chains])
    later = np.concatenate([_later(chain) for chain in chains])
    if not any(_start_is_unusual(column[starts], column[later], margin) for column in columns):
        return 0.0
    slowest = 0.0
    for column in columns:
        for chain in chains:
            later = column[_later(chain)]
            if np.isfinite(later).any():
                median = np.median(later[np.isfinite(later)])
                side = np.sign(column[chain[: len(chain) // 2 + 1]] - median)
                side[np.isnan(side)] = 2
                crossed = np.flatnonzero(((side != side[0]) & (side != 2)) | (side == 0))
                slowest = max(slowest, crossed[0] / len(chain) if crossed.size else MAX_BURN_IN)
    return min(MAX_BURN_IN, math.ceil(200 * slowest) / 100)


def find_strays(columns: Sequence[Floats], weights: Floats, chains: Sequence[Ints]) -> list[int]:
    """The few chains whose second half is stuck, or lies where the others' do not."""
    if len(chains) < 3 or np.median([len(chain) for chain in chains]) < _MIN_STEPS_TO_STRAY:
        return []
    tables = [np.column_stack([column[_later(chain)] for column in columns]) for chain in chains]
    usable = np.all([np.isfinite(table).any(axis=0) for table in tables], axis=0)
    if not usable.any():
        return []
    levels = [0, _TAIL, 0.5, 1 - _TAIL, 1]
    least, low, median, high, most = np.stack(
        [np.nanquantile(_finite(table[:, usable]), levels, axis=0) for table in tables], axis=1
    )
    rates = np.array([_move_rate(columns, weights, chain) for chain in chains])
    stuck = rates < _STUCK_RATE * np.median(rates)
    outside = ((median < np.median(low, axis=0)) | (median > np.median(high, axis=0))).any(axis=1)
    rest = ~(stuck | outside)
    if rest.all() or not rest.any():
        return []
    later = [chain[len(chain) // 2 :] for chain, kept in zip(chains, rest, strict=True) if kept]
    if any(r_hat(column, weights, later) > AGREEMENT for column in columns):
        # Slow chains all differ a little; dropping the outermost would narrow the posterior.
        lowest, highest = least[rest].min(axis=0), most[rest].max(axis=0)
        margin = (highest - lowest) / 2
        outside &= ((least > highest + margin) | (most < lowest - margin)).any(axis=1)
    strays: Bools = stuck | outside
    return np.flatnonzero(strays).tolist() if 3 * strays.sum() <= len(chains) else []


def _later(chain: Ints) -> Ints:
    half = chain[len(chain) // 2 :]
    return half[:: max(1, len(half) // _THINNED_ROWS)]


def _finite(table: Floats) -> Floats:
    return np.where(np.isfinite(table), table, np.nan)


def _start_is_unusual(starts: Floats, later: Floats, margin: float) -> bool:
    later = later[np.isfinite(later)]
    if not later.size:
        return False
    low, high = np.quantile(later, [0.25, 0.75])
    huddled = len(starts) >= 4 and np.ptp(starts) < 0.1 * (high - low)
    beyond = max(later.min() - starts.min(), starts.max() - later.max())
    return bool(huddled or beyond > margin * (high - low))


def _move_rate(columns: Sequence[Floats], weights: Floats, chain: Ints) -> float:
    half = chain[len(chain) // 2 :]
    moved = np.zeros(len(half) - 1, dtype=bool)
    for column in columns:
        moved |= np.abs(np.diff(column[half])) > 0
    return float(moved.sum() / max(weights[half].sum(), np.finfo(float).tiny))
