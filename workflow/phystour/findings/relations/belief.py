"""Whether a description is more than chance, a few extreme rows, or a line through clumps."""

import math

import numpy as np

from phystour import moments
from phystour.arrays import Bools, Floats, Ints
from phystour.findings.relations.candidate import Candidate
from phystour.findings.relations.spline import fit_spline
from phystour.findings.relations.table import Table

_FALSE_ALARM = 1e-3
_TAIL, _LEAST_BULK_R2 = 0.02, 0.25
# A step between the target's quantiles is a gap when it is this many times the usual step.
_GAP, _MOST_STEPS, _ROWS_PER_STEP = 8.0, 96, 5


def believable(table: Table, candidate: Candidate) -> bool:
    return _beyond_chance(table, candidate) and _holds_in_bulk(table, candidate)


def _beyond_chance(table: Table, candidate: Candidate) -> bool:
    """Bonferroni's correction, for all the formulas of as many terms."""
    columns, terms = len(table.names), len(candidate.columns)
    tried = 3 * columns * math.comb(columns - 1, terms)
    # An exact law holds row by row, however slowly a chain moves.
    size = len(table.values) if candidate.exact else table.size
    freedom = size - 1 - terms - (candidate.intervals + 2 if candidate.form == "curve" else 0)
    if candidate.unexplained >= 1 or freedom <= 0:
        return False
    # The tail of the F distribution falls as (1 − R²) ^ (freedom / 2).
    evidence = -freedom * math.log(candidate.unexplained)
    target = table.values[:, candidate.target]
    counts = np.unique(target, return_counts=True)[1]
    if len(counts) < len(target):
        # Tied values can line up by chance, once in their number of arrangements.
        ties = sum(math.lgamma(count + 1) for count in counts[counts > 1].tolist())
        evidence = min(evidence, math.lgamma(len(target) + 1) - ties)
    return evidence >= math.log(tried) - math.log(_FALSE_ALARM)


def _holds_in_bulk(table: Table, candidate: Candidate) -> bool:
    """Without the target's tails, and within its clumps. Any line through two clusters, or
    through the data and a placeholder such as −999, has a high R²."""
    x, y = table.standard(candidate)
    if candidate.form == "curve":
        fit = fit_spline(x, y, table.shares, candidate.coefficients, candidate.intervals)
        residual = fit.residual
    else:
        residual = y - x @ candidate.coefficients
    bulk, clumps = _clumps(y, table.shares, table.size)
    if len(np.unique(table.values[bulk, candidate.target])) <= clumps.max() + 1:
        return candidate.exact
    y, residual, shares = y[bulk], residual[bulk], table.shares[bulk]
    centres = np.bincount(clumps, shares * y) / np.bincount(clumps, shares)
    variance = shares @ (y - centres[clumps]) ** 2
    least_r2 = min(_LEAST_BULK_R2, candidate.r2 / 2)
    return bool(shares @ residual**2 < (1 - least_r2) * variance)


def _clumps(y: Floats, shares: Floats, size: float) -> tuple[Bools, Ints]:
    """The rows that lie in no tail and no gap, and the clump of each."""
    count = int(np.clip(size / _ROWS_PER_STEP, 2, _MOST_STEPS))
    edges = np.unique(moments.quantiles(y, shares, np.linspace(_TAIL, 1 - _TAIL, count + 1)))
    steps = np.diff(edges)
    gaps = np.flatnonzero(steps > _GAP * np.median(steps)) if len(steps) else np.empty(0, int)
    clumps = edges[gaps + 1].searchsorted(y, side="right")
    bulk = (y >= edges[0]) & (y <= np.append(edges[gaps], edges[-1])[clumps])
    return bulk, clumps[bulk]
