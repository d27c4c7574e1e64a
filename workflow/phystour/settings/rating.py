"""Settings of the rating of indexes."""

from typing import Annotated

from pydantic import AfterValidator, Field

from phystour.settings.base import Settings
from phystour.settings.columns import Names
from phystour.settings.pursue import check_indexes

# The default of the search, beside the indexes that Laa and Cook study.
DEFAULT_INDEXES = [
    *("entropy", "holes"),
    *("convex", "skinny", "stringy", "splines", "dcor", "mic", "tic"),
]


class RatingSettings(Settings):
    indexes: Annotated[Names, AfterValidator(check_indexes)] = DEFAULT_INDEXES
    """The indexes to rate on simulated shapes; your own is `module:function`."""
    rows: int = Field(1000, ge=100, le=100_000)
    """Rows of each simulated shape."""
