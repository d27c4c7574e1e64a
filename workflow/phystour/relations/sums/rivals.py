"""The plainer descriptions that a sum must not displace: linear laws, power laws and curves."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from phystour.core.arrays import Bools
from phystour.relations import choice, subsets
from phystour.relations.candidate import SHORT, Candidate
from phystour.relations.checks import passes_checks
from phystour.relations.curves import CurveSearch
from phystour.relations.sums.rows import Rows
from phystour.relations.sums.screening import Polynomial
from phystour.relations.table import Table

# A plain law is complete if a polynomial leaves more than this of its residual.
NO_STRUCTURE = 0.99


def plain_law(rows: Rows, target: int, allowed: Bools) -> Candidate | None:
    path = choice.formula_path(rows.table, target, allowed, choice.LONGEST)
    return choice.lead_of(rows.table, path) if path else None


def left_of_residual(rows: Rows, plain: Candidate, inputs: list[int]) -> float:
    x, y = rows.table.standard(plain, rows.positions)
    residual = (y - x @ plain.coefficients)[:, None]
    return float(Polynomial(rows, inputs).unexplained(residual)[0])


def is_plain_for_another(rows: Rows, law: Candidate) -> bool:
    """Solved for the wrong column, a plain law's noise passes for a bend."""
    for other, form in product(law.columns, rows.table.spaces):
        inputs = sorted({law.target, *law.columns} - {other})
        plain = subsets.assess(rows.table, other, form, inputs)
        is_tighter = plain and plain.unexplained < law.unexplained
        if plain and is_tighter and left_of_residual(rows, plain, inputs) > NO_STRUCTURE:
            return True
    return False


def as_a_curve(rows: Rows, law: Candidate) -> Candidate | None:
    """Within noise any bend is close to a polynomial, so a curve that fits as well leads."""
    assert law.sum is not None
    is_signed = rows.table.ranges[law.columns, 0].min() <= 0
    is_plain = law.sum.is_linear or (law.sum.is_power_law and not is_signed)
    if law.exact or is_plain or not law.sum.is_polynomial or len(law.columns) > SHORT:
        return None
    curve = CurveSearch(rows.table).through(law.target, law.columns)
    is_as_good = curve.cost < law.cost + choice.SLIGHT_GAIN and passes_checks(rows.table, curve)
    return replace(curve, polynomial=law) if is_as_good else None


def is_the_same(table: Table, law: Candidate, plain: Candidate) -> bool:
    """It is a linear law, or the power law that a fit of the logarithms finds as well."""
    if law.sum is None or law.sum.is_linear:
        return law.sum is not None
    is_alike = law.sum.is_power_law and (law.columns, "power") == (plain.columns, plain.form)
    if not (is_alike and plain.sets_aside):
        return False
    predicted = law.sum.evaluate({table.names[at]: table.values[:, at] for at in law.columns})
    misses = np.log(table.values[:, law.target] / predicted)
    unexplained = math.sqrt(table.shares @ misses**2) / table.spaces["power"].spread[law.target]
    return law.sum.relative or unexplained <= plain.unexplained
