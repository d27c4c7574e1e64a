"""A power law whose exponents are all simple fractions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.relations.candidate import Candidate
from phystour.relations.fractions import as_fraction
from phystour.relations.relation import Relation, Rounded
from phystour.relations.rounding import digits_of
from phystour.relations.sums.digits import printed
from phystour.relations.sums.fitting import fit_coefficients, snapped
from phystour.relations.sums.rows import Rows
from phystour.relations.table import Table

# Fractions may add this factor to the scatter of a law, and to what is left of an exact one.
_MAX_COST, _MAX_EXACT_COST = 1.01, 2.0
# From this spread of its logarithm, absolute noise biases a fit of the logarithms, which is then
# no measure.
_WIDE = 0.5


def in_fractions(table: Table, law: Candidate, relation: Relation) -> Relation:
    """To be printed with them if the data allow. `terms` and `errors` stay as they were fitted."""
    if relation.exact and all(as_fraction(float(one)) for one in relation.rounded.terms.values()):
        return relation
    exponents = np.array([[*relation.terms.values()]])
    with np.errstate(all="ignore"):
        problem = Rows(table).problem(law.target, law.columns, only_columns=True)
        fit = fit_coefficients(problem, 1.0, exponents)
        fit = fit and snapped(problem, fit)
        found = fit and printed(problem, fit)
    if not found:
        return relation
    front = found[0].front
    terms = {str(one.operand.left): one.exponent for one in front.factors}
    if terms.keys() != relation.terms.keys() or not all(map(as_fraction, terms.values())):
        return relation
    texts = {name: digits_of(exponent) for name, exponent in terms.items()}
    rounded, pivots = Rounded(texts, digits_of(front.coefficient)), dict.fromkeys(terms, 1.0)
    simpler = replace(relation, rounded=rounded, pivots=pivots, level=relation.constant)
    if not found[0].relative and table.spaces["power"].spread[law.target] > _WIDE:
        return simpler
    frame = pd.DataFrame(table.values[:, [law.target, *law.columns]], columns=relation.columns)
    with np.errstate(all="ignore"):
        new, old = (
            table.shares @ one.as_printed().residual(frame) ** 2 for one in (simpler, relation)
        )
    return simpler if new <= (_MAX_EXACT_COST if law.exact else _MAX_COST) ** 2 * old else relation
