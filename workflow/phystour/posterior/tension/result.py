"""What the comparison of runs finds. Each pair of numbers is in the order of the runs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.periods import Cut

MIN_TENSION = 2.0
"""In σ. Runs that are nearer than this are called consistent."""
NUISANCE, NO_ROOM = "nuisance", "more parameters than the samples can compare"


@dataclass(frozen=True)
class Combination:
    """The few parameters along which two runs are farthest apart."""

    form: Literal["power", "linear"]
    terms: dict[str, float]
    """Column → exponent or coefficient. The first is 1."""
    means: list[float]
    spreads: list[float]
    separation: float
    """The distance of the means in standard deviations of the difference. It is no tension,
    because the direction was chosen to make it large."""
    share: float
    """Of the separation that all parameters give together."""

    def apply(self, values: Floats) -> Floats:
        """`values` has the columns of `terms`."""
        factors = np.array(list(self.terms.values()))
        return np.exp(np.log(values) @ factors) if self.form == "power" else values @ factors


@dataclass(frozen=True)
class Shift:
    """One parameter in both runs."""

    column: str
    medians: list[float]
    lowers: list[float]
    uppers: list[float]
    """With `lowers`, the central 68%."""
    shift: float
    """The second mean less the first, in standard deviations of the difference."""
    width_ratio: float
    """The second standard deviation over the first."""
    divergence: float
    """Jensen–Shannon, in bits, less what the samples' noise adds."""
    has_changed: bool
    """Whether the divergence is beyond noise, and large enough to matter."""
    follows: str | None
    """A parameter that changes more, with which this one is closely correlated."""


@dataclass(frozen=True)
class Tension:
    runs: list[str]
    sigma: float
    error: float
    """From the finite samples and the fit. NaN for a bound."""
    is_bound: bool
    columns: list[str]
    """Those in which `sigma` is measured."""
    left_out: dict[str, str]
    """Each other shared column → why."""
    combination: Combination
    shifts: list[Shift]
    """The largest divergence first."""
    cuts: dict[str, Cut]
    """Where periodic columns are cut for this pair."""

    @property
    def is_consistent(self) -> bool:
        return self.sigma < MIN_TENSION and not self.is_bound


@dataclass(frozen=True)
class Tensions:
    pairs: list[Tension]
    """The largest tension first."""
    notes: list[str]
