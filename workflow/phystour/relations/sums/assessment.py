"""How well a formula describes its target."""

import math
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.relations import subsets
from phystour.relations.candidate import MIN_UNEXPLAINED, Candidate
from phystour.relations.sums.form import SumOfProducts
from phystour.relations.sums.rows import Rows
from phystour.relations.table import fold_products, held_out_variance


def assess(rows: Rows, target: int, formula: SumOfProducts, slopes: Floats) -> Candidate | None:
    """As it is printed, on all rows, and as if its numbers had been fitted to others."""
    table = rows.table
    columns = sorted(map(table.names.index, formula.columns))
    if not columns:
        return None
    y = table.values[:, target]
    with np.errstate(all="ignore"):
        predicted = formula.evaluate({table.names[at]: table.values[:, at] for at in columns})
    if not np.isfinite(predicted).all():
        return None
    has_logarithm = "power" in table.spaces and table.spaces["power"].targets[target]
    relative = bool(formula.relative and has_logarithm and (predicted * y > 0).all())
    formula = replace(formula, relative=relative)
    space = table.spaces["power" if relative else "linear"]
    residual = formula.residual(y, predicted) / space.spread[target]
    slopes = slopes / predicted[rows.positions, None] if relative else slopes
    design = np.column_stack([np.linalg.qr(slopes)[0], residual[rows.positions]])
    products = fold_products(design, rows.shares, table.folds[rows.positions])
    held_out = held_out_variance(products, 1e-14 * np.eye(design.shape[1] - 1))
    unexplained = math.sqrt(max(table.shares @ residual**2, held_out, MIN_UNEXPLAINED**2))
    cost = math.log(unexplained) + space.cost_offset[target]
    standard = space.standard[:, target]
    return Candidate(
        target,
        "sum",
        tuple(columns),
        unexplained,
        cost,
        np.zeros(len(columns)),
        weak_in_bulk=subsets.is_weak_in_bulk(standard, residual, table.shares),
        leaves_noise=True,
        sum=formula,
        residual=residual,
    )
