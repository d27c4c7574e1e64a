"""Which description of a column leads, which tie with it, and whether it is believable."""

import math
from itertools import pairwise

import numpy as np

from phystour import moments
from phystour.arrays import Bools, Floats
from phystour.findings.relations import subsets
from phystour.findings.relations.candidate import SHORT, STRONG_R2, Candidate
from phystour.findings.relations.spline import fit_spline
from phystour.findings.relations.table import Table

LONGEST = 8
# Factors by which a further term must cut the scatter: of a loose formula; of a tight one; and
# of a tight one when it is the last term that helps.
_USEFUL, _CLIFF, _COMPLETING = 1.1, 2.5, 1.3
_NO_HELP = 1.03
_NEAR_TIE = 1.15
_MOST_ALTERNATIVES = 5
# A loose curve must cut the best formula's scatter by this factor, or it is a mere correlation.
CLEARLY_CURVED, _LEAST_CURVE_R2 = 1.2, 0.5
# An arch may be looser still, since a correlation coefficient misses it altogether.
_LEAST_ARCH_R2, _FORMULA_SHARE_OF_ARCH = 0.2, 0.25
_FALSE_ALARM = 1e-3
_TAIL, _LEAST_BULK_R2 = 0.02, 0.25


def better_form(table: Table, options: list[Candidate]) -> Candidate:
    """Linear, unless a power law is clearly more likely."""
    margin = max(0.005, 2 / table.size)
    return min(
        options,
        key=lambda option: (not option.exact, option.cost + margin * (option.form != "linear")),
    )


def formula_ladder(table: Table, target: int, allowed: Bools, longest: int) -> list[Candidate]:
    """The best linear or power law of 1, 2, … terms, up to the first that cannot be bettered."""
    rungs: dict[int, list[Candidate]] = {}
    longest = min(longest, max(2, len(table.values) // 3))
    for form in table.spaces:
        for best in subsets.best_subsets(table, target, form, allowed, longest):
            if candidate := subsets.assess(table, target, form, best[0]):
                rungs.setdefault(len(best[0]), []).append(candidate)
                if candidate.exact and candidate.unexplained < 1e-5:
                    break
    return [better_form(table, rungs[size]) for size in sorted(rungs)]


def lead_of(table: Table, ladder: list[Candidate]) -> Candidate:
    """The shortest rung that a longer one does not clearly beat."""
    gains = [math.exp(lower.cost - upper.cost) for lower, upper in pairwise(ladder)]
    by_chance = math.exp((math.log(len(table.names)) + 3) / table.size)
    lead = ladder[0]
    for position, (rung, gain) in enumerate(zip(ladder[1:], gains, strict=True)):
        if gain < by_chance or rung.cost >= lead.cost:
            continue
        later = gains[position + 1 :]
        last = bool(later) and max(later) < max(_NO_HELP, by_chance)
        last |= len(rung.columns) == len(table.names) - 1 <= SHORT
        if len(rung.columns) > SHORT or lead.r2 >= STRONG_R2:
            earned = rung.r2 >= STRONG_R2 and gain >= (_COMPLETING if last else _CLIFF)
        else:
            earned = gain >= _USEFUL or rung.r2 >= STRONG_R2
        lead = rung if earned else lead
    return lead


def clearly_curved(curve: Candidate, formula: Candidate | None) -> bool:
    if formula is None or formula.r2 < _FORMULA_SHARE_OF_ARCH * curve.r2:
        return curve.r2 >= _LEAST_ARCH_R2
    return curve.r2 >= _LEAST_CURVE_R2 and formula.cost - curve.cost >= math.log(CLEARLY_CURVED)


def near_ties(table: Table, lead: Candidate, allowed: Bools) -> list[Candidate]:
    """Other formulas of as many terms that do about as well, or better."""
    target, size = lead.target, len(lead.columns)
    options = [subsets.assess(table, target, form, lead.columns) for form in table.spaces]
    # Each must explain something, and beat the shorter formulas, or one of its terms is idle.
    to_beat = table.spaces["linear"].cost_offset[target]
    if size <= SHORT and not lead.exact:
        for shorter in formula_ladder(table, target, allowed, size)[: size - 1]:
            to_beat = min(to_beat, shorter.cost)
        for form in table.spaces:
            found = list(subsets.best_subsets(table, target, form, allowed, size))
            for columns in found[-1][: 2 * _MOST_ALTERNATIVES] if len(found) == size else []:
                if set(columns) != set(lead.columns):
                    options.append(subsets.assess(table, target, form, columns))
    limit = min(lead.cost + math.log(_NEAR_TIE), to_beat - math.log(_NO_HELP))
    ties: list[Candidate] = []
    for option in sorted(filter(None, options), key=lambda option: round(option.cost, 5)):
        # A copy of a column gives the same formula again.
        repeats = any(
            option.form == other.form and abs(option.cost - other.cost) < 1e-5
            for other in (lead, *ties)
        )
        if not repeats and (option.exact if lead.exact else option.cost <= limit):
            ties.append(option)
    return ties[:_MOST_ALTERNATIVES]


def other_directions(table: Table, lead: Candidate, allowed: Bools) -> list[Candidate]:
    """The same dependency solved for one of its terms. These are regressions of their own, whose
    exponents are not those of the rearranged formula."""
    if len(lead.columns) == 1:
        reverse = subsets.assess(table, lead.columns[0], lead.form, [lead.target])
        return [reverse] if reverse else []
    options, allowed = [], allowed | (np.arange(len(allowed)) == lead.target)
    for term in lead.columns if len(lead.columns) <= SHORT else ():
        others = {lead.target, *lead.columns} - {term}
        turned = subsets.assess(table, term, lead.form, list(others))
        if turned and turned.sets_aside:
            options += [turned, *near_ties(table, turned, allowed)]
    options = [option for option in options if lead.target in option.columns]
    return sorted(options, key=lambda option: option.unexplained)[:_MOST_ALTERNATIVES]


def believable(table: Table, candidate: Candidate) -> bool:
    """Beyond chance among all the formulas tried, and not the work of a few extreme rows."""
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
    if evidence < math.log(tried) - math.log(_FALSE_ALARM):
        return False
    return candidate.exact or _holds_in_bulk(table, candidate)


def _holds_in_bulk(table: Table, candidate: Candidate) -> bool:
    y, residual = _standard_residual(table, candidate)
    low, high = moments.quantiles(y, table.shares, [_TAIL, 1 - _TAIL])
    shares = table.shares * ((y >= low) & (y <= high))
    variance = shares @ (y - np.average(y, weights=shares)) ** 2
    return bool(shares @ residual**2 < (1 - _LEAST_BULK_R2) * variance)


def _standard_residual(table: Table, candidate: Candidate) -> tuple[Floats, Floats]:
    standard = table.spaces["power" if candidate.form == "power" else "linear"].standard
    x, y = standard[:, candidate.columns], standard[:, candidate.target]
    if candidate.form == "curve":
        fit = fit_spline(x, y, table.shares, candidate.coefficients, candidate.intervals)
        return y, fit.residual
    return y, y - x @ candidate.coefficients
