"""Whether a description is more than chance, a few extreme rows, or a line through clumps or
through the sources."""

import math
from statistics import median

import numpy as np

from phystour import moments
from phystour.arrays import Bools, Floats, Ints
from phystour.findings.relations.candidate import Candidate
from phystour.findings.relations.spline import fit_spline
from phystour.findings.relations.table import Table
from phystour.ties import level_codes, levels_of, pile_ups, ties_of_levels

_FALSE_ALARM = 1e-3
_TAIL, _LEAST_BULK_R2 = 0.02, 0.25
# Within the sources, a relation keeps this share of its R², and a curve cuts the scatter of one
# line for each source by this factor.
_MIN_SHARE_WITHIN_SOURCES, _MIN_GAIN_OVER_LINES = 0.8, 1.1
# A step between quantiles is a gap when it is this many times the usual step on both sides.
_GAP, _MOST_STEPS, _ROWS_PER_STEP = 6.0, 96, 5


def believable(table: Table, candidate: Candidate) -> bool:
    if not _beyond_chance(table, candidate, candidate.unexplained):
        return False
    x, y = table.standard(candidate)
    combination = x @ candidate.coefficients
    residual = y - combination
    if candidate.form == "curve":
        fit = fit_spline(x, y, table.shares, candidate.coefficients, candidate.intervals)
        residual = fit.residual
    if table.origins is not None:
        scatter = math.sqrt(table.shares @ residual**2)
        spread, about_lines = _within_sources(y, combination, table.shares, table.origins)
        if scatter**2 >= (1 - _MIN_SHARE_WITHIN_SOURCES * candidate.r2) * spread**2:
            return False
        if candidate.form == "curve" and _MIN_GAIN_OVER_LINES * scatter > about_lines:
            return False
    in_bulk = max(
        candidate.unexplained,
        *(_unexplained_in_bulk(table, candidate, y, residual, one) for one in (y, combination)),
    )
    holds = 1 - in_bulk**2 >= min(_LEAST_BULK_R2, candidate.r2 / 2)
    return holds and _beyond_chance(table, candidate, in_bulk)


def _beyond_chance(table: Table, candidate: Candidate, unexplained: float) -> bool:
    """Bonferroni's correction, for all the formulas of as many terms."""
    columns, terms = len(table.names), len(candidate.columns)
    tried = 3 * columns * math.comb(columns - 1, terms)
    # An exact law holds row by row, however slowly a chain moves.
    size = table.distinct_rows if candidate.exact else table.size
    freedom = size - 1 - terms - (candidate.intervals + 2 if candidate.form == "curve" else 0)
    if unexplained >= 1 or freedom <= 0:
        return False
    # The tail of the F distribution falls as (1 − R²) ^ (freedom / 2).
    evidence = -freedom * math.log(unexplained)
    target = table.values[:, candidate.target]
    counts = np.unique(target, return_counts=True)[1]
    if len(counts) < len(target):
        # Tied values can line up by chance, once in their number of arrangements.
        ties = sum(math.lgamma(count + 1) for count in counts[counts > 1].tolist())
        evidence = min(evidence, math.lgamma(len(target) + 1) - ties)
    return evidence >= math.log(tried) - math.log(_FALSE_ALARM)


def _within_sources(y: Floats, x: Floats, shares: Floats, origins: Ints) -> tuple[float, float]:
    """The scatter of y about each source's mean, and about each source's own line in x."""
    about_means = about_lines = 0.0
    for source in np.unique(origins):
        own = origins == source
        (xx, xy), (_, yy) = moments.covariance(np.column_stack([x[own], y[own]]), shares[own])
        about_means += shares[own].sum() * yy
        about_lines += shares[own].sum() * (max(yy - xy**2 / xx, 0) if xx else yy)
    return math.sqrt(about_means), math.sqrt(about_lines)


def _unexplained_in_bulk(
    table: Table, candidate: Candidate, y: Floats, residual: Floats, along: Floats
) -> float:
    """Without the tails, and within the clumps of `along`. Any line through two clusters has a
    high R²."""
    bulk, clumps = _clumps(along, table.shares, table.size)
    if len(np.unique(table.values[bulk, candidate.target])) <= clumps.max() + 1:
        # With no spread to explain, only an exact law has anything to show.
        return candidate.unexplained if candidate.exact else 1.0
    shares = table.shares[bulk]
    centres = np.bincount(clumps, shares * y[bulk]) / np.bincount(clumps, shares)
    variance = shares @ (y[bulk] - centres[clumps]) ** 2
    return math.sqrt(shares @ residual[bulk] ** 2 / variance) if variance else 1.0


def _clumps(column: Floats, shares: Floats, size: float) -> tuple[Bools, Ints]:
    """The rows that lie in no tail, no gap and no pile-up, and the clump of each."""
    values, counts = levels_of(column)
    spread_out = np.ones(len(column), dtype=bool)
    if (piled := pile_ups(counts)).any() and not piled.all() and not ties_of_levels(values, counts):
        spread_out = ~piled[level_codes(column, values)]
        shares, size = shares * spread_out, size * (shares @ spread_out)
    levels = np.linspace(_TAIL, 1 - _TAIL, 1 + int(np.clip(size / _ROWS_PER_STEP, 2, _MOST_STEPS)))
    edges = np.unique(moments.quantiles(column, shares, levels))
    steps = np.diff(edges).tolist()

    def is_gap(at: int) -> bool:
        usual = [median(side) for side in (steps[:at], steps[at + 1 :]) if side]
        return bool(usual) and steps[at] > _GAP * max(usual)

    wide = np.flatnonzero(np.diff(edges) > _GAP * min(steps, default=0))
    gaps = np.array([at for at in wide.tolist() if is_gap(at)], dtype=np.int64)
    clumps = edges[gaps + 1].searchsorted(column, side="right")
    bulk = (column >= edges[0]) & (column <= np.append(edges[gaps], edges[-1])[clumps])
    bulk &= spread_out
    return bulk, clumps[bulk]
