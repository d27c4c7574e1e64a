"""An angle that is a sum of others, up to whole periods."""

import math
from collections.abc import Iterator

import numpy as np

from phystour.core.arrays import Floats
from phystour.relations.candidate import MIN_UNEXPLAINED
from phystour.relations.rounding import Rounding
from phystour.relations.sums.form import Factor, Operand, Product, SumOfProducts
from phystour.relations.sums.rows import Rows

_PERIODS = (math.tau, math.pi, 360.0, 180.0)
_MULTIPLES = (1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_MAX_ANGLES, _MAX_ROWS = 16, 300
# A column that nobody declared periodic must fill a period, to within this share at each end.
_MARGIN = 0.05
_MIN_RESULTANT = 0.8
# The factor by which a further angle must cut the scatter.
_WORTH_AN_ANGLE = 1.5


def window_of(rows: Rows, column: int) -> tuple[float, float] | None:
    """The start and the length of the period in which a column lies, if it is or may be one."""
    low, high = rows.table.ranges[column]
    declared = rows.table.periods.get(rows.table.names[column])
    for period in [declared] if declared else _PERIODS:
        for start in (0.0, -period / 2):
            inside = start - _MARGIN * period < low and high < start + (1 + _MARGIN) * period
            if inside and (declared or high - low > (1 - 2 * _MARGIN) * period):
                return start, period
    return (float(low), declared) if declared else None


def sum_of_angles(rows: Rows, target: int, others: list[int]) -> SumOfProducts | None:
    """Of up to three, in whole multiples: those with the longest mean resultant (Mardia and Jupp,
    2000), and no more of them than are needed."""
    if (window := window_of(rows, target)) is None:
        return None
    period = window[1]
    terms = list(_multiples(rows, others, period))
    if not terms:
        return None
    few = slice(None, None, -(-len(rows.shares) // _MAX_ROWS))
    parts = np.column_stack([multiple * rows.column(at) for at, multiple in terms])
    turns = np.exp(-1j * math.tau / period * parts[few]).astype(np.complex64)
    own = np.exp(1j * math.tau / period * rows.column(target)[few]) * rows.shares[few]
    own = (own / rows.shares[few].sum()).astype(np.complex64)
    columns = np.array([at for at, _ in terms])
    ascending = columns[:, None] < columns
    first, second = np.nonzero(ascending)
    pairs = (turns[:, first] * turns[:, second]) * own[:, None]
    triples = np.abs(pairs.T @ turns) * ascending[second]
    options = [[int(np.argmax(np.abs(own @ turns)))]]
    if len(first):
        pair = np.argmax(np.abs(pairs.sum(axis=0)))
        best, third = np.unravel_index(np.argmax(triples), triples.shape)
        options += [[first[pair], second[pair]]]
        options += [[first[best], second[best], int(third)]] * bool(triples.any())
    fits = [
        _offset(rows, rows.column(target) - parts[:, one].sum(axis=1), period) for one in options
    ]
    scatters = [scatter * _WORTH_AN_ANGLE**count for count, (_, scatter) in enumerate(fits)]
    chosen = int(np.argmin(scatters))
    offset, scatter = fits[chosen]
    if (math.tau * scatter / period) ** 2 > -2 * math.log(_MIN_RESULTANT):
        return None
    products = [
        Product(multiple, [Factor(Operand(rows.table.names[at]), 1.0)])
        for at, multiple in sorted((terms[one] for one in options[chosen]), key=lambda t: t[1] < 0)
    ]
    if offset := Rounding.within(scatter, 1, exact=scatter < 1e-5 * period).constant(offset):
        products.append(Product(offset, [], scatter / math.sqrt(rows.size)))
    return SumOfProducts(Product(1.0, []), products, window=window)


def _multiples(rows: Rows, others: list[int], period: float) -> Iterator[tuple[int, float]]:
    """Those of columns that may be angles in the same unit. A whole period of theirs must leave
    the sum where it was."""
    table = rows.table
    spans, sizes = np.ptp(table.ranges, axis=1), np.abs(table.ranges).max(axis=1)
    angles = [at for at in others if spans[at] > period / 10 and sizes[at] <= 4 * period]
    angles.sort(key=lambda at: (table.names[at] not in table.periods, not window_of(rows, at)))
    for at in sorted(angles[:_MAX_ANGLES]):
        for multiple in _MULTIPLES:
            turns = multiple * table.periods.get(table.names[at], period) / period
            if math.isclose(turns, round(turns), rel_tol=1e-4):
                yield at, multiple


def _offset(rows: Rows, difference: Floats, period: float) -> tuple[float, float]:
    """Its circular mean, and the scatter about that."""
    phases = np.exp(1j * math.tau / period * difference)
    mean = np.angle(rows.shares @ phases)
    scatter = math.sqrt(rows.shares @ np.angle(phases * np.exp(-1j * mean)) ** 2)
    return float(mean * period / math.tau), max(scatter, MIN_UNEXPLAINED / 10) * period / math.tau
