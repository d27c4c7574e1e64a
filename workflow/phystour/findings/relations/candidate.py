"""A possible description of one column, before its coefficients and errors are worked out."""

from dataclasses import dataclass

from phystour.arrays import Floats
from phystour.findings.relations.relation import Form

SHORT = 3
"""The most terms in an approximate relation that sets its target aside."""
STRONG_R2 = 0.97
# Loose enough for files that keep six digits.
_EXACT = 3e-4
# Sums of squares in float64 resolve no less.
LEAST_UNEXPLAINED = 1e-6


@dataclass(frozen=True)
class Candidate:
    target: int
    form: Form
    columns: tuple[int, ...]
    unexplained: float
    """√(1 − R²) on held-out rows."""
    cost: float
    """Minus the log-likelihood per row, up to a constant: comparable between forms."""
    coefficients: Floats
    """Of the standardised columns."""
    intervals: int = 0
    """Between the knots of a curve."""
    exponential: bool = False
    """A power law in exp(column) instead of the column."""
    loose_in_bulk: bool = False
    """Its scatter is negligible only beside the spread of a few huge values."""

    @property
    def r2(self) -> float:
        return 1 - self.unexplained**2

    @property
    def exact(self) -> bool:
        return self.form != "curve" and self.unexplained <= _EXACT and not self.loose_in_bulk

    @property
    def sets_aside(self) -> bool:
        return self.exact or (len(self.columns) <= SHORT and self.r2 >= STRONG_R2)
