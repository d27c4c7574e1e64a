"""The parameters of a scan that is no grid: points drawn at random, or along one curve."""

from itertools import combinations

import numpy as np

from phystour.chains.ordering import seldom_returns
from phystour.core.arrays import Floats
from phystour.core.series import unit_ranks
from phystour.read.columns.guesses import COORDINATE, LIKELIHOOD, Guess, log_likelihood_sign
from phystour.read.table import Columns, numbers

_MIN_ROWS, _MAX_ROWS, _MAX_COLUMNS = 100, 2000, 200
# Kolmogorov's distance, times √n, that uniform points exceed once in 1,000 times.
_MAX_DISTANCE, _MAX_DISTANCE_OF_FEW = 1.95, 0.1
# The middle 80% of a posterior's χ² span about 3.6 √d, for d parameters.
_MIN_SPAN_OF_CHI2 = 10
_MIN_EXPLAINED = 0.5
_DEGREE, _MIN_ROWS_PER_TERM = 4, 5
# The change of a step, over the step. Independent rows give 1.7, and a random walk 1.4.
_MAX_ROUGHNESS = 0.2


def random_axes(columns: Columns, guesses: dict[str, Guess]) -> list[str]:
    """Empty unless some columns fill a box evenly, and decide a χ² that spans far more than a
    posterior's does. The columns that they do not decide are parameters too."""
    names = _coordinates(guesses)
    fits = [name for name, guess in guesses.items() if guess is LIKELIHOOD]
    if not fits or not 0 < len(names) <= _MAX_COLUMNS:
        return []
    step = len(columns[names[0]]) // _MAX_ROWS + 1
    values = {name: numbers(columns[name].iloc[::step]) for name in (*names, *fits)}
    known = np.all([np.isfinite(values[name]) for name in names], axis=0)
    if known.sum() < _MIN_ROWS:
        return []
    values = {name: one[known] for name, one in values.items()}
    ranks = dict(zip(values, unit_ranks(values.values()), strict=True))
    even: list[str] = []

    def is_decided(name: str) -> bool:
        return bool(even) and _explained(ranks[name], [ranks[x] for x in even]) > _MIN_EXPLAINED

    def spans_widely(name: str) -> bool:
        chi2 = 2 * log_likelihood_sign(name, columns) * values[name][np.isfinite(values[name])]
        span = np.ptp(np.quantile(chi2, [0.1, 0.9])) if len(chi2) else 0
        return bool(span > _MIN_SPAN_OF_CHI2 * np.sqrt(len(names)))

    if not (fits := list(filter(spans_widely, fits))):
        return []
    for name in names:
        if _is_uniform(values[name]) and not is_decided(name):
            even.append(name)
    if not any(map(is_decided, fits)):
        return []
    return [name for name in names if name in even or not is_decided(name)]


def curve_axis(columns: Columns, guesses: dict[str, Guess]) -> list[str]:
    """The first column, if it runs one way and the others are smooth functions of it, as in a
    model's table. A trajectory that keeps returning has a density, and is no scan."""
    names = _coordinates(guesses)
    if len(names) < 2 or len(columns[names[0]]) < _MIN_ROWS:
        return []
    steps = np.diff(numbers(columns[names[0]]))
    if not (np.all(steps > 0) or np.all(steps < 0)):
        return []
    # Between close rows, a smooth column changes by little more than its rounding.
    every = len(steps) // _MIN_ROWS or 1
    return names[:1] * all(_is_smooth(numbers(columns[name].iloc[::every])) for name in names)


def _coordinates(guesses: dict[str, Guess]) -> list[str]:
    return [name for name, guess in guesses.items() if guess is COORDINATE]


def _is_uniform(values: Floats) -> bool:
    """Linearly or in the logarithm."""
    values, even = np.sort(values), np.linspace(0, 1, len(values))
    most = min(_MAX_DISTANCE / np.sqrt(len(values)), _MAX_DISTANCE_OF_FEW)
    forms = [values, np.log(values)] if values[0] > 0 else [values]
    return any(
        np.abs(one - one[0] - even * np.ptp(one)).max() < most * np.ptp(one) for one in forms
    )


def _explained(target: Floats, terms: list[Floats]) -> float:
    """The adjusted R² of a polynomial, with as many kinds of term as the rows allow."""
    rows, design = len(target), [np.ones(len(target))]
    powers = [[term**degree for term in terms] for degree in range(1, _DEGREE + 1)]
    for more in (*powers[:2], [a * b for a, b in combinations(terms, 2)], *powers[2:]):
        design += more * (_MIN_ROWS_PER_TERM * (len(design) + len(more)) <= rows)
    matrix = np.column_stack(design)
    fitted = matrix @ np.linalg.lstsq(matrix.T @ matrix, matrix.T @ target)[0]
    return float(1 - np.square(target - fitted).sum() / (rows - len(design)))


def _is_smooth(values: Floats) -> bool:
    if not np.isfinite(values).all():
        return False
    step, change = (np.median(np.abs(np.diff(values, order))) for order in (1, 2))
    return bool(change <= _MAX_ROUGHNESS * step) and seldom_returns(unit_ranks([values])[0])
