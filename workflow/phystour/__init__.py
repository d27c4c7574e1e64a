"""Find, test and explain the views of a physics table that its corner plot misses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from phystour.errors import InputError

if TYPE_CHECKING:
    from phystour.density.api import fit_mixture
    from phystour.findings.relations.api import find_relations
    from phystour.indexes.api import score
    from phystour.pursuit.api import pursue
    from phystour.read.api import load

__version__ = "0.1.0"
__all__ = ["InputError", "find_relations", "fit_mixture", "load", "pursue", "score"]

# Every Snakemake parse imports this package, so the heavy modules load on first use.
_HOMES = {
    "find_relations": "findings.relations",
    "fit_mixture": "density",
    "load": "read",
    "pursue": "pursuit",
    "score": "indexes",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'phystour' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"phystour.{_HOMES[name]}.api"), name)
    return globals()[name]
