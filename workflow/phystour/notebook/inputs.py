"""What the user passes, as a dataset's settings and the objects that stand in for files."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any

from phystour.core.errors import InputError
from phystour.read.objects import is_table
from phystour.settings.config import DatasetSettings
from phystour.settings.sources import Source
from phystour.settings.validation import validate


def settings_for(data: Any, keys: dict[str, Any]) -> tuple[DatasetSettings, dict[str, Any]]:
    """Each object gets a source whose path is its key among the objects."""
    objects: dict[str, Any] = {}

    def as_source(one: Any) -> Any:
        if isinstance(one, str | PathLike):
            return fspath(one)
        if _is_source(one):
            return one
        objects[key := f"(in memory {len(objects) + 1})"] = one
        return key

    if "source" in keys:
        raise InputError("Give the data as the first argument, not as 'source'.")
    if isinstance(data, list | tuple) and not _is_rows(data):
        source = list(map(as_source, data))
        source = [
            {"path": one, "name": f"run {number}"}
            if isinstance(one, str) and one in objects
            else one
            for number, one in enumerate(source, start=1)
        ]
    elif isinstance(data, Mapping) and data and not (is_table(data) or _is_source(data)):
        named = {str(name): as_source(one) for name, one in data.items()}
        source = [
            ({"path": one} if isinstance(one, str) else dict(one)) | {"name": name}
            for name, one in named.items()
        ]
    else:
        source = [as_source(data)]
    if keys.get("prior") is not None:
        keys = keys | {"prior": as_source(keys["prior"])}
    return validate(DatasetSettings, keys | {"source": source}), objects


def _is_source(given: Any) -> bool:
    """Such as {"url": …, "sha256": …}."""
    if not isinstance(given, Mapping) or is_table(given):
        return False
    values = (value for key, value in given.items() if key != "rename")
    is_plain = all(isinstance(value, str | int | PathLike | None) for value in values)
    return is_plain and bool(given.keys() & Source.model_fields.keys())


def _is_rows(items: list[Any] | tuple[Any, ...]) -> bool:
    """A nested list of numbers, and no list of runs."""
    return bool(items) and isinstance(items[0], int | float | list | tuple)
