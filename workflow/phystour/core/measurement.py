"""Standard errors and their correlations, from the forms in which tables give them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats


@dataclass(frozen=True)
class ErrorCorrelation:
    first: str
    second: str
    column: str
    is_covariance: bool = False


def standard_error(
    parts: Sequence[str | float], read: Callable[[str], Floats], rows: int
) -> Floats:
    """The mean size of a lower and an upper error. A single error that is negative is a gap."""
    sides = [read(part) if isinstance(part, str) else np.full(rows, part) for part in parts]
    error = sides[0] if len(sides) == 1 else (abs(sides[0]) + abs(sides[1])) / 2
    return np.where(np.isfinite(error) & (error >= 0), error, np.nan)


def correlation_of_errors(
    given: ErrorCorrelation, values: Floats, first: Floats, second: Floats
) -> Floats:
    """NaN where the numbers can be no correlation; rounding may step just past 1."""
    with np.errstate(all="ignore"):
        correlation = values / (first * second) if given.is_covariance else values
    return np.where(abs(correlation) < 1.01, np.clip(correlation, -1, 1), np.nan)
