"""One thing worth telling the user."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["view", "groups", "relation", "clusters", "modes", "mixture", "outliers"]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    sentence: str
    """Plain text, in the user's column names."""
    figure: str | None
    """The name of the figure that shows it."""
    strength: float
    """From 0 to 1; ranks findings of one kind."""
    latex: str | None = None
