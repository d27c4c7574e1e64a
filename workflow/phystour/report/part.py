"""What the report is told about each of its parts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """A dataset, or the rating of the indexes."""

    name: str
    folder: str
    stages: list[str]
    topics: list[str]
    """Each has a list of figures in figures/<topic>.json."""
    title: str | None
    description: str | None
    simulated: bool

    @property
    def heading(self) -> str:
        return self.title or self.name
