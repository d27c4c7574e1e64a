"""Settings of the report and of the animations."""

from typing import Literal

from pydantic import Field

from phystour.settings.base import Settings


class ReportSettings(Settings):
    rows: int = Field(default=100_000, ge=0)
    """The most rows of one dataset that the page embeds for its player, drawn from the rows that
    the figures show. With 0 the page holds no table and has no player."""
    values: int = Field(default=1_500_000, ge=1_000)
    """The most values (rows × columns) of one dataset that the page embeds. A wide table keeps
    fewer rows. A value takes about 5 bytes."""
    megabytes: float = Field(default=24.0, ge=0)
    """The page embeds small GIFs of the tours while it stays below this size, and links the rest.
    Figures and tables are embedded in any case."""


class AnimateSettings(Settings):
    frames: int | None = Field(default=None, ge=2, le=5_000)
    """Frames per tour. By default 40 to 200, by the length of the tour's path."""
    size: int = Field(default=400, ge=200, le=2_000)
    """The side of the plot in pixels. The axes dial and the legend stand beside it."""
    frames_per_second: Literal[5, 10, 20, 25, 50] = 20
    """The rates that a GIF, which counts hundredths of a second, keeps exactly."""
    formats: list[Literal["gif", "mp4"]] = Field(default=["gif", "mp4"], min_length=1)
    """The files written for each tour."""
