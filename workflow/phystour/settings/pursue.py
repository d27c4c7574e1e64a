"""Settings of the search for views."""

from typing import Annotated

from pydantic import AfterValidator, Field

from phystour.core.errors import unknown_name
from phystour.core.names import INDEXES, SECTION
from phystour.settings.base import Settings
from phystour.settings.columns import Names

# Whether a file has groups is known only once it is read; without any, `overlap` is skipped.
DEFAULT_INDEXES = ["entropy", "overlap"]


def check_indexes(names: list[str]) -> list[str]:
    for name in names:
        if ":" not in name and name not in (*INDEXES, SECTION):
            raise unknown_name("index", name, (*INDEXES, SECTION))
    if not names:
        raise ValueError("Name at least one index.")
    return list(dict.fromkeys(names))


class SearchSettings(Settings):
    views: int = Field(default=3, ge=1, le=10)
    """How many distinct views to seek with each index. An index of groups gives one."""
    effort: float = Field(default=1.0, gt=0, le=100)
    """Multiplies the number of starts."""
    set_aside: bool = True
    """Before whitening, leave out columns that the relations show to depend on others."""


class PursueSettings(SearchSettings):
    indexes: Annotated[Names, AfterValidator(check_indexes)] | None = None
    """The indexes to search, each as its own job; your own is `module:function`. Default:
    `entropy`, and `overlap` when there are groups."""
