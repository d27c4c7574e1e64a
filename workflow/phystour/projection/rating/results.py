"""What the rating measures."""

from dataclasses import dataclass
from typing import Literal

from phystour.core.arrays import Floats, Ints

Family = Literal["shapes", "groups", "slices"]
"""What an index looks for, and so which problems it is set."""
Mark = Literal["good", "fair", "poor"]


@dataclass(frozen=True)
class Trial:
    """One index on one shape. Its contrast is how far its value there lies from that of noise."""

    shape: str
    trace: Floats
    """The value at each of `Rating.tilts`, with the picture turned as suits the index."""
    turned: Floats
    """The value in the structured plane at each of `Rating.turns`."""
    seen: bool
    """Whether the value in the structured plane passes the threshold. If not, the rest is NaN."""
    squint_angle: float
    """In degrees: the tilt up to which the value stays past the threshold."""
    roughness: float
    """The trace's jitter, as a share of the contrast."""
    rotation_change: float
    """The range of `turned`, as a share of the contrast."""


@dataclass(frozen=True)
class Score:
    value: float
    """NaN for an index that sees no shape."""
    mark: Mark | None


@dataclass(frozen=True)
class IndexRating:
    """The roughness, squint angle and rotation change are medians over the shapes seen."""

    index: str
    family: Family
    noise_mean: float
    threshold: float
    """The value that sets a view apart from noise. Below the mean where low values count."""
    roughness: Score
    squint_angle: Score
    share_seen: Score
    rotation_change: Score
    trials: list[Trial]


@dataclass(frozen=True)
class Picture:
    """Some rows of a shape, in the structured plane."""

    family: Family
    shape: str
    xy: Floats
    groups: Ints | None


@dataclass(frozen=True)
class Rating:
    rows: int
    tilts: Floats
    """In degrees: both principal angles with the structured plane. 90 is the nuisance plane."""
    turns: Floats
    """In degrees, within the structured plane."""
    indexes: list[IndexRating]
    pictures: list[Picture]
    notes: list[str]


@dataclass(frozen=True)
class Speeds:
    """Kept apart from the rating, because no two runs give the same times."""

    milliseconds: dict[str, Score]
    """For one evaluation, by index."""
    notes: list[str]
