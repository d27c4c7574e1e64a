"""A scaling law, as it is stored and as the Python interface returns it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.relations.relation import Relation


@dataclass(frozen=True)
class Law(Relation):
    """target = level + Σ term × column, with log10 of each column in `logarithms`.

    The form is `power` if that is all of them, and `logarithmic` if it is some. `errors` are
    standard uncertainties. `r2` and both scatters leave out the bad rows, and are of log10 of
    the target if it is in `logarithms`.
    """

    logarithms: list[str] = field(default_factory=list)
    constant_error: float = 0.0
    orthogonal: bool = False
    """The intrinsic scatter was fitted across the plane, and not in the target alone."""
    terms_if_not_orthogonal: list[float] = field(default_factory=list)
    with_errors: list[str] = field(default_factory=list)
    fractions: dict[str, str] = field(default_factory=dict)
    """Column → the simple fraction that its exponent is close to."""
    offsets_by: str | None = None
    offsets: dict[str, float] = field(default_factory=dict)
    """Value of that label → what takes the place of `level`, which is their mean."""
    offset_errors: dict[str, float] = field(default_factory=dict)
    rows: int = 0
    bad_rows: list[int] = field(default_factory=list)
    """Their numbers in the input, from 1, farthest first."""

    def predict(self, frame: pd.DataFrame) -> Floats:
        """NaN for a value of the label that has no offset."""
        total = np.full(len(frame), self.level)
        if self.offsets_by:
            total = frame[self.offsets_by].map(level_name).map(self.offsets).to_numpy(float)
        for name, term in self.terms.items():
            values = self.column(frame, name)
            total = total + term * (np.log10(values) if name in self.logarithms else values)
        return 10**total if self.target in self.logarithms else total

    def residual(self, frame: pd.DataFrame) -> Floats:
        target, predicted = self.column(frame, self.target), self.predict(frame)
        in_dex = self.target in self.logarithms
        return np.log10(target / predicted) if in_dex else target - predicted


@dataclass(frozen=True)
class Laws:
    notes: list[str]
    laws: list[Law] = field(default_factory=list)


def level_name(value: object) -> str:
    """Gaps turn a column's whole numbers into floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def figure_name(position: int) -> str:
    return f"law-{position + 1}"
