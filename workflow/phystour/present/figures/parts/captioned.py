"""A figure with what the report needs to present it."""

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Literal

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Section = Literal[
    "constraints",
    "tension",
    "laws",
    "scan",
    "residuals",
    "data",
    "pca",
    "embeddings",
    "views",
    "relations",
    "outliers",
    "densities",
    "other",
]


@dataclass(frozen=True)
class Entry:
    """One item of figures/<topic>.json. Its files are figures/<name>.png, .pdf and .csv."""

    name: str
    section: Section
    title: str
    caption: str
    """Plain text that says how to read the figure."""


@dataclass(frozen=True)
class CaptionedFigure:
    entry: Entry
    figure: "Figure"
    numbers: pd.DataFrame
    """What is drawn. A figure puts its own columns, such as `row`, before the user's."""

    def __post_init__(self) -> None:
        self.numbers.columns = pd.Index(_distinct(list(self.numbers.columns)))


def _distinct(names: list[str]) -> list[str]:
    """A second `weight` becomes `weight (2)`."""
    distinct: list[str] = []
    for name in names:
        free = (one for n in count(2) if (one := f"{name} ({n})") not in (*names, *distinct))
        distinct.append(next(free) if name in distinct else name)
    return distinct
