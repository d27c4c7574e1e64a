"""One index's search, as stored in searches/<index>.json."""

from dataclasses import dataclass, field

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.search.view import Found


@dataclass(frozen=True)
class Search:
    index: str
    notes: list[str]
    found: list[Found] = field(default_factory=list)
    space: Floats = field(default_factory=lambda: np.empty((0, 0)))
    """Prepared axes × the dimensions that were searched."""
    whitened: bool = True
    set_aside: dict[str, str] = field(default_factory=dict)
    test_rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Positions in the table of the held-out rows that test the views."""
