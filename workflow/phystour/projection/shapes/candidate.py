"""One description of a cloud, in the cloud's coordinates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.description import ShapeName


def _no_parts(points: Floats) -> Ints:
    return np.zeros(len(points), np.int64)


@dataclass(frozen=True)
class Candidate:
    """A family offers one only if the counts of rows bear out what its name claims."""

    name: ShapeName
    density: Floats
    """At the cloud's rows."""
    parameters: float
    lines: list[Floats]
    """What is drawn, each as points × 2."""
    part_of: Callable[[Floats], Ints] = _no_parts
    """Points → their parts, from 1; 0 for none."""
    share: float = 1.0
    """Of the rows; the others are a background."""
    forms: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """Rows (a, b, c) that stand for a x + b y + c. That is whole on a stripe and falls to 0 at an
    edge. A funnel has two: what its scatter grows with, and what scatters."""
    measures: dict[str, Any] = field(default_factory=dict)
    """Those fields of a `Description` that no linear map changes."""
