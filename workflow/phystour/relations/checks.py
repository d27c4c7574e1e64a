"""Whether a description is more than chance, a few extreme rows, or a line through clumps or
through the sources."""

import math

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.relations.candidate import Candidate
from phystour.relations.clumps import NO_CLUMP, clumps_along, clumps_in_space
from phystour.relations.spline import fit_spline
from phystour.relations.table import Table

_FALSE_ALARM = 1e-3
_MIN_BULK_R2 = 0.25
# Within the sources, a relation keeps this share of its R², and a curve cuts the scatter of one
# line for each source by this factor.
_MIN_SHARE_WITHIN_SOURCES, _MIN_GAIN_OVER_LINES = 0.8, 1.1


def passes_checks(table: Table, candidate: Candidate) -> bool:
    if not _beyond_chance(table, candidate, candidate.unexplained):
        return False
    x, y = table.standard(candidate)
    combination = x @ candidate.coefficients
    if candidate.residual is not None:
        combination = y - candidate.residual
    residual = y - combination
    if candidate.form == "curve":
        fit = fit_spline(x, y, table.shares, candidate.coefficients, candidate.intervals)
        residual = fit.residual
    if (origins := table.origins) is not None:
        each = table.has_runs and not candidate.exact
        for rows in [origins == run for run in np.unique(origins)] if each else [origins >= 0]:
            shares = table.shares[rows]
            scatter = math.sqrt(shares @ residual[rows] ** 2)
            spread, about_lines = _within_sources(y[rows], combination[rows], shares, origins[rows])
            if scatter**2 >= (1 - _MIN_SHARE_WITHIN_SOURCES * candidate.r2) * spread**2:
                return False
            if candidate.form == "curve" and _MIN_GAIN_OVER_LINES * scatter > about_lines:
                return False
    in_bulk, shares = candidate.unexplained, table.shares
    for along in (y, combination):
        clumps = clumps_along(along, shares, table.size)
        in_bulk = max(in_bulk, _unexplained_in_clumps(candidate, y, residual, clumps, shares))
    if not candidate.exact:
        rows, shares = table.curve_rows, table.curve_shares
        y, residual = y[rows], residual[rows]
        points = np.column_stack([y, x[rows], table.components])
        clumps = clumps_in_space(points, shares, min(table.size, len(y)))
        # A clump may lie off the relation for reasons that are in other columns.
        residual = _centred(residual, clumps, shares)
        in_bulk = max(in_bulk, _unexplained_in_clumps(candidate, y, residual, clumps, shares))
    holds = 1 - in_bulk**2 >= min(_MIN_BULK_R2, candidate.r2 / 2)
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


def _unexplained_in_clumps(
    candidate: Candidate, y: Floats, residual: Floats, clumps: Ints, shares: Floats
) -> float:
    """Any line through two clusters has a high R², and so has some curve through several."""
    bulk = clumps != NO_CLUMP
    y, residual, clumps, shares = y[bulk], residual[bulk], clumps[bulk], shares[bulk]
    if len(np.unique(y)) <= clumps.max() + 1:
        # With no spread to explain, only an exact law has anything to show.
        return candidate.unexplained if candidate.exact else 1.0
    variance = shares @ _centred(y, clumps, shares) ** 2
    return math.sqrt(shares @ residual**2 / variance) if variance else 1.0


def _centred(values: Floats, clumps: Ints, shares: Floats) -> Floats:
    codes = np.unique(clumps, return_inverse=True)[1]
    return values - (moments.totals(codes, shares * values) / moments.totals(codes, shares))[codes]
