"""What the comparison of runs finds. Each pair of numbers is in the order of the runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.periods import Cut

Form = Literal["power", "linear"]

MIN_TENSION = 2.0
"""In σ. Runs that are nearer than this are called consistent."""
_MAX_PAIRS_SHOWN = 3
NUISANCE, FUNCTION = "nuisance", "a function of the others"
NO_ROOM = "more parameters than the samples can compare"


@dataclass(frozen=True)
class Combination:
    """The few parameters along which two runs are farthest apart."""

    form: Form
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

    @property
    def plane(self) -> list[str]:
        """The two parameters that show the runs farthest apart, if there are two."""
        moved = sorted(
            self.shifts, key=lambda one: (one.column not in self.columns, -abs(one.shift))
        )
        return list(dict.fromkeys([*self.combination.terms, *(one.column for one in moved)]))[:2]

    def wrapped(self, table: pd.DataFrame, columns: Iterable[str]) -> Floats:
        values = {name: table[name].to_numpy() for name in columns}
        return np.column_stack(
            [
                self.cuts[name].apply(one) if name in self.cuts else one
                for name, one in values.items()
            ]
        )

    def along(self, table: pd.DataFrame) -> Floats:
        """The combination at each row."""
        return self.combination.apply(self.wrapped(table, self.combination.terms))


@dataclass(frozen=True)
class Tensions:
    pairs: list[Tension]
    """The largest tension first, then the consistent pairs whose parameters change most."""
    notes: list[str]

    @property
    def shown(self) -> dict[str, Tension]:
        """The pairs that get a sentence, figures and a tour, by the name of those."""
        return {f"tension-{at + 1}": pair for at, pair in enumerate(self.pairs[:_MAX_PAIRS_SHOWN])}
