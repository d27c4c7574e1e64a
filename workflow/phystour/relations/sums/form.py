"""A sum of products, as it is stored and evaluated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from phystour.core.arrays import Floats

DEGREE = np.pi / 180
EXPONENTIAL = 0.0
"""In place of a power of the sum, as in Box and Cox's (1964) family."""

_OPERATIONS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_FUNCTIONS = {"sin": np.sin, "cos": np.cos, "ln": np.log, "sinh": np.sinh, "cosh": np.cosh}


@dataclass(frozen=True)
class Operand:
    """function(frequency × (left operation right)), such as x, 1 + x, ln x or cos(a − b)."""

    left: str | None
    """A column, or None for the number 1."""
    operation: Literal["", "+", "-", "*", "/"] = ""
    right: str | None = None
    function: Literal["", "sin", "cos", "ln", "sinh", "cosh"] = ""
    frequency: float = 1.0

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.left, self.right) if name is not None]

    @property
    def is_column(self) -> bool:
        return not (self.operation or self.function)

    @property
    def is_logarithm_of_a_column(self) -> bool:
        return self.function == "ln" and not self.operation

    def evaluate(self, columns: Mapping[str, Floats]) -> Floats:
        left, right = (1.0 if name is None else columns[name] for name in (self.left, self.right))
        inner = np.asarray(_OPERATIONS[self.operation](left, right) if self.operation else left)
        return _FUNCTIONS[self.function](self.frequency * inner) if self.function else inner


@dataclass(frozen=True)
class Factor:
    operand: Operand
    exponent: float
    error: float = 0.0
    """Of an exponent that is no simple fraction."""


@dataclass(frozen=True)
class Product:
    coefficient: float
    factors: list[Factor]
    error: float = 0.0
    """The standard error of a coefficient that was fitted."""

    def evaluate(self, columns: Mapping[str, Floats]) -> Floats:
        product = np.full(len(next(iter(columns.values()))), self.coefficient)
        for factor in self.factors:
            product *= factor.operand.evaluate(columns) ** factor.exponent
        return product


@dataclass(frozen=True)
class SumOfProducts:
    """front × (Σ terms) ^ power, or front × exp(Σ terms). Its numbers are as printed."""

    front: Product
    terms: list[Product]
    """Empty when `front` is the whole formula."""
    power: float = 1.0
    relative: bool = False
    """The scatter grows in proportion to the target."""
    window: tuple[float, float] | None = None
    """For a sum of angles, the start and the length of the period into which it is wrapped."""

    @property
    def factors(self) -> list[Factor]:
        return [factor for product in (self.front, *self.terms) for factor in product.factors]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.factors for name in one.operand.columns))

    @property
    def is_power_law(self) -> bool:
        return not self.terms and all(one.operand.is_column for one in self.factors)

    @property
    def is_polynomial(self) -> bool:
        plain = (
            one.exponent > 0 and one.exponent % 1 == 0 and not one.operand.function
            for one in self.factors
        )
        return all(plain) and self.power == 1 and not self.window

    @property
    def is_linear(self) -> bool:
        degree = len(self.front.factors) + max((len(one.factors) for one in self.terms), default=0)
        return self.is_polynomial and degree <= 1 and all(one.exponent == 1 for one in self.factors)

    def evaluate(self, columns: Mapping[str, Floats]) -> Floats:
        value = self.front.evaluate(columns)
        if self.terms:
            value *= raised(np.sum([one.evaluate(columns) for one in self.terms], 0), self.power)
        if self.window:
            start, period = self.window
            return start + np.mod(value - start, period)
        return value

    def residual(self, target: Floats, predicted: Floats) -> Floats:
        if self.window:
            period = self.window[1]
            return np.mod(target - predicted + period / 2, period) - period / 2
        return np.log(target / predicted) if self.relative else target - predicted


def raised(total: Floats, power: float) -> Floats:
    return np.exp(total) if power == EXPONENTIAL else total**power
