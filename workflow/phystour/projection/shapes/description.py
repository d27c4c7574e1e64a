"""What a view shows, as stored in views.json."""

from dataclasses import dataclass, field
from typing import Literal

from phystour.core.arrays import Floats

ShapeName = Literal[
    "curve", "ring", "clusters", "rays", "stripes", "funnel", "edge", "clump", "other"
]
Terms = dict[str, float]
"""A sum of columns: column → coefficient."""
PARTS_TABLE = "view_parts"
"""For each input `row`, its part in each view that has parts: from 1, or 0 for none."""


@dataclass(frozen=True)
class Part:
    """One cluster, ray, stripe, clump or piece of a curve."""

    number: int
    rows: int
    share: float
    """Of the weight."""
    centre: list[float]
    spread: list[float]
    group: str | None = None
    """The user's group that has most of its weight."""
    group_share: float = 0.0


@dataclass(frozen=True)
class Stripes:
    """The sum is `offset` plus a multiple of `step`, with this standard deviation."""

    terms: Terms
    step: float
    offset: float
    scatter: float


@dataclass(frozen=True)
class Edge:
    terms: Terms
    limit: float
    is_lower: bool
    beyond: float
    """The share of the weight that lies past the limit."""


@dataclass(frozen=True)
class Funnel:
    along: Terms
    across: Terms
    places: list[float]
    """The values of `along` at the narrow and the wide end."""
    scatters: list[float]
    """The standard deviations of `across` there, about its local trend."""
    has_trend: bool


@dataclass(frozen=True)
class Description:
    """Places are in the two `columns` if there are any, and otherwise in the view's u and v."""

    columns: list[str]
    lines: list[Floats]
    """Each is points × 2."""
    share: float
    """Of the weight; the rest is a background."""
    parts: list[Part] = field(default_factory=list)
    logged: list[str] = field(default_factory=list)
    """The columns that stand for their natural logarithms."""
    wrapped: dict[str, list[float]] = field(default_factory=dict)
    """Periodic column → the range into which it is wrapped."""
    stripes: Stripes | None = None
    edges: list[Edge] = field(default_factory=list)
    funnel: Funnel | None = None
    thickness: float | None = None
    """The typical standard deviation across a curve over its length, or across a ring over its
    radius, with the view whitened."""
    contrast: float | None = None
    """The density of a curve, ring or clump over that beside it."""
    closed: bool = False
    crosses_itself: bool = False

    @property
    def sums(self) -> list[Terms]:
        sums = [self.funnel.along, self.funnel.across] if self.funnel else []
        return sums + [one.terms for one in (self.stripes, *self.edges) if one]
