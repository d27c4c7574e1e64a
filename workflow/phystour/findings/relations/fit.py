"""From a candidate to a Relation: coefficients in the user's units, with their errors."""

import math

import numpy as np

from phystour import moments
from phystour.arrays import Floats
from phystour.findings.relations.candidate import LEAST_UNEXPLAINED, Candidate
from phystour.findings.relations.formula import written
from phystour.findings.relations.relation import LEAST_UNWRAPPED_R2, Curve, Relation
from phystour.findings.relations.spline import fit_spline, tangent_design
from phystour.findings.relations.table import Table, fold_products, held_out_variance
from phystour.sampling import kish_size

_REPLICATES = 400
_CURVE_POINTS = 200
_UNWRAPPING_STEPS = 3
# Farther from zero than this many standard deviations, a column is written about a pivot.
_FAR, _FAR_IF_EXACT = 30.0, 1e4
_LARGEST_LOGARITHM = 200.0


def fit_relation(table: Table, candidate: Candidate) -> Relation:
    term_space, space = table.spaces_of(candidate)
    target, columns, shares = candidate.target, list(candidate.columns), table.shares
    x, y = table.standard(candidate)
    centre, spread = term_space.centre[columns], term_space.spread[columns]
    curve, r2, period = None, candidate.r2, table.periods.get(table.names[target])
    if candidate.form == "curve":
        fit = fit_spline(x, y, shares, candidate.coefficients, candidate.intervals)
        slopes, residual, unit = fit.direction, fit.residual, spread[0]
        errors = np.append(0, _errors(table, tangent_design(fit, x[:, 1:]), residual, len(x.T) - 1))
    else:
        design = np.column_stack([x, np.ones(len(y))])
        if period and r2 >= LEAST_UNWRAPPED_R2:
            y, r2 = _unwrapped(table, design, y, period / space.spread[target])
        solution = np.linalg.lstsq(design * np.sqrt(shares)[:, None], y * np.sqrt(shares))[0]
        slopes, residual, unit = solution[:-1], y - design @ solution, space.spread[target]
        errors = _errors(table, design, residual, len(columns))
    terms = slopes * unit / spread
    pivots = _pivots(candidate, centre, spread, terms)
    offsets = centre - (np.log(pivots) if _terms_in_logarithms(candidate) else pivots)
    level = space.centre[target] - terms @ offsets
    if period and candidate.form == "linear":
        level += solution[-1] * unit
    if candidate.form == "curve":
        knots = np.unique(fit.spline.t)
        grid = np.interp(np.linspace(0, len(knots) - 1, _CURVE_POINTS), range(len(knots)), knots)
        values = space.centre[target] + space.spread[target] * fit.spline(grid)
        # Each value counts once, or a heap of placeholders would be part of the bulk.
        distinct, first = np.unique(fit.combination, return_index=True)
        bulk = moments.quantiles(distinct, shares[first], [0.01, 0.99])
        shift = terms @ offsets
        curve, level, constant = Curve(grid * unit + shift, values, bulk * unit + shift), 0.0, 0.0
    elif candidate.form == "power":
        sign = np.sign(table.values[0, target])
        # In awkward units the constant can lie beyond float64; `level` and `pivots` cannot.
        with np.errstate(over="ignore"):
            level, constant = sign * np.exp([level, space.centre[target] - terms @ centre])
    else:
        constant = level - terms @ pivots

    names = [table.names[column] for column in columns]

    def by_name(numbers: Floats) -> dict[str, float]:
        return dict(zip(names, numbers.tolist(), strict=True))

    used = (table.names[target], *names)
    relation = Relation(
        target=table.names[target],
        form="curve" if candidate.exponential else candidate.form,
        terms=by_name(terms),
        constant=float(constant),
        errors=by_name(errors * unit / spread),
        r2=r2,
        scatter=float(np.sqrt(shares @ residual**2) * space.spread[target]),
        exact=candidate.exact,
        level=float(level),
        pivots=by_name(pivots),
        exponential=candidate.exponential,
        curve=curve,
        cuts={name: table.cuts[name] for name in used if name in table.cuts},
        period=period,
    )
    # A curve's scatter is in the target's units, but its terms are in the first column's.
    tolerance = math.sqrt(1 - r2) * unit
    # A curve absorbs any shift of its argument.
    reach = spread if curve else np.hypot(spread, offsets)
    return written(relation, by_name(reach), tolerance)


def _unwrapped(table: Table, design: Floats, y: Floats, period: float) -> tuple[Floats, float]:
    """A periodic target with each row in the period nearest the line, and the held-out R². Where
    two angles go round together, no cut keeps all their rows on one line."""
    root_shares = np.sqrt(table.shares)
    for _ in range(_UNWRAPPING_STEPS):
        solution = np.linalg.lstsq(design * root_shares[:, None], y * root_shares)[0]
        y = y - period * np.round((y - design @ solution) / period)
    products = fold_products(np.column_stack([design, y]), table.shares, table.folds)
    variance = held_out_variance(products, 1e-14 * np.eye(design.shape[1]))
    unexplained = variance / float(moments.standard_deviation(y, table.shares)) ** 2
    return y, 1 - max(unexplained, LEAST_UNEXPLAINED**2)


def _terms_in_logarithms(candidate: Candidate) -> bool:
    return candidate.form == "power" and not candidate.exponential


def _pivots(candidate: Candidate, centre: Floats, spread: Floats, terms: Floats) -> Floats:
    """Round values near the columns' centres, so that a formula survives rounding its terms."""
    if candidate.form == "curve":
        return np.zeros(len(centre))
    if _terms_in_logarithms(candidate):
        if candidate.exact and np.abs(terms) @ np.abs(centre) < _LARGEST_LOGARITHM:
            return np.ones(len(centre))
        return np.array(list(map(_rounded, np.exp(centre), np.exp(centre) * spread.clip(max=0.5))))
    far = np.abs(centre) > (_FAR_IF_EXACT if candidate.exact else _FAR) * spread
    if candidate.exponential:
        far |= np.abs(terms * centre) > _LARGEST_LOGARITHM
    return np.where(far, list(map(_rounded, centre, spread)), 0.0)


def _rounded(value: float, spread: float) -> float:
    return round(float(value), -math.floor(math.log10(spread)))


def _errors(table: Table, design: Floats, residual: Floats, count: int) -> Floats:
    """Standard errors of the first `count` coefficients, by a Bayesian bootstrap (Rubin, 1981)
    of whole blocks (Carlstein, 1986)."""
    if not count:
        return np.empty(0)
    order = np.argsort(table.blocks, kind="stable")
    weighted = (np.column_stack([design, residual]) * np.sqrt(table.shares)[:, None])[order]
    blocks = np.split(weighted, np.flatnonzero(np.diff(table.blocks[order])) + 1)
    products = np.array([block[:, :-1].T @ block for block in blocks])
    multipliers = np.random.default_rng(table.seed).exponential(size=(_REPLICATES, len(blocks)))
    replicates = np.tensordot(multipliers, products, axes=1)
    ridge = 1e-14 * np.eye(design.shape[1])
    shifts = np.linalg.solve(replicates[..., :-1] + ridge, replicates[..., -1:])[:, :count, 0]
    # With few blocks the spread comes out too small, and is itself uncertain.
    independent = kish_size(np.bincount(table.blocks, table.shares).astype(np.float64))
    correction = independent / max(independent - 2 * count - 4, 1)
    return shifts.std(axis=0) * np.sqrt(max(correction, 1)) * table.error_scale
