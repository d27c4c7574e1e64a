"""Where a table comes from."""

import os
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, model_validator

from phystour.core.errors import unknown_name
from phystour.core.names import EXAMPLE_TABLES, SIMULATIONS
from phystour.settings.base import Settings


class Source(Settings):
    """One file: a path, a download, simulated data or a classic table. A bare string is a path."""

    path: str | None = None
    """A file, or the root or any file of a sampler's run. It starts from the config's folder."""
    url: str | None = None
    """An http(s) address, fetched once into `$PHYSTOUR_DATA` (default: the user's cache folder)."""
    sha256: str | None = Field(None, pattern=r"^[0-9a-fA-F]{64}$")
    """The checksum that the file at `url` must have."""
    simulate: str | None = None
    """The name of a bundled simulation."""
    rows: int | None = Field(None, ge=5)
    """How many rows to simulate."""
    example: str | None = None
    """A classic table that comes with scikit-learn: `iris` or `digits`."""
    table: str | None = None
    """Which of this file's tables to read, when the sources need different ones."""
    name: str | None = None
    """This source's label among several. Default: the file's name."""
    rename: dict[str, str] = Field(default_factory=dict)
    """Old name → new name for this source's columns, so that they match another's."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(bool(given) for given in (self.path, self.url, self.simulate, self.example)) != 1:
            raise ValueError(
                "A source needs exactly one of 'path', 'url', 'simulate' and 'example'."
            )
        if (self.url is None) != (self.sha256 is None) or "://" in (self.path or ""):
            raise ValueError("A download is given as {url: ..., sha256: ...}, with both keys.")
        if self.url and not _is_web_address(self.url):
            raise ValueError(
                "'url' must be a valid address that starts with https:// or http://. "
                "In a password, write / as %2F, ? as %3F and # as %23."
            )
        if self.rows and not self.simulate:
            raise ValueError("'rows' belongs with 'simulate'.")
        if self.simulate and self.simulate not in SIMULATIONS:
            raise unknown_name("simulation", self.simulate, SIMULATIONS)
        if self.example and self.example not in EXAMPLE_TABLES:
            raise unknown_name("example table", self.example, EXAMPLE_TABLES)
        return self

    @property
    def is_bundled(self) -> bool:
        """There is no file to read."""
        return bool(self.simulate or self.example)

    def resolved(self, base: Path) -> Self:
        if self.path is None:
            return self
        return self.model_copy(update={"path": str(base / os.path.expanduser(self.path))})


def _is_web_address(url: str) -> bool:
    """Part of a password with a slash in it would pass for the port, and show in messages."""
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def as_source(given: Any) -> Any:
    return {"path": str(given)} if isinstance(given, str | Path) else given


def _as_sources(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return [as_source(one) for one in given]
    if isinstance(given, dict) and not given.keys() & Source.model_fields.keys():
        named = {name: as_source(one) for name, one in given.items()}
        return [
            one | {"name": name} if isinstance(one, dict) else one for name, one in named.items()
        ]
    return [as_source(given)]


OneSource = Annotated[Source, BeforeValidator(as_source, json_schema_input_type=str | Source)]
Sources = Annotated[
    list[Source],
    Field(min_length=1),
    BeforeValidator(
        _as_sources,
        json_schema_input_type=str | Source | list[str | Source] | dict[str, str | Source],
    ),
]
