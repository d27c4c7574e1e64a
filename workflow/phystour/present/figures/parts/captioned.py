"""A figure with what the report needs to present it."""

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Literal

import pandas as pd

from phystour.present.naming import unmarked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Section = Literal[
    "constraints",
    "tension",
    "laws",
    "scan",
    "residuals",
    "clusters",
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
    marked: tuple[str, str] | None = None
    """The title and caption as they were given, if `named` marks columns in them."""

    def __post_init__(self) -> None:
        given = self.title, self.caption
        if (plain := tuple(map(unmarked, given))) != given:
            vars(self).update(title=plain[0], caption=plain[1], marked=given)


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
