"""The shared parameters in which a tension is measured."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats
from phystour.posterior.tension.samples import Samples

_ROWS = 4_000
_MAX_IN_PRODUCTS = 12
# Of a column's spread: what a quadratic leaves of a smooth function, and what rounding leaves.
_LEFT_OF_A_FUNCTION, _LEFT_BY_ROUNDING = 0.015, 1e-4
_MAX_SHARE_OF_OFFSET = 0.25
_HANDICAP_OF_DERIVED = 0.005
_MAX_DEPARTURE_FROM_FLAT, _MAX_SHARE_EXPLAINED = 0.03, 0.05


class _Residuals:
    """What quadratics in the columns taken so far leave of every column."""

    def __init__(self, table: Floats, max_in_products: int = _MAX_IN_PRODUCTS) -> None:
        self._table = moments.standardise(table, np.ones(len(table)))
        self._max_in_products = max_in_products
        self._basis = np.full((len(table), 1), len(table) ** -0.5)
        self._taken: list[Floats] = []
        self.left = self._table.copy()

    def take(self, column: int) -> None:
        new = self._table[:, column]
        self._taken.append(new)
        factors = self._taken if len(self._taken) <= self._max_in_products else []
        terms = np.column_stack([new, *(new * factor for factor in factors)])
        terms -= self._basis @ (self._basis.T @ terms)
        sizes, axes = np.linalg.eigh(terms.T @ terms)
        real = sizes > 1e-10 * len(terms)
        added = terms @ (axes[:, real] / np.sqrt(sizes[real]))
        self._basis = np.hstack([self._basis, added])
        self.left -= added @ (added.T @ self.left)


def independent_columns(
    first: Samples,
    second: Samples,
    derived: Bools,
    most: int,
    leading: list[int],
    rng: np.random.Generator,
) -> tuple[list[int], list[int]]:
    """Columns of which none is a function of the others, and those for which there was no room.

    After the `leading` ones, the next is the one whose differences are nearest to Gaussian: their
    density is then known best.
    """
    ones, others = (run.values[run.draw(_ROWS, rng)] for run in (first, second))
    straight, curved = _Residuals(ones - others, 0), _Residuals(ones - others)
    pooled = np.vstack([ones[::2], others[::2]])
    positive = pooled.min(axis=0) > 0
    logged = np.where(positive, np.log(np.where(positive, pooled, 1.0)), pooled)
    run = np.repeat([0.0, 1.0], _ROWS // 2)
    fits = [_Residuals(np.column_stack([table, run])) for table in (pooled, logged)]
    chosen: list[int] = []
    is_open = np.ones(len(derived), bool)
    while is_open.any() and len(chosen) < most:
        cost = _negentropy(straight.left, curved.left) + _HANDICAP_OF_DERIVED * derived
        cost[leading] = -1.0
        column = int(np.argmin(np.where(is_open, cost, np.inf)))
        chosen.append(column)
        is_open[column] = False
        for residuals in (straight, curved, *fits):
            residuals.take(column)
        for fit in fits:
            is_open &= ~_are_functions(fit.left, derived | derived[chosen].any())
    return sorted(chosen), np.flatnonzero(is_open).tolist()


def _negentropy(straight: Floats, curved: Floats) -> Floats:
    """Of each column given the others: from its bend, and its moments (Jones and Sibson, 1987)."""
    variance, left = ((part**2).mean(axis=0) + 1e-20 for part in (straight, curved))
    squares = straight**2 / variance
    skewness = (squares * straight).mean(axis=0) / np.sqrt(variance)
    kurtosis = (squares**2).mean(axis=0) - 3
    return np.asarray(np.log(variance / left) / 2 + skewness**2 / 12 + kurtosis**2 / 48)


def _are_functions(residuals: Floats, by_definition: Bools) -> Bools:
    """The last residual is that of the run's number.

    An offset between the runs across a thin degeneracy is a tension, and keeps its column. In a
    derived column it is a convention, such as whether neutrinos count as matter.
    """
    left, run = residuals[:, :-1], residuals[:, -1]
    total = (left**2).mean(axis=0)
    offset = (run @ left) ** 2 / (len(run) * (run @ run) + 1e-20)
    within = total - offset
    is_same = by_definition | (offset < _MAX_SHARE_OF_OFFSET * total)
    return np.asarray(within < np.where(is_same, _LEFT_OF_A_FUNCTION, _LEFT_BY_ROUNDING) ** 2)


def unconstrained_columns(
    run: Samples, other: Samples, columns: list[int], rng: np.random.Generator
) -> list[int]:
    """Those in which `run` is flat wherever `other` lies, whatever its other columns are.

    They leave the tension as it is, and would only add noise to the density.
    """
    table = run.values[run.draw(_ROWS, rng)]
    rows = min(run.effective_rows, _ROWS)
    found = []
    for column in columns:
        values = np.sort(table[:, column])
        departure = np.abs(values - np.linspace(values[0], values[-1], _ROWS)).max()
        # 1.63 is the 99% point of Kolmogorov's distribution; a Gaussian departs by 0.15 or more.
        allowed = min(_MAX_DEPARTURE_FROM_FLAT + 1.63 / np.sqrt(rows), 0.1) * np.ptp(values)
        median = moments.quantiles(other.values[:, column], other.weights, 0.5)
        if departure > allowed or not values[0] <= median <= values[-1]:
            continue
        rest = [one for one in columns if one != column]
        # A ring or a funnel shows in the square.
        square = (table[:, column] - values.mean()) ** 2
        residuals = _Residuals(np.column_stack([table[:, column], square, table[:, rest]]))
        for number in range(len(rest)):
            residuals.take(number + 2)
        terms = len(rest) + min(len(rest), _MAX_IN_PRODUCTS) ** 2 / 2
        if 1 - residuals.left[:, :2].var(axis=0).min() < _MAX_SHARE_EXPLAINED + 2 * terms / rows:
            found.append(column)
    return found
