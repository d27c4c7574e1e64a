"""Find, test and explain the views of a physics table that its corner plot misses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from phystour.core.errors import InputError

if TYPE_CHECKING:
    from phystour.api import analyse, load
    from phystour.api import open as open
    from phystour.array_api.find_relations import find_relations
    from phystour.array_api.fit_mixture import fit_mixture
    from phystour.array_api.pursue import pursue
    from phystour.array_api.score import score

__version__ = "0.1.0"
# `open` is left out, so that `from phystour import *` does not hide Python's.
__all__ = ["InputError", "analyse", "find_relations", "fit_mixture", "load", "pursue", "score"]

# Every Snakemake parse imports this package, so the heavy modules load on first use.
_HOMES = dict.fromkeys(["analyse", "load", "open"], "api")
_HOMES |= {
    name: f"array_api.{name}" for name in ("find_relations", "fit_mixture", "pursue", "score")
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'phystour' has no attribute {name!r}")
    import_module("phystour.core.caches").use_writable_cache()
    globals()[name] = getattr(import_module(f"phystour.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
