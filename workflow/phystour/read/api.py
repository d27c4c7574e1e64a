"""Reads a file, a sampler's run or several of them into a Dataset."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from phystour.dataset import Dataset
from phystour.errors import InputError
from phystour.read.assembly import assemble
from phystour.read.origins import read_sources
from phystour.read.preflight import check_names
from phystour.settings.reading import ReadSettings


def load(path: Any, **dataset_options: Any) -> Dataset:
    """`path` is anything that `source` takes, and the options are a dataset's keys in a config.

    >>> data = load("chains/run", burn_in=0.3, columns={"drop": ["As"]})  # doctest: +SKIP
    """
    source = fspath(path) if isinstance(path, PathLike) else path
    try:
        settings = ReadSettings(source=source, **dataset_options)
    except ValidationError as error:
        raise InputError(str(error)) from None
    return load_dataset(settings)


def load_dataset(settings: ReadSettings, base: Path = Path()) -> Dataset:
    """Relative paths start from `base`."""
    settings = settings.resolved(base)
    sources = read_sources(settings)
    check_names(settings, sources.table.columns)
    return assemble(sources, settings)
