from dataclasses import dataclass, field
from typing import Literal

from phystour.core.arrays import Floats
from phystour.core.numbers import number_text


@dataclass(frozen=True)
class Interval:
    """Where a parameter's profile lies within Δχ² = 1."""

    best: float
    lower: float
    upper: float
    span: list[float]
    """The least and the greatest value among the scanned points within Δχ² = 1."""
    lower_at_edge: bool
    upper_at_edge: bool
    gaps: list[list[float]] = field(default_factory=list)
    """Stretches between the ends that are not allowed."""

    @property
    def ends(self) -> list[float]:
        """Of each allowed stretch in turn."""
        return [self.lower, *(end for gap in self.gaps for end in gap), self.upper]

    def text(self, value: float) -> str:
        """With the digits that the interval's width calls for."""
        resolution = (self.upper - self.lower) / 10 or abs(value) / 1000
        return number_text(value if abs(value) > resolution / 1000 else 0, resolution).replace(
            "-", "−"
        )


@dataclass(frozen=True)
class Fit:
    statistic: str
    row: int
    """The best point's number in the input."""
    point: dict[str, float]
    value: float
    """Of the statistic at the best point, as in the input."""
    minimum: float | None
    """The χ² from which Δχ² is counted; None if the statistic gives no Δχ²."""
    method: Literal["points", "polynomial", "sparse", "none"] = "none"
    points_within: int = 0
    intervals: dict[str, Interval] = field(default_factory=dict)


@dataclass(frozen=True)
class Response:
    observable: str
    basis: Literal["given", "inferred", "size"]
    """Whether `unit` is an error, given or inferred from χ², or the root mean square."""
    unit: float
    spread: float
    """The standard deviation over the scan, in that unit."""
    slopes: dict[str, float]
    """Parameter → the change in that unit per unit of the parameter, or of its logarithm."""
    main: list[str]
    """The parameters whose slopes matter, the strongest first."""
    linear_share: float
    """Of the variance, that the slopes explain."""


@dataclass(frozen=True)
class PredictionGroups:
    observables: list[str]
    scales: Floats
    centres: Floats
    """Groups × observables, over `scales`. A point belongs to the nearest."""
    in_errors: bool
    radius: float
    """The root mean square distance of points from their group's centre."""
    parameters: list[str]
    """Those that tell the groups apart, the strongest first."""


@dataclass(frozen=True)
class Scan:
    notes: list[str]
    parameters: list[str] = field(default_factory=list)
    logged: list[str] = field(default_factory=list)
    """The parameters that were scanned in their logarithms."""
    fit: Fit | None = None
    responses: list[Response] = field(default_factory=list)
    """Those with errors first, and the strongest first."""
    groups: PredictionGroups | None = None
    likely_most_sensitive: Response | None = None
    """Where no errors are known: an estimate from χ² that takes them as independent."""
