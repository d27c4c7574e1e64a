"""A digest of the code that a stage runs, which Snakemake alone would not notice changing."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from phystour.analysis.stage import Stage
from phystour.core.versions import versions_here
from phystour.jobs.layout import PACKAGE

_IMPORT = re.compile(r"^\s*(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_OPTIONAL_IMPORT = re.compile(r'optional_library\("([\w.]+)"')
_DISTRIBUTIONS = {
    "fontTools": "fonttools",
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "yaml": "pyyaml",
}
_ASSET_SUFFIXES = (".html", ".jinja", ".j2", ".css", ".js")


def code_digest(stage: Stage) -> str:
    """Of its modules, all of ours that they import, and the versions of the libraries used."""
    files, libraries = _closure(_modules(stage))
    parts = [*map(_file_digest, sorted(files)), str(versions_here(_distributions(libraries)))]
    return sha256("".join(parts).encode()).hexdigest()[:16]


def libraries_of(stages: Iterable[Stage]) -> list[str]:
    modules = {module for stage in stages for module in _modules(stage)}
    return _distributions(_closure(("snakemake", "jinja2", *sorted(modules)))[1])


def _modules(stage: Stage) -> tuple[str, ...]:
    return tuple(f"phystour.{name}" for name in ("analysis.analysis", *stage.modules))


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
    stem = PACKAGE.joinpath(*module.split("."))
    paths = (stem.with_suffix(".py"), stem / "__init__.py") if module else ()
    return next(filter(Path.is_file, paths), None)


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


def _distributions(libraries: frozenset[str]) -> list[str]:
    return sorted((_DISTRIBUTIONS.get(library, library) for library in libraries), key=str.lower)
