"""The config as the report shows it: with no folder's name, and no secret of a URL."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from phystour.core.errors import InputError
from phystour.read.sources.files import all_sources, run_of
from phystour.settings.config import Config
from phystour.settings.sources import Source


def shareable_config(config: Config, base: Path = Path()) -> dict[str, Any]:
    """Paths start from `base`. Several folders become folder-1, folder-2, …, so that files of
    one name stay apart, and a sampler's run finds no other run's files beside its own."""
    sources = (source for dataset in config.datasets.values() for source in all_sources(dataset))
    files = {source.path: _file(source.resolved(base)) for source in sources if source.path}
    folders = list(dict.fromkeys(file.parent for file in files.values()))

    def cleared(source: Source) -> Source:
        if not source.path:
            return source.model_copy(update={"url": source.url and _public(source.url)})
        file = files[source.path]
        folder = f"folder-{folders.index(file.parent) + 1}/" * (len(folders) > 1)
        return source.model_copy(update={"path": folder + file.name})

    return _with_sources(config, cleared).model_dump(mode="json", exclude={"out"})


def _file(source: Source) -> Path:
    """A run that is given by its folder is named by one of its files."""
    path = Path(source.path or "")
    if path.is_dir():
        # Another rule may be about to fill the folder.
        try:
            path = run_of(source).tables[0]
        except InputError:
            path /= "run"
    return Path(os.path.realpath(path.parent), path.name)


def _with_sources(value: Any, change: Callable[[Source], Source]) -> Any:
    if isinstance(value, Source):
        return change(value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={key: _with_sources(one, change) for key, one in value})
    if isinstance(value, dict):
        return {key: _with_sources(one, change) for key, one in value.items()}
    return [_with_sources(one, change) for one in value] if isinstance(value, list) else value


def _public(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
