"""One thing worth telling the user."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    """Plain text, in the user's column names."""
    figure: str | None
    """The name of the figure that shows it."""
    strength: float
    """From 0 to 1; ranks findings of one kind."""
    latex: str | None = None
    columns: tuple[str, ...] = ()
    """The columns that the finding names."""
    formula: str | None = None
    """The part of the sentence that `latex` can stand for."""
    marked: str | None = None
    """The sentence with its labelled columns marked, for the page."""
