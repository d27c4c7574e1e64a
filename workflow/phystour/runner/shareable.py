"""The config as the report shows it: with no local path, and no secret of a URL."""

from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from phystour.settings.config import Config
from phystour.settings.sources import Source


def shareable_config(config: Config) -> dict[str, Any]:
    return _cleared(config).model_dump(mode="json", exclude={"out"})


def _cleared(value: Any) -> Any:
    if isinstance(value, Source):
        path = value.path and PurePath(value.path).name
        return value.model_copy(update={"path": path, "url": value.url and _public(value.url)})
    if isinstance(value, BaseModel):
        return value.model_copy(update={key: _cleared(inner) for key, inner in value})
    if isinstance(value, dict):
        return {key: _cleared(inner) for key, inner in value.items()}
    return [_cleared(inner) for inner in value] if isinstance(value, list) else value


def _public(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
