"""What the data constrain, beyond the prior."""

from dataclasses import dataclass, field
from typing import Literal

from phystour.core.dataset import Dataset


@dataclass(frozen=True)
class Width:
    ratio: float
    """The posterior's standard deviation over the prior's."""
    prior_dominated: bool


@dataclass(frozen=True)
class Mode:
    form: Literal["power", "linear"]
    terms: dict[str, float]
    """Column → exponent or coefficient, as printed."""
    gain: float
    value: float
    error: float


@dataclass(frozen=True)
class Constrained:
    notes: list[str]
    number: float | None = None
    """None if the prior is unknown."""
    columns: list[str] = field(default_factory=list)
    modes: list[Mode] = field(default_factory=list)
    widths: dict[str, Width] = field(default_factory=dict)
    runs: "dict[str, Constrained]" = field(default_factory=dict)

    @property
    def prior_dominated(self) -> list[str]:
        return [name for name, width in self.widths.items() if width.prior_dominated]


def compare_with_prior(dataset: Dataset, seed: int) -> Constrained:
    return Constrained([])
