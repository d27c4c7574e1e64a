"""Which description of a column leads, and which others tie with it."""

import math
from itertools import pairwise

import numpy as np

from phystour.core.arrays import Bools
from phystour.relations import subsets
from phystour.relations.candidate import SHORT, STRONG_R2, Candidate
from phystour.relations.table import Table

LONGEST = 8
# Factors by which a further term must cut the scatter: of a loose formula; of a tight one; and
# of a tight one when it is the last term that helps.
_USEFUL, _CLIFF, _COMPLETING = 1.1, 2.5, 1.3
_NO_HELP = 1.03
SLIGHT_GAIN = 0.07
"""In the logarithm of the scatter."""
_NEAR_TIE = 1.15
_MAX_ALTERNATIVES = 5
# A loose curve must cut the best formula's scatter by this factor, or it is a mere correlation.
_CLEARLY_CURVED, _MIN_CURVE_R2 = 1.2, 0.5
# An arch in one column may be looser still, since a correlation coefficient misses it altogether.
_MIN_ARCH_R2, _FORMULA_SHARE_OF_ARCH = 0.2, 0.25


def better_form(table: Table, options: list[Candidate]) -> Candidate:
    """Linear, unless a power law is clearly more likely or is an exact proportionality."""
    if len(options) > 1 and all(option.exact for option in options):
        linear, power = options
        spreads = table.spaces["power"].spread[[power.target, *power.columns]]
        proportional = (
            len(spreads) == 2 and abs(power.coefficients[0] * spreads[0] / spreads[1] - 1) < 1e-6
        )
        return power if proportional or power.unexplained < linear.unexplained / 2 else linear
    margin = max(0.005, 2 / table.size)
    return min(
        options,
        key=lambda option: (not option.exact, option.cost + margin * (option.form != "linear")),
    )


def formula_path(table: Table, target: int, allowed: Bools, longest: int) -> list[Candidate]:
    """The best linear or power law of 1, 2, … terms, up to the first that cannot be bettered."""
    rungs: dict[int, list[Candidate]] = {}
    longest = min(longest, max(2, table.distinct_rows // 3))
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
        return curve.r2 >= (_MIN_ARCH_R2 if len(curve.columns) == 1 else _MIN_CURVE_R2)
    return curve.r2 >= _MIN_CURVE_R2 and formula.cost - curve.cost >= math.log(_CLEARLY_CURVED)


def is_nearly_a_power_law(curve: Candidate, formula: Candidate | None) -> bool:
    return bool(formula and formula.form == "power" and not clearly_curved(curve, formula))


def near_ties(table: Table, lead: Candidate, allowed: Bools) -> list[Candidate]:
    """Other formulas of as many terms that do about as well, or better."""
    target, size = lead.target, len(lead.columns)
    options = [subsets.assess(table, target, form, lead.columns) for form in table.spaces]
    # Each must explain something, and beat the shorter formulas, or one of its terms is idle.
    to_beat = table.spaces["linear"].cost_offset[target]
    if size <= SHORT:
        for shorter in formula_path(table, target, allowed, size)[: size - 1]:
            to_beat = min(to_beat, shorter.cost)
        for form in table.spaces:
            found = list(subsets.best_subsets(table, target, form, allowed, size))
            for columns in found[-1][: 2 * _MAX_ALTERNATIVES] if len(found) == size else []:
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
        if not repeats and option.cost <= limit:
            ties.append(option)
    return ties[:_MAX_ALTERNATIVES]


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
    return sorted(options, key=lambda option: option.unexplained)[:_MAX_ALTERNATIVES]
