"""From a fit to the formula that is printed: common factors in front, and few digits."""

import math
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats
from phystour.relations.candidate import MIN_UNEXPLAINED
from phystour.relations.fractions import as_fraction, simple_fraction
from phystour.relations.rounding import Rounding
from phystour.relations.sums.fitting import Fit, covariance, solve
from phystour.relations.sums.form import (
    EXPONENTIAL,
    Factor,
    Operand,
    Product,
    SumOfProducts,
    raised,
)
from phystour.relations.sums.length import common_exponents
from phystour.relations.sums.problem import Problem

_REFITS = 3
_NEARLY_ONE = 0.03


@dataclass
class _Layout:
    """Row 0 is the front, and the others are the terms. Column 0 holds their coefficients, in the
    table's units, and the others the operands' exponents."""

    numbers: Floats
    free: list[tuple[int, int]]
    """The numbers that are fitted, in the order in which they are rounded."""
    power: float


def printed(problem: Problem, fit: Fit) -> tuple[SumOfProducts, Floats] | None:
    """And the slopes of its predictions in its fitted numbers. None if a coefficient lies beyond
    float64 in the table's units."""
    layout = _factorised(problem, fit)
    slopes = _linearised(problem, layout)[1]
    if not (np.isfinite(slopes).all() and slopes.any(axis=0).all()):
        return None
    errors = np.zeros_like(layout.numbers)
    errors[*np.transpose(layout.free)] = np.sqrt(np.diag(covariance(problem, fit, slopes)))
    # The floor keeps an exact law's 1/(4π) from running to 16 digits.
    scale = np.hypot(fit.predicted, problem.noise_floors[0]).clip(max=np.std(fit.predicted))
    noise = np.maximum(fit.noise, MIN_UNEXPLAINED / 10 * scale)
    exact = bool(np.median(noise / scale) < 100 * MIN_UNEXPLAINED)
    rounding, weights = (
        Rounding.within(1, len(layout.free), exact=exact),
        problem.shares**0.5 / noise,
    )

    def fraction_at(cell: tuple[int, int]) -> float | None:
        fraction = simple_fraction(layout.numbers[cell], max(errors[cell], 1e-8))
        # A coefficient is written in decimals, where a third has no end.
        return fraction if fraction and (cell[1] or round(fraction, 2) == fraction) else None

    layout.free.sort(key=lambda cell: (not cell[1], not fraction_at(cell)))
    while layout.free:
        design = _linearised(problem, layout)[1] * weights[:, None]
        # How far the predictions move with the next number, when the others make up for it.
        effect = float(abs(np.asarray(np.linalg.qr(design[:, ::-1], mode="r"))[-1, -1]))
        cell = layout.free.pop(0)
        value, harmless = layout.numbers[cell], rounding.allowance / effect
        if (fraction := fraction_at(cell)) and abs(fraction - value) <= 2 * harmless:
            layout.numbers[cell] = fraction
        else:
            error = min(errors[cell], 1 / effect / math.sqrt(problem.size))
            layout.numbers[cell] = rounding.term(value, error, harmless)
        for _ in range(_REFITS if layout.free else 0):
            predicted, design = _linearised(problem, layout)
            step = solve(design * weights[:, None], (problem.target - predicted) * weights)
            layout.numbers[*np.transpose(layout.free)] += step
    front, *terms = (
        Product(
            float(row[0]),
            [
                Factor(problem.operands[at], float(row[1 + at]), float(error[1 + at]))
                for at in np.flatnonzero(row[1:])
            ],
            float(error[0]),
        )
        for row, error in zip(layout.numbers, errors, strict=True)
    )
    terms.sort(key=lambda one: (one.coefficient < 0, not one.factors and one.coefficient != 1))
    return SumOfProducts(front, terms, layout.power, fit.relative), slopes


def _factorised(problem: Problem, fit: Fit) -> _Layout:
    coefficients = fit.coefficients * np.exp(-fit.exponents @ problem.log_units)
    terms = np.column_stack([coefficients, fit.exponents])
    if fit.power == EXPONENTIAL:
        numbers, fixed = _with_powers_in_front(problem, terms), None
    else:
        numbers, fixed = _with_common_factor_in_front(problem, terms, fit.power)
    cells = [(row, 1 + at) for row, at in np.argwhere(numbers[:, 1:]).tolist()]
    free = [cell for cell in cells if float(as_fraction(numbers[cell]) or 0) != numbers[cell]]
    free += [(row, 0) for row in reversed(range(len(numbers))) if row != fixed]
    return _Layout(numbers, free, fit.power if len(numbers) > 1 else 1.0)


def _with_powers_in_front(problem: Problem, terms: Floats) -> Floats:
    """exp(a + b ln x + …) is eᵃ xᵇ exp(…)."""
    front, rest = np.zeros(terms.shape[1]), []
    front[0] = problem.unit
    for term in terms:
        operands = [problem.operands[at] for at in np.flatnonzero(term[1:])]
        if not operands:
            front[0] *= np.exp(term[0])
        elif operands[0].is_logarithm_of_a_column and term[1:].sum() == 1:
            front[1 + problem.operands.index(Operand(operands[0].left))] = term[0]
        else:
            rest.append(term)
    return np.array([front, *sorted(rest, key=_place)])


def _with_common_factor_in_front(
    problem: Problem, terms: Floats, power: float
) -> tuple[Floats, int | None]:
    """And the row whose coefficient is made 1: that which brings most others to 1 as well."""
    # The root of a square would lose its sign.
    common = common_exponents(terms[:, 1:]) * (problem.positive | (abs(power) == 1))
    terms = terms - np.append(0, common)
    sign = 1.0 if abs(power) == 1 else np.sign(problem.unit)
    terms[:, 0] *= np.float64(sign * problem.unit) ** (1 / power)
    if len(terms) == 1 and not terms[0, 1:].any():
        return np.append(sign * terms[0, 0] ** power, common * power)[None], None
    terms = np.array(sorted(terms, key=_place))
    sizes = np.append(1, np.abs(terms[:, 0]))
    fixed = int(np.argmax((np.abs(sizes / sizes[:, None] - 1) < _NEARLY_ONE).sum(axis=1)))
    divisor = sizes[fixed] * (np.sign(terms[0, 0]) if abs(power) == 1 else 1)
    terms[:, 0] /= divisor
    return np.vstack([np.append(sign * divisor**power, common * power), terms]), fixed


def _place(term: Floats) -> tuple[bool, int, list[int]]:
    """Positive terms come first, then short ones, in the order of the columns."""
    return term[0] < 0, int(np.count_nonzero(term)), np.flatnonzero(term).tolist()


def _linearised(problem: Problem, layout: _Layout) -> tuple[Floats, Floats]:
    """The predictions, and their slopes in the free numbers."""
    coefficients, exponents = layout.numbers[:, 0], layout.numbers[:, 1:]
    values = problem.products(exponents) * (coefficients * np.exp(exponents @ problem.log_units))
    predicted, total = values[:, 0] / problem.unit, values[:, 1:].sum(axis=1)
    if len(coefficients) > 1:
        slope = predicted * (
            np.exp(total)
            if layout.power == EXPONENTIAL
            else layout.power * total ** (layout.power - 1)
        )
        predicted = predicted * raised(total, layout.power)
        values *= slope[:, None]
    values[:, 0] = predicted
    slopes = [
        values[:, row] * (problem.logs[:, at - 1] + problem.log_units[at - 1])
        if at
        else values[:, row] / coefficients[row]
        for row, at in layout.free
    ]
    return predicted, np.column_stack(slopes)
