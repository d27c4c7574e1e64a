"""A stored tour: a few planes, to be joined by geodesics when it is drawn."""

from dataclasses import dataclass, field

from phystour.core.arrays import Floats
from phystour.core.names import TourKind


@dataclass(frozen=True)
class Tour:
    """A frame is prepared @ space @ plane."""

    name: str
    """Unique in its dataset and safe in a file name."""
    kind: TourKind
    title: str
    space: Floats
    """Prepared axes × d: the map into the coordinates in which the planes are orthonormal."""
    planes: Floats
    """Count × d × 2. Each is reached exactly, in-plane rotation included."""
    slice_thickness: float | None = None
    """When set, only rows within this distance of the plane through the mean are shown."""
    index: str | None = None
    index_values: list[float] = field(default_factory=list)
    """The index at evenly spaced points of the path, by arc length, from start to end."""


@dataclass(frozen=True)
class Tours:
    tours: list[Tour]
    notes: list[str]
