"""What a file says of its prior, in the file's own names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from phystour.core.arrays import Floats

Quantile = Callable[[Floats], Floats]
"""An inverse cumulative distribution function."""

UNBOUNDED = "flat without both bounds"
UNREAD = "of a kind that phystour cannot draw from"


@dataclass(frozen=True)
class StatedPrior:
    source: str
    """Completes "The prior is …"."""
    samples: Mapping[str, pd.Series] = field(default_factory=dict)
    marginals: Mapping[str, Quantile | str] = field(default_factory=dict)
    """Of independent parameters. Text says why one is unknown, and completes "It is …"."""
    formulas: Mapping[str, str] = field(default_factory=dict)
    """Of derived and fixed parameters."""
    cuts: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Bounds on derived parameters, outside which the prior is zero."""
    unknown: str = ""
    """Why none of it can be used."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The file's name → the user's."""

    def renamed(self, names: Mapping[str, str]) -> "StatedPrior":
        earlier = {own: names.get(name, name) for own, name in self.names.items()}
        return replace(self, names={**names, **earlier})


def from_samples(samples: Mapping[str, pd.Series]) -> StatedPrior | None:
    return StatedPrior("taken from the samples of it in the source", samples) if samples else None


def as_numbers(texts: Iterable[object]) -> list[float] | None:
    try:
        return [float(str(text)) for text in texts]
    except ValueError:
        return None
