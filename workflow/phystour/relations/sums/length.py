"""How long a formula is to describe, in nats (Rissanen, 1978)."""

import math
from functools import lru_cache

import numpy as np

from phystour.core.arrays import Floats
from phystour.relations.fractions import as_fraction
from phystour.relations.sums.form import Operand

_COLUMN, _OPERATION, _FUNCTION, _NEGATIVE, _OUTER_POWER, _DECIMAL = 1.5, 1.5, 2.0, 0.3, 1.0, 4.5


def of_operand(operand: Operand) -> float:
    symbols = _OPERATION * bool(operand.operation) + _FUNCTION * bool(operand.function)
    return _COLUMN * len(operand.columns) + symbols


@lru_cache(maxsize=1000)
def of_exponent(exponent: float) -> float:
    """p/q takes ln p + 2 ln q, much as in Udrescu et al. (2020, arXiv:2006.10782)."""
    if not (fraction := as_fraction(exponent)):
        return _DECIMAL
    return math.log(abs(fraction.numerator) * fraction.denominator**2) + _NEGATIVE * (exponent < 0)


def of_number(size: float) -> float:
    """One that is fitted to so many rows (Schwarz, 1978)."""
    return math.log(size) / 2


def common_exponents(exponents: Floats) -> Floats:
    """Of the factor that all terms share."""
    return np.maximum(exponents.min(axis=0), 0) + np.minimum(exponents.max(axis=0), 0)


def of_formula(operands: list[Operand], exponents: Floats, power: float, size: float) -> float:
    common = common_exponents(exponents) * bool(power)
    written = np.vstack([exponents - common, common * power])
    factors = sum(
        of_operand(operands[at]) + of_exponent(float(written[term, at]))
        for term, at in np.argwhere(written).tolist()
    )
    return factors + len(exponents) * of_number(size) + _OUTER_POWER * (power != 1)
