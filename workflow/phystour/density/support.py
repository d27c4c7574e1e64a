"""Where a density may be positive."""

import math
from dataclasses import dataclass

from phystour.density.tally import Tally

# About two rows lie within a bandwidth of the last one in a tail that fades out.
_ROWS_AT_A_SHARP_EDGE = 12


@dataclass(frozen=True)
class Support:
    lower: float = -math.inf
    upper: float = math.inf
    periodic: bool = False
    """Whether `lower` and `upper` are the same point of a circle."""

    def logarithm(self) -> "Support":
        lower = math.log(self.lower) if self.lower > 0 else -math.inf
        return Support(lower, math.log(self.upper))


def with_sharp_edges(support: Support, column: Tally, effective_rows: float) -> Support:
    """Adds the bounds that nobody declared: the ends at which rows stop without thinning out."""
    if support.periodic:
        return support
    values, lower, upper = column.values, support.lower, support.upper
    reach = min(column.spread, column.standard_deviation) * effective_rows**-0.2
    worth = effective_rows * column.squares.sum()

    def crowded(rows: slice) -> bool:
        share, squares = column.shares[rows].sum(), column.squares[rows].sum()
        return bool(worth * share**2 > _ROWS_AT_A_SHARP_EDGE * squares)

    if values[0] - lower > reach and crowded(slice(values.searchsorted(values[0] + reach))):
        lower = max(lower, values[0] - column.step / 2)
    if upper - values[-1] > reach and crowded(slice(values.searchsorted(values[-1] - reach), None)):
        upper = min(upper, values[-1] + column.step / 2)
    return Support(float(lower), float(upper))
