"""What the density stage finds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.periods import Cut

Family = Literal["lognormal", "normal"]
Measure = Literal["ln x", "x"]
FAMILY_NAMES = {"lognormal": "log-normal", "normal": "normal"}


@dataclass(frozen=True)
class Component:
    family: Family
    weight: float
    """Its share of the rows that were fitted."""
    mean: float
    """Before truncation; of ln x for a log-normal. So is `sd`."""
    sd: float
    errors: dict[str, float]
    """The standard error of `weight`, `mean` and `sd`: 0 if fixed, NaN if undetermined."""
    fixed: list[str]

    @property
    def name(self) -> str:
        return FAMILY_NAMES[self.family]


@dataclass(frozen=True)
class Candidate:
    """One line of the BIC table. Its numbers are NaN when every start collapsed."""

    model: str
    parameters: int
    log_likelihood: float
    bic: float


@dataclass(frozen=True)
class Mixture:
    components: list[Component]
    """In the order asked for; those described alike are sorted by mean."""
    bic: float
    log_likelihood: float
    """Scaled to `effective_rows`."""
    measure: Measure
    """The likelihood and BIC are of a density per unit of this."""
    effective_rows: float
    excluded: int
    """Rows left out."""
    excluded_by_reason: dict[str, int]
    lower: float | None
    """Every component is truncated here, in the units of x. So it is at `upper`."""
    upper: float | None
    candidates: list[Candidate]
    notes: list[str]
    only_a_fit: bool = False
    """Whether the components are no evidence of separate populations; `notes` says why."""


@dataclass(frozen=True)
class Curve:
    """A density that is linear between its grid points and zero outside them."""

    grid: Floats
    density: Floats
    bandwidth: float

    def at(self, points: Floats) -> Floats:
        return np.interp(points, self.grid, self.density, left=0.0, right=0.0)

    def thinned(self) -> "Curve":
        """With just enough points to draw."""
        # One point in each quarter of a bandwidth, or in each 300th of the range.
        spacing = min(self.bandwidth / 4, (self.grid[-1] - self.grid[0]) / 300)
        first = np.unique((self.grid - self.grid[0]) // spacing, return_index=True)[1]
        kept = np.union1d(first, len(self.grid) - 1)
        return normalised(self.grid[kept], self.density[kept], self.bandwidth)


def normalised(grid: Floats, density: Floats, bandwidth: float) -> Curve:
    return Curve(grid, density / np.trapezoid(density, grid), float(bandwidth))


@dataclass(frozen=True)
class Histogram:
    edges: Floats
    density: Floats
    bulk: tuple[float, float]
    """The range worth drawing. A long tail beyond it is one wide bin."""


@dataclass(frozen=True)
class MixtureCheck:
    """A mixture laid over the histogram of its own domain."""

    grid: Floats
    components: Floats
    """Components × grid: each density times its weight."""
    residuals: Floats
    """Per bin, observed minus expected, in standard errors; NaN where too little is expected."""


@dataclass(frozen=True)
class ColumnEstimate:
    """Grids, edges and the rug are in ln x or in x, as `measure` says."""

    measure: Measure
    rows: int
    effective_rows: float
    excluded_by_reason: dict[str, int]
    stray_share: float
    """Of the weight: rows too far out to draw. The mixture is fitted to them too."""
    curve: Curve
    narrower: Curve
    wider: Curve
    histogram: Histogram
    linear_histogram: Histogram
    """Always in x."""
    rug: Floats
    check: MixtureCheck | None


@dataclass(frozen=True)
class Modes:
    """A column that fails the dip test of having one mode."""

    column: str
    measure: Measure
    dip: float
    p_value: float
    """Corrected for the number of columns tested."""
    p_is_bound: bool
    """The dip lies beyond the table of critical values, so the true p is smaller."""
    peaks: list[float]
    """In the units of x, ascending. Those of a periodic column lie in `circle`."""
    shares: list[float]
    """Of the weight, under each peak."""
    excluded: int
    """Rows left out, such as the zeros of a logarithm; `shares` are of the others."""
    histogram: Histogram
    curve: Curve
    circle: Cut | None = None
    """The range in which a periodic column is given. The curve starts at its lowest density."""


@dataclass(frozen=True)
class Densities:
    estimates: dict[str, ColumnEstimate]
    mixtures: dict[str, Mixture]
    modes: list[Modes]
    """The deepest dip first."""
    notes: list[str]
