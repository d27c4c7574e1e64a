"""The versions of the libraries that a result depends on."""

import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from phystour import __version__


def versions_here(libraries: Iterable[str]) -> dict[str, str]:
    """In this process, which under --sdm conda has other libraries than Snakemake's."""
    installed = {name: version for name in libraries if (version := _version(name))}
    return {"phystour": __version__, "Python": platform.python_version()} | installed


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
