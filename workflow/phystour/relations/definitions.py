"""Relations that only say how a column was computed."""

import math
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations import choice, curves, subsets
from phystour.relations.candidate import SHORT, STRONG_R2, Candidate
from phystour.relations.checks import passes_checks
from phystour.relations.quadratic import fit_quadratic
from phystour.relations.relation import Relation
from phystour.relations.search import Discovery
from phystour.relations.sums.finder import SumFinder
from phystour.relations.table import Table

# The share of a column's spread that a quadratic in its inputs may leave: of any column; and of
# one that is known to be derived, so that the only question is whether its inputs are present.
_COMPUTED, _DETERMINED = 1e-3, 0.03
# A rougher fit shows that too, if it beats every single column by this factor.
_MIN_GAIN_OVER_ONE = 3.0
# A formula that leaves less takes no further term, which would only mimic its next order.
_CLOSE_ENOUGH = 0.01
# A looser one may owe more to the posterior's degeneracies than to the column's definition.
_MIN_FORMULA_R2 = 0.99
# A column that one other describes this well is tried as a free curve of it.
_MIN_R2_OF_A_BEND = 0.9
# Slopes of ln target: a natural logarithm, a decimal one, and magnitudes.
_LOGARITHMS = (1.0, math.log(10), 0.4 * math.log(10))


@dataclass(frozen=True)
class Definitions:
    determined: Bools
    """The derived columns that follow from the others. Without its inputs, a derived column is a
    coordinate like any other."""
    formulas: dict[int, Candidate]
    """For those that a short formula describes."""
    slopes: dict[int, Floats]
    """For each of them, its standardised slope in every column that was not derived."""

    def restated_by(self, found: Candidate) -> bool:
        columns = {found.target, *found.columns}
        return any(
            target in columns and columns <= {target, *formula.columns}
            for target, formula in self.formulas.items()
        )


def define_derived(table: Table, derived: Bools) -> Definitions:
    """Each from the other columns and from earlier derived ones, so that none is circular."""
    varies = table.spaces["linear"].targets
    free, determined = varies & ~derived, np.zeros_like(derived)
    exponentials = list(subsets.exponential_laws(table)) if derived.any() else []
    sums = SumFinder(table, varies, _MIN_FORMULA_R2)
    formulas: dict[int, Candidate] = {}
    slopes: dict[int, Floats] = {}
    for target in np.flatnonzero(varies & derived).tolist():
        known = free | determined
        laws = (law for law in exponentials if law.target == target and known[law.columns[0]])
        formula = next(laws, None) or _formula(table, target, known)
        if not (formula and formula.exact):
            formula = sums.definition(target, known, formula) or formula
        fit = fit_quadratic(table, target, free)
        if (formula and formula.exact) or _follows(table, target, free, fit.unexplained):
            determined[target], slopes[target] = True, fit.slopes
            formulas |= {target: formula} if formula else {}
        else:
            free[target] = True
    for target in [target for target, formula in formulas.items() if not formula.exact]:
        # A later column may be the product that makes a sum exact.
        later = _formula(table, target, varies & ~_depending_on(target, formulas, len(varies)))
        if later and later.exact:
            formulas[target] = later
    return Definitions(determined, formulas, slopes)


def with_computed(table: Table, known: Definitions, discoveries: list[Discovery]) -> Definitions:
    """With the columns of a posterior that were computed, though its file does not say so.

    Sampled columns scatter about a degeneracy. What a formula leaves of a column that was computed
    from several others is no scatter, but their next order.
    """
    determined, formulas, slopes = known.determined.copy(), dict(known.formulas), dict(known.slopes)
    for one in discoveries:
        law = one.candidate
        if law.exact or (len(law.columns) > 1 and law.r2 >= STRONG_R2):
            fit = fit_quadratic(table, law.target, one.allowed & ~determined)
            if law.exact or fit.unexplained <= _COMPUTED or _is_fitting_formula(law):
                determined[law.target] = True
                formulas[law.target], slopes[law.target] = law, fit.slopes
    return Definitions(determined, formulas, slopes)


def _is_fitting_formula(law: Candidate) -> bool:
    """A numerical code's output has noise of its own, and comes after its inputs."""
    is_close = law.form == "power" and law.unexplained <= _CLOSE_ENOUGH
    return is_close and len(law.columns) >= SHORT and law.target > max(law.columns)


def is_change_of_unit(relation: Relation) -> bool:
    """A copy, up to scale and offset, or a logarithm."""
    if not relation.exact or relation.sum or len(relation.terms) > 1:
        return False
    (term,) = relation.terms.values()
    if relation.exponential:
        return any(math.isclose(abs(term), slope, rel_tol=1e-3) for slope in _LOGARITHMS)
    return relation.form == "linear" or math.isclose(term, 1, rel_tol=1e-3)


def _formula(table: Table, target: int, allowed: Bools) -> Candidate | None:
    path = choice.formula_path(table, target, allowed, choice.LONGEST)
    if not path:
        return None
    close = [rung for rung in path if rung.unexplained <= _CLOSE_ENOUGH]
    lead = min(close, key=lambda rung: not rung.exact) if close else choice.lead_of(table, path)
    if not close and path[0].r2 >= _MIN_R2_OF_A_BEND and table.size >= curves.MIN_ROWS:
        curve = curves.assess(table, target, path[0].columns, np.ones(1))
        lead = curve if curve.unexplained <= min(_DETERMINED, lead.unexplained) else lead
    return lead if lead.r2 >= _MIN_FORMULA_R2 and passes_checks(table, lead) else None


def _depending_on(target: int, formulas: dict[int, Candidate], columns: int) -> Bools:
    tied = {target}
    while more := {one for one, law in formulas.items() if tied.intersection(law.columns)} - tied:
        tied |= more
    return np.isin(np.arange(columns), list(tied))


def _follows(table: Table, target: int, free: Bools, left: float) -> bool:
    if left <= _DETERMINED or 1 - left**2 < STRONG_R2:
        return left <= _DETERMINED
    closest = np.argmax(np.abs(table.spaces["linear"].correlation[target]) * free)
    by_one = fit_quadratic(table, target, np.arange(len(free)) == closest)
    return by_one.unexplained >= _MIN_GAIN_OVER_ONE * left
