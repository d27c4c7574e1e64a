"""A relation in full: its lead formula, the alternatives and the ladder."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Bools
from phystour.core.errors import InputError
from phystour.relations import choice, curves, subsets
from phystour.relations.candidate import SHORT, Candidate
from phystour.relations.degeneracies import Degeneracy
from phystour.relations.fit import fit_relation
from phystour.relations.formula import written
from phystour.relations.relation import Constancy, Relation, SubsetFit
from phystour.relations.sums.finder import SumFinder
from phystour.relations.table import Table

# The factor by which a curve must cut a tight formula's scatter to take the lead.
_CURVE_LEADS = 2.0
# A formula this good leads even when a curve does better: it can be written down.
_GOOD_FORMULA_R2 = 0.99
_WEAK_FORMULA_R2 = 0.9
_MAX_RUNGS, _MIN_RUNG_GAIN = 5, 0.1


def describe_found(table: Table, found: Candidate, allowed: Bools, spare: Bools) -> Relation:
    """`allowed` columns may enter the lead formula; `spare` ones also the others."""
    if found.exact or found.sum:
        return _assemble(table, found, [], [])
    target = found.target
    ladder = choice.formula_path(table, target, spare, choice.LONGEST)
    curve_path = _curve_path(table, target, allowed)
    if found.form == "curve":
        others = [*filter(None, [found.polynomial]), *choice.near_ties(table, found, spare)]
        return _assemble(table, found, others, curve_path)
    lead = found
    # Only the long ladder shows whether a further term completes the formula.
    longer = choice.lead_of(table, ladder)
    if len(longer.columns) > len(found.columns) and allowed[list(longer.columns)].all():
        lead = longer
    others = choice.near_ties(table, lead, spare)
    others += [found] if lead is not found else []
    others += choice.other_directions(table, lead, spare)
    if curve_path:
        rough = choice.lead_of(table, curve_path)
        if choice.clearly_curved(rough, lead):
            curve = curves.assess(table, target, rough.columns, rough.coefficients)
            if _curve_leads(curve, lead):
                return _assemble(table, curve, [lead], curve_path)
            others.append(curve)
    return _assemble(table, lead, others, ladder)


def describe_degeneracy(table: Table, found: Degeneracy, others: list[Candidate]) -> Relation:
    """`others` are longer descriptions of it. The value is that of the combination as printed."""
    law = found.candidate
    relation = _assemble(table, law, [*found.others, *others], [], snap=False)
    frame = pd.DataFrame(table.values[:, [law.target, *law.columns]], columns=relation.columns)
    printed = relation.as_printed()
    residual = printed.residual(frame)
    values = printed.level * np.exp(residual) if law.form == "power" else printed.level + residual
    constancy = Constancy(
        float(table.shares @ values),
        float(moments.standard_deviation(values, table.shares)),
        float(law.coefficients[0]),
        [table.names[at] for at in found.family if table.names[at] not in relation.columns],
    )
    return written(replace(relation, degeneracy=constancy))


def describe_asked(table: Table, target: int, terms: list[int]) -> Relation:
    """From all of `terms`, or from the best few columns when there are none."""
    varies = table.spaces["linear"].targets
    for column in (target, *terms):
        if not varies[column]:
            raise InputError(f"'{table.names[column]}' is constant, so it has no relation to fit.")
    if not terms:
        return replace(_describe_from_any(table, target, varies), asked=True)
    names = ", ".join(table.names[column] for column in terms)
    correlation = table.spaces["linear"].correlation[np.ix_(terms, terms)]
    if np.linalg.eigvalsh(correlation)[0] < 1e-12:
        raise InputError(
            f"The columns {names} depend linearly on each other, so their coefficients for "
            f"'{table.names[target]}' are not determined. Leave one of them out."
        )
    options = [law for form in table.spaces if (law := subsets.assess(table, target, form, terms))]
    lead = choice.better_form(table, options)
    formula = None if lead.exact else _sum_from(table, target, terms)
    if formula and len(formula.columns) == len(terms):
        others = list(filter(None, [formula.polynomial]))
        return replace(_assemble(table, formula, others, []), asked=True)
    if table.size >= curves.MIN_ROWS and not lead.exact:
        curve = curves.CurveSearch(table).through(target, terms)
        if choice.clearly_curved(curve, lead):
            options.append(curve)
            lead = curve if _curve_leads(curve, lead) else lead
    others = [option for option in options if option is not lead]
    return replace(_assemble(table, lead, others, []), asked=True)


def _describe_from_any(table: Table, target: int, varies: Bools) -> Relation:
    ladder = choice.formula_path(table, target, varies, choice.LONGEST)
    if not ladder:
        raise InputError(f"There is no other column from which to predict '{table.names[target]}'.")
    lead = choice.lead_of(table, ladder)
    if not lead.exact:
        lead = _sum_from(table, target, np.flatnonzero(varies).tolist()) or lead
    return describe_found(table, lead, varies, varies)


def _sum_from(table: Table, target: int, columns: list[int]) -> Candidate | None:
    allowed = table.mask([target, *columns])
    return SumFinder(table, allowed, _WEAK_FORMULA_R2).for_target(target)


def _curve_leads(curve: Candidate, formula: Candidate) -> bool:
    if formula.r2 < _WEAK_FORMULA_R2:
        return choice.clearly_curved(curve, formula)
    return formula.r2 < _GOOD_FORMULA_R2 and formula.cost - curve.cost >= math.log(_CURVE_LEADS)


def _curve_path(table: Table, target: int, allowed: Bools) -> list[Candidate]:
    if table.size < curves.MIN_ROWS:
        return []
    search = curves.CurveSearch(table)
    return search.ladder(target, allowed, search.single_r2([target], allowed)[0], SHORT)


def _assemble(
    table: Table,
    lead: Candidate,
    others: list[Candidate],
    ladder: list[Candidate],
    *,
    snap: bool = True,
) -> Relation:
    rungs, lowest = [], math.inf
    by_size = {len(rung.columns): rung for rung in [*ladder, lead]} if ladder else {}
    for size, rung in sorted(by_size.items()):
        short = size <= max(_MAX_RUNGS, len(lead.columns) + 1)
        if rung is lead or (short and rung.cost < lowest - _MIN_RUNG_GAIN):
            names = [table.names[column] for column in rung.columns]
            rungs.append(SubsetFit(rung.form, names, rung.unexplained))
            lowest = min(lowest, rung.cost)
    alternatives = [fit_relation(table, other) for other in others]
    return replace(fit_relation(table, lead, snap=snap), alternatives=alternatives, ladder=rungs)
