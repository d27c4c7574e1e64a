"""A column as a quadratic in many others: any smooth function of them is close to one."""

import math
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations import subsets
from phystour.relations.table import Table, fold_products, held_out_variance

_MAX_INPUTS, _ROWS_PER_COEFFICIENT = 16, 8
_RIDGE = 1e-10
# Across a thin degeneracy, huge slopes that cancel would fit as well as the true ones.
_SLOPE_RIDGE = 1e-3


@dataclass(frozen=True)
class Quadratic:
    unexplained: float
    """√(1 − R²) on held-out rows."""
    slopes: Floats
    """In each standardised column of the table, at the centre and with the others fixed."""


def fit_quadratic(table: Table, target: int, allowed: Bools) -> Quadratic:
    """In the columns or in their logarithms, whichever leaves less."""
    rows, linear = table.curve_rows, table.spaces["linear"]
    best = Quadratic(1.0, np.zeros(len(allowed)))
    coefficients = min(len(rows), table.distinct_rows) / _ROWS_PER_COEFFICIENT
    most = min(_MAX_INPUTS, int(math.sqrt(2 * coefficients)) - 1)
    for form, space in table.spaces.items():
        inputs = np.flatnonzero(allowed & (np.arange(len(allowed)) != target))
        if len(inputs) > most:
            path = list(subsets.best_subsets(table, target, form, allowed, most))
            inputs = np.array(path[-1][0] if path else [], dtype=np.int64)
        if not len(inputs):
            continue
        cells = np.ix_(rows, np.append(inputs, target))
        both = np.where(space.terms[cells[1]], space.standard[cells], linear.standard[cells])
        x = np.column_stack([np.ones(len(rows)), both[:, :-1]])
        first, second = np.triu_indices(x.shape[1])
        design = np.column_stack([x[:, first] * x[:, second], both[:, -1]])
        products = fold_products(design, table.curve_shares, table.folds[rows])
        ridge, total = _RIDGE * np.eye(len(first)), products.sum(axis=0)
        unexplained = math.sqrt(max(held_out_variance(products, ridge), 0))
        if unexplained < best.unexplained:
            slopes = np.zeros(len(allowed))
            damped = total[:-1, :-1] + _SLOPE_RIDGE * np.eye(len(first))
            slopes[inputs] = np.linalg.solve(damped, total[:-1, -1])[1 : x.shape[1]]
            best = Quadratic(unexplained, slopes)
    return best
