"""A digest of the code that a step runs, which Snakemake alone would not notice changing."""

import platform
import re
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from phystour import __version__
from phystour.runner.layout import PACKAGE

_IMPORT = re.compile(r"^\s*(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_OPTIONAL_IMPORT = re.compile(r'optional_library\("([\w.]+)"')
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "pyyaml"}
_ASSET_SUFFIXES = (".html", ".jinja", ".j2", ".css", ".js")


def code_digest(*modules: str) -> str:
    """Of these modules, all of ours that they import, and the versions of the libraries used."""
    files, libraries = _closure(modules)
    parts = [
        __version__,
        *map(_file_digest, sorted(files)),
        *map(str, _versions(libraries).items()),
    ]
    return sha256("".join(parts).encode()).hexdigest()[:16]


def library_versions(*modules: str) -> dict[str, str]:
    return _versions(_closure(modules)[1])


def versions_here(names: Iterable[str]) -> dict[str, str]:
    """In this process, which under --sdm conda has other libraries than Snakemake's."""
    own = {"phystour": __version__, "Python": platform.python_version()}
    return {name: version for name in names if (version := own.get(name) or _version(name))}


@cache
def _closure(modules: tuple[str, ...]) -> tuple[frozenset[Path], frozenset[str]]:
    files: set[Path] = set()
    libraries: set[str] = set()
    waiting, seen = list(modules), set(modules)
    while waiting:
        top, _, rest = waiting.pop().partition(".")
        if top != "phystour":
            libraries.add(top)
        elif path := _source(rest):
            files |= {path, *_assets(path.parent)}
            waiting += imports(path) - seen
            seen |= imports(path)
    return frozenset(files), frozenset(libraries - sys.stdlib_module_names)


@cache
def _source(module: str) -> Path | None:
    path = PACKAGE / f"{module.replace('.', '/')}.py"
    return path if module and path.is_file() else None


@cache
def _assets(folder: Path) -> list[Path]:
    below = () if folder == PACKAGE else folder.glob("[!_]*/*")
    return [path for path in below if path.suffix in _ASSET_SUFFIXES]


@cache
def imports(path: Path) -> frozenset[str]:
    """A pattern finds them in a hundredth of the time that parsing takes."""
    source = path.read_text(encoding="utf-8")
    found = set(_OPTIONAL_IMPORT.findall(source))
    for package, names, module in _IMPORT.findall(source):
        found |= {module or package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))}
    return frozenset(found)


@cache
def _file_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _versions(libraries: frozenset[str]) -> dict[str, str]:
    names = sorted((_DISTRIBUTIONS.get(library, library) for library in libraries), key=str.lower)
    return {name: version for name in names if (version := _version(name))}


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
