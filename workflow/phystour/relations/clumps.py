"""Rows divided at gaps, so that a relation can be judged within the pieces."""

from statistics import median

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.ties import level_codes, levels_of, pile_ups, ties_of_levels

NO_CLUMP = -1
_TAIL = 0.02
_MAX_STEPS, _ROWS_PER_STEP = 96, 5
# A step between quantiles is a gap when it is this many times the usual step on both sides. At
# the very ends, where steps grow anyway, it takes more.
_GAP, _GAP_AT_AN_END, _END_STEPS = 4.0, 6.0, 2


def clumps_along(column: Floats, shares: Floats, size: float) -> Ints:
    """Each row's clump. Rows in a tail, a gap or a pile-up are in none."""
    values, counts = levels_of(column)
    spread_out = np.ones(len(column), dtype=bool)
    if (piled := pile_ups(counts)).any() and not piled.all() and not ties_of_levels(values, counts):
        spread_out = ~piled[level_codes(column, values)]
        shares, size = shares * spread_out, size * float(shares @ spread_out)
    edges, gaps = _edges_and_gaps(column, shares, size)
    clumps = edges[gaps + 1].searchsorted(column, side="right")
    bulk = (column >= edges[0]) & (column <= np.append(edges[gaps], edges[-1])[clumps])
    return np.where(bulk & spread_out, clumps, NO_CLUMP)


def clumps_in_space(points: Floats, shares: Floats, size: float) -> Ints:
    """Each row's clump, for clumps that overlap in every column. Each piece is split again along
    a column or one of its own principal directions (after Boley, 1998), until none has a gap."""
    clumps, waiting = np.zeros(len(points), dtype=np.int64), [np.arange(len(points))]
    while waiting:
        rows = waiting.pop()
        piece, weights = points[rows], shares[rows]
        principal = np.linalg.eigh(moments.covariance(piece, weights))[1][:, :-3:-1]
        for along in (*(piece @ principal).T, *piece.T):
            edges, gaps = _edges_and_gaps(along, weights, size * weights.sum())
            # Or a long tail would be peeled off bit by bit.
            gaps = gaps[(gaps >= _END_STEPS) & (gaps < len(edges) - 1 - _END_STEPS)]
            if len(gaps):
                parts = ((edges[gaps] + edges[gaps + 1]) / 2).searchsorted(along)
                waiting += [rows[parts == part] for part in np.unique(parts)]
                break
        else:
            clumps[rows] = clumps.max() + 1
    return clumps - 1


def _edges_and_gaps(column: Floats, shares: Floats, size: float) -> tuple[Floats, Ints]:
    """Quantiles without the tails, and which of the steps between them are gaps."""
    levels = np.linspace(_TAIL, 1 - _TAIL, 1 + int(np.clip(size / _ROWS_PER_STEP, 2, _MAX_STEPS)))
    edges = np.unique(moments.quantiles(column, shares, levels))
    steps = np.diff(edges).tolist()

    def is_gap(at: int) -> bool:
        usual = [median(side) for side in (steps[:at], steps[at + 1 :]) if side]
        factor = _GAP if _END_STEPS <= at < len(steps) - _END_STEPS else _GAP_AT_AN_END
        return bool(usual) and steps[at] > factor * max(usual)

    wide = np.flatnonzero(np.diff(edges) > _GAP * min(steps, default=0)).tolist()
    return edges, np.array(list(filter(is_gap, wide)), dtype=np.int64)
