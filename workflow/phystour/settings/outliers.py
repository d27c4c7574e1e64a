"""Settings of the search for outlying rows."""

from pydantic import Field

from phystour.settings.base import Settings


class OutliersSettings(Settings):
    most: int = Field(default=20, ge=1)
    """How many of the farthest rows to list, overall and in each group."""
    name_by: list[str] = Field(default=[])
    """The label columns that name a row. Empty: the text, identifier and whole-number labels
    that tell rows apart."""

    def columns_named(self) -> list[str]:
        return list(self.name_by)
