"""A figure with what the report needs to present it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Section = Literal["data", "pca", "embeddings", "views", "relations", "outliers", "densities"]


@dataclass(frozen=True)
class Entry:
    """One item of figures/<topic>.json. Its files are figures/<name>.png, .pdf and .csv."""

    name: str
    section: Section
    title: str
    caption: str
    """Plain text that says how to read the figure."""


@dataclass(frozen=True)
class Plate:
    entry: Entry
    figure: "Figure"
    numbers: pd.DataFrame
    """What is drawn."""
