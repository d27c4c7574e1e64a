"""What a view shows, as stored in views.json."""

from dataclasses import dataclass, field
from typing import Literal

from phystour.core.arrays import Floats

ShapeName = Literal[
    "curve", "ring", "clusters", "rays", "stripes", "funnel", "edge", "clump", "other"
]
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
class Combination:
    """A sum of few columns, after their logarithms and cuts, and what was measured of it."""

    terms: dict[str, float]
    """Column → coefficient."""
    measures: dict[str, float]
    """On stripes it is `offset` plus a multiple of `step`, give or take `scatter`. At an edge it
    stops at `lower` or `upper`, with the share `beyond` past it. At a funnel's `narrow` and `wide`
    end, the first has those values, and the second those standard deviations about its `trend`."""


@dataclass(frozen=True)
class Description:
    """Places are in the two `columns` if there are any, and otherwise in the view's u and v."""

    columns: list[str]
    lines: list[Floats]
    """Each is points × 2."""
    share: float
    """Of the weight; the rest is a background."""
    parts: list[Part] = field(default_factory=list)
    combinations: list[Combination] = field(default_factory=list)
    logged: list[str] = field(default_factory=list)
    """The columns that stand for their natural logarithms."""
    wrapped: dict[str, list[float]] = field(default_factory=dict)
    """Periodic column → the range into which it is wrapped."""
    measures: dict[str, float] = field(default_factory=dict)
    """A curve's `elongation`, which is its length over its standard deviation across, whether it
    is `closed`, and its `crossings`. A ring's `thickness`, as a standard deviation over the
    radius. The `contrast` of any of them, or of a clump: its density over that beside it."""
