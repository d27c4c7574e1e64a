"""A possible description of one column, before its coefficients and errors are worked out."""

from dataclasses import dataclass

from phystour.core.arrays import Floats
from phystour.relations.relation import Form
from phystour.relations.sums.form import SumOfProducts

SHORT = 3
"""The most terms in a formula that is taken at a glance, and in a curve."""
STRONG_R2 = 0.97
# Loose enough for files that keep six digits.
EXACT = 3e-4
# Sums of squares in float64 resolve no less.
MIN_UNEXPLAINED = 1e-6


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
    weak_in_bulk: bool = False
    """Its scatter is negligible only beside the spread of a few huge values."""
    leaves_noise: bool = False
    """Its residual was examined, and holds no structure."""
    sum: SumOfProducts | None = None
    """Of the form "sum", which has no `coefficients`."""
    residual: Floats | None = None
    """Of a sum, standardised."""
    polynomial: "Candidate | None" = None
    """Of a curve: a sum that fits as well."""

    @property
    def in_logarithms(self) -> bool:
        return self.form == "power" or bool(self.sum and self.sum.relative)

    @property
    def r2(self) -> float:
        return 1 - self.unexplained**2

    @property
    def exact(self) -> bool:
        return self.form != "curve" and self.unexplained <= EXACT and not self.weak_in_bulk

    @property
    def sets_aside(self) -> bool:
        """A long law may be no definition, but a thin direction of the cloud that holds a view."""
        explained = len(self.columns) <= SHORT or self.leaves_noise
        return self.exact or (explained and self.r2 >= STRONG_R2)
