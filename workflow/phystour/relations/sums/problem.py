"""One target, and the operands from which its formula may be built."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations.sums.form import DEGREE, EXPONENTIAL, Operand

_POWERS_OF_ONE_SIGN = (0.5, -0.5, EXPONENTIAL)
# Noise may carry this share of a positive target's rows below zero, so the rows nearest to zero
# say nothing about its reciprocal, its square or its logarithm.
_NEAR_ZERO = 0.2
# The least span and the largest size of a column that may be an angle, and its frequency.
_ANGLE_UNITS = ((0.5, 4 * math.pi, 1.0), (30.0, 360.0, DEGREE))
# Columns are added, to each other or to 1, only if their sizes are within this factor.
_COMPARABLE = 30.0
_TINY, _PRECISION, _EPSILON = 1e-30, 1e-10, 1e-15
_MIN_SPREAD_OF_A_BEND = 1e-5


@dataclass(frozen=True)
class Problem:
    """The target and each operand are in units of their typical size."""

    target: Floats
    unit: float
    """It has the sign of most of the target's values."""
    operands: list[Operand]
    """The plain columns come first."""
    logs: Floats
    """Rows × operands: ln |operand|, less `log_units`."""
    log_units: Floats
    negative: Bools
    positive: Bools
    """The operands that any power can be taken of."""
    shares: Floats
    size: float
    """The number of independent rows."""

    @cached_property
    def plain(self) -> Bools:
        return np.array([one.is_column for one in self.operands])

    @cached_property
    def has_root(self) -> Bools:
        return self.positive | (self.plain & ~self.negative.any(axis=0))

    @cached_property
    def spread(self) -> float:
        """Of the target without its far tails, which is small if it has a large offset."""
        return float(np.std(self.target.clip(-10, 10)))

    @property
    def precision(self) -> float:
        """A smaller residual is that of the arithmetic."""
        return max(_PRECISION * self.spread, _EPSILON)

    @cached_property
    def powers(self) -> tuple[float, ...]:
        """Those to which the sum may be raised. All are alike for a target that hardly varies."""
        if self.spread < _MIN_SPREAD_OF_A_BEND:
            return (1.0,)
        one_sign = np.mean(self.target <= 0) < _NEAR_ZERO
        return (1.0, -1.0, *(_POWERS_OF_ONE_SIGN if one_sign else ()))

    @cached_property
    def noise_floors(self) -> Floats:
        """Sizes of the target below which the noise may stop falling with it."""
        least, largest = np.quantile(np.abs(self.target[self.target != 0]), [0.01, 1])
        return np.array([least / 3, 1, 10 * largest])

    def products(self, exponents: Floats) -> Floats:
        """Rows × terms, from terms × operands."""
        used = np.flatnonzero(exponents.any(axis=0))
        values = np.exp(self.logs[:, used] @ exponents[:, used].T)
        if len(signed := used[~self.positive[used]]):
            flips = (self.negative[:, signed] @ exponents[:, signed].T).astype(np.int64)
            values *= 1 - 2 * (flips & 1)
        return values

    def linearised(self, power: float) -> tuple[Floats, Floats]:
        """What the sum must equal, and the weights that turn its misses into those of the target.

        Until a formula fits, the noise is unknown, so they lie between absolute and relative.
        """
        weights = np.sqrt(self.shares / (1 + self.target**2))
        if power == 1:
            return self.target, weights
        size = np.abs(self.target) if power == -1 else self.target
        counts = size > max(np.quantile(size, _NEAR_ZERO), 0)
        target = np.where(counts, self.target, 1.0)
        if power == EXPONENTIAL:
            return np.log(target), weights * counts * target
        total = target ** (1 / power)
        return total, weights * counts * np.abs(power * target / total)

    def thinned(self, most: int) -> "Problem":
        rows = slice(None, None, -(-len(self.target) // most))
        shares = self.shares[rows] / self.shares[rows].sum()
        return replace(
            self,
            target=self.target[rows],
            logs=self.logs[rows],
            negative=self.negative[rows],
            shares=shares,
            size=min(self.size, len(shares)),
        )


def pose(
    target: Floats,
    columns: Mapping[str, Floats],
    periods: Mapping[str, float],
    shares: Floats,
    size: float,
    *,
    only_columns: bool = False,
) -> Problem:
    """A periodic column enters only through sines and cosines."""
    lines = {name: column for name, column in columns.items() if name not in periods}
    operands = list(map(Operand, lines))
    if not only_columns:
        operands += [*_sums(lines), *_waves(columns, periods)]
        operands += _logarithms([name for name, column in lines.items() if column.min() > 0])
    values = np.column_stack([one.evaluate(columns) for one in operands])
    varies = np.ptp(values, axis=0) > 0
    operands, values = [operands[at] for at in np.flatnonzero(varies)], values[:, varies]
    logs = np.log(np.where(values == 0, _TINY * np.abs(values).max(axis=0), np.abs(values)))
    log_units = np.average(logs, axis=0, weights=values != 0)
    unit = math.copysign(_typical(target), np.median(target))
    positive = (values > 0).all(axis=0) & np.array([one.function != "ln" for one in operands])
    return Problem(
        target / unit,
        unit,
        operands,
        logs - log_units,
        log_units,
        values < 0,
        positive,
        shares,
        size,
    )


def _typical(column: Floats) -> float:
    return float(np.median(np.abs(column[column != 0])))


def _sums(columns: Mapping[str, Floats]) -> Iterator[Operand]:
    """Each difference is taken the way round that is mostly positive."""
    sizes: dict[str | None, float] = {None: 1.0}
    sizes |= {name: _typical(column) for name, column in columns.items()}
    for left, right in combinations(sizes, 2):
        if 1 / _COMPARABLE < sizes[left] / sizes[right] < _COMPARABLE:
            yield Operand(left, "+", right)
            difference = Operand(left, "-", right)
            yield (
                difference if difference.evaluate(columns).mean() > 0 else Operand(right, "-", left)
            )


def _logarithms(names: list[str]) -> Iterator[Operand]:
    yield from (Operand(name, function="ln") for name in names)
    yield from (Operand(right, "/", left, "ln") for left, right in combinations(names, 2))


def functions_of(columns: Mapping[str, Floats], periods: Mapping[str, float]) -> Iterator[Operand]:
    """Of each column that may be an angle or a rapidity."""
    for name, column in columns.items():
        if frequency := _frequency(periods[name]) if name in periods else _angle_unit(column):
            yield Operand(name, function="cos", frequency=frequency)
            yield Operand(name, function="sin", frequency=frequency)
        if name not in periods and frequency == 1 and column.min() < -1 and column.max() > 1:
            yield Operand(name, function="cosh")
            yield Operand(name, function="sinh")


def _waves(columns: Mapping[str, Floats], periods: Mapping[str, float]) -> Iterator[Operand]:
    """With those of two angles in the same unit, and of a phase such as ω t."""
    yield from (singles := list(functions_of(columns, periods)))
    for function in ("cos", "sin"):
        for first, second in combinations([one for one in singles if one.function == function], 2):
            if first.frequency == second.frequency:
                yield replace(first, operation="-", right=second.left)
                yield replace(first, operation="+", right=second.left)
                if first.frequency == 1 and periods.keys().isdisjoint({first.left, second.left}):
                    yield replace(first, operation="*", right=second.left)


def _frequency(period: float) -> float:
    """In radians or degrees if that is a whole number, and else with as many digits as matter."""
    exact = math.tau / period
    whole = (round(exact / unit) * unit for unit in (1.0, DEGREE))
    return next(
        (one for one in whole if math.isclose(one, exact, rel_tol=1e-4)), float(f"{exact:.9g}")
    )


def _angle_unit(column: Floats) -> float:
    """In radians. 0 if the column can be an angle neither in radians nor in degrees."""
    span, size = np.ptp(column), np.abs(column).max()
    return next((one for least, most, one in _ANGLE_UNITS if span >= least and size <= most), 0.0)
