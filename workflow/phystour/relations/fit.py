"""From a candidate to a Relation: coefficients in the user's units, with their errors."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.relations.candidate import MIN_UNEXPLAINED, Candidate
from phystour.relations.formula import written
from phystour.relations.relation import MIN_UNWRAPPED_R2, Curve, Relation, Rounded
from phystour.relations.rounding import Rounding, digits_of
from phystour.relations.spline import fit_spline, tangent_design
from phystour.relations.sums.form import SumOfProducts
from phystour.relations.sums.power_laws import in_fractions
from phystour.relations.table import Table, fold_products, held_out_variance
from phystour.relations.uncertainty import standard_errors

_CURVE_POINTS = 200
_UNWRAPPING_STEPS = 3
# Farther from zero than this many standard deviations, a column is written about a pivot.
_FAR, _FAR_IF_EXACT = 30.0, 1e4
_LARGEST_LOGARITHM = 200.0


def fit_relation(table: Table, candidate: Candidate, *, snap: bool = False) -> Relation:
    """Its scatter is measured last, on the numbers that its formula prints. With `snap`, a power
    law's exponents are printed as simple fractions if the data allow."""
    target, names = table.names[candidate.target], [table.names[at] for at in candidate.columns]
    zeros = dict.fromkeys(names, 0.0)
    blank = Relation(
        target=target,
        form="curve" if candidate.exponential else candidate.form,
        terms=zeros,
        constant=0.0,
        errors=zeros,
        r2=candidate.r2,
        scatter=0.0,
        exact=candidate.exact,
        level=0.0,
        pivots=zeros,
        exponential=candidate.exponential,
        cuts={name: table.cuts[name] for name in (target, *names) if name in table.cuts},
        period=table.periods.get(target),
    )
    if candidate.sum:
        relation = _sum(candidate.sum, blank)
    else:
        relation = (_curve if candidate.form == "curve" else _law)(table, candidate, blank)
    if (snap or relation.exact) and relation.form == "power":
        relation = in_fractions(table, candidate, relation)
    values = table.values[:, [candidate.target, *candidate.columns]]
    spread = table.spaces_of(candidate)[1].spread[candidate.target]
    residual = relation.as_printed().residual(pd.DataFrame(values, columns=[target, *names]))
    unexplained = math.sqrt(table.shares @ (residual / spread) ** 2)
    # Unwrapping an angle changes its spread.
    r2 = relation.r2 if relation.period else min(relation.r2, 1 - unexplained**2)
    return written(replace(relation, scatter=float(unexplained * spread), r2=r2))


def _sum(formula: SumOfProducts, blank: Relation) -> Relation:
    """It is periodic wherever a column is, so it needs no cuts."""
    front, terms, errors = formula.front, dict(blank.terms), dict(blank.errors)
    for factor in front.factors:
        if factor.operand.is_column:
            (name,) = factor.operand.columns
            terms[name], errors[name] = factor.exponent, factor.error
    for product in formula.terms if formula.window else ():
        terms |= {one.operand.columns[0]: product.coefficient for one in product.factors}
    level, period = front.coefficient, formula.window[1] if formula.window else None
    return replace(
        blank,
        terms=terms,
        errors=errors,
        constant=level,
        level=level,
        cuts={},
        period=period,
        sum=formula,
    )


def _law(table: Table, candidate: Candidate, blank: Relation) -> Relation:
    term_space, space = table.spaces_of(candidate)
    target, columns = candidate.target, list(candidate.columns)
    centre, spread = term_space.centre[columns], term_space.spread[columns]
    unit, root_shares, r2 = space.spread[target], np.sqrt(table.shares), candidate.r2
    x, y = table.standard(candidate)
    design = np.column_stack([x, np.ones(len(y))])
    if blank.period and r2 >= MIN_UNWRAPPED_R2:
        y, r2 = _unwrapped(table, design, y, blank.period / unit)
    solution = np.linalg.lstsq(design * root_shares[:, None], y * root_shares)[0]
    residual, terms = y - design @ solution, solution[:-1] * unit / spread
    errors = standard_errors(table, design, residual, len(columns)) * unit / spread
    pivots = _pivots(candidate, centre, spread, terms)
    offsets = centre - (np.log(pivots) if _terms_in_logarithms(candidate) else pivots)
    mean = space.centre[target] + solution[-1] * unit

    def level(terms: Floats, offsets: Floats) -> float:
        if not blank.in_logarithms:
            return float(mean - terms @ offsets)
        # In awkward units the constant can lie beyond float64; the level at the pivots cannot.
        with np.errstate(over="ignore"):
            return float(np.sign(table.values[0, target]) * np.exp(mean - terms @ offsets))

    # The floor keeps an exact law's 1/3 from running to 16 digits.
    scatter = unit * max(np.linalg.norm(residual * root_shares), MIN_UNEXPLAINED / 10)
    rounding = Rounding.within(scatter, len(columns) + 1, exact=candidate.exact)
    triangle = np.linalg.qr(x * root_shares[:, None], mode="r") * spread
    printed, base = rounding.terms(terms, errors, triangle), 1.0
    if candidate.exponential:
        # Base 10 where that gives the rounder number, as it does for magnitudes.
        decade = math.log(10)
        in_decades = rounding.terms(terms / decade, errors / decade, triangle * decade)
        if len(digits_of(in_decades[0])) < len(digits_of(printed[0])) - 1:
            printed, base = in_decades, decade
    round_level = rounding.factor if blank.in_logarithms else rounding.constant
    printed_level = round_level(level(base * printed, offsets))
    return replace(
        blank,
        terms=_by_name(blank, terms),
        constant=level(terms, centre),
        errors=_by_name(blank, errors),
        r2=r2,
        level=level(terms, offsets),
        pivots=_by_name(blank, pivots),
        rounded=Rounded(_texts(blank, printed), digits_of(printed_level), decimal=base != 1),
    )


def _curve(table: Table, candidate: Candidate, blank: Relation) -> Relation:
    """The spline is fitted to the rounded combination, so its table belongs to the formula."""
    space, shares, columns = table.spaces["linear"], table.shares, list(candidate.columns)
    x, y = table.standard(candidate)
    fit = fit_spline(x, y, shares, candidate.coefficients, candidate.intervals)
    unit = space.spread[columns[0]]
    per_unit = space.spread[columns] / unit
    terms, errors, free = fit.direction / per_unit, np.zeros(len(columns)), len(columns) - 1
    if free:
        design = tangent_design(fit, x[:, 1:])
        errors[1:] = standard_errors(table, design, fit.residual, free) / per_unit[1:]
        # With the spline's columns first, the corner holds what it cannot make up for.
        weighted = np.roll(design, -free, axis=1) * np.sqrt(shares)[:, None]
        triangle = np.asarray(np.linalg.qr(weighted, mode="r"))[-free:, -free:] * per_unit[1:]
        rounding = Rounding.within(math.sqrt(fit.variance), free, exact=False)
        terms[1:] = rounding.terms(terms[1:], errors[1:], triangle)
        fit = fit_spline(x, y, shares, terms * per_unit, candidate.intervals)
    knots = np.unique(fit.spline.knots)
    grid = np.interp(np.linspace(0, len(knots) - 1, _CURVE_POINTS), range(len(knots)), knots)
    values = space.centre[candidate.target] + space.spread[candidate.target] * fit.spline(grid)
    # Each value counts once, or a heap of zeros would be most of the bulk.
    distinct, first = np.unique(fit.combination, return_index=True)
    bulk = moments.quantiles(distinct, shares[first], [0.01, 0.99])
    shift = terms @ space.centre[columns]
    return replace(
        blank,
        terms=_by_name(blank, terms),
        errors=_by_name(blank, errors),
        curve=Curve(grid * unit + shift, values, bulk * unit + shift),
        rounded=Rounded(_texts(blank, terms), "0"),
    )


def _by_name(relation: Relation, numbers: Floats) -> dict[str, float]:
    return dict(zip(relation.terms, numbers.tolist(), strict=True))


def _texts(relation: Relation, numbers: Floats) -> dict[str, str]:
    return {name: digits_of(number) for name, number in _by_name(relation, numbers).items()}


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
    return y, 1 - max(unexplained, MIN_UNEXPLAINED**2)


def _terms_in_logarithms(candidate: Candidate) -> bool:
    return candidate.form == "power" and not candidate.exponential


def _pivots(candidate: Candidate, centre: Floats, spread: Floats, terms: Floats) -> Floats:
    """Round values near the columns' centres, so that a formula survives rounding its terms."""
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
