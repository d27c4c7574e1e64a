"""The farthest rows of a table, as stored."""

from dataclasses import dataclass

from phystour.core.arrays import Floats
from phystour.outliers.straightening import Logarithm


@dataclass(frozen=True)
class AlongAxis:
    """How far out a row lies along one prepared axis, and how far that axis's own tail reaches."""

    axis: int
    distance: float
    threshold: float


@dataclass(frozen=True)
class Outlier:
    row: int
    """The row's number in the input, from 1."""
    position: int
    """Its position in the Dataset, from 0."""
    name: str
    """Such as "row 812 (ATL7ZpT, pt 3)"."""
    labels: dict[str, str]
    distance: float
    stands_out: bool
    """Whether it lies beyond a threshold. If not, it is merely among the farthest."""
    columns: dict[str, float]
    """The columns most responsible → their share of the squared distance."""
    basis: Floats | None
    """Prepared axes × 2, orthonormal: the plane that shows the row. None for a single axis."""
    along: AlongAxis | None = None
    """Set if it stands out along one axis only. `columns` and `basis` then tell of that axis."""


@dataclass(frozen=True)
class Crowd:
    """A label that most of the farthest rows share, and few of the others."""

    label: str
    value: str
    count: int
    among: int
    """The farthest rows that were counted: the listed ones that stand out, or else all listed."""
    total: int
    """How many of all the rows have it."""


@dataclass(frozen=True)
class Ranking:
    group: str | None
    """None for the whole table."""
    rows: int
    """How many rows were ranked."""
    threshold: float
    gaussian_threshold: float
    """What the threshold would be if the rows had no longer tail than a Gaussian cloud."""
    standing_out: int
    """How many rows stand out, listed or not."""
    farthest: list[Outlier]
    crowd: Crowd | None
    components: int | None
    """How many leading principal components the distance uses; None when it uses every axis."""
    logarithms: list[Logarithm]
    """Taken of the prepared axes before the distances and the planes."""


@dataclass(frozen=True)
class Outliers:
    rankings: list[Ranking]
    """The whole table, then each group that is large enough. Empty when the table is too small."""
    individuals: bool
    """Whether the rows have labels and are independent, so that a `crowd` is no accident."""
    notes: list[str]


def figure_name(position: int) -> str:
    """Of the ranking at this position."""
    return f"outliers-group-{position}" if position else "outliers"
