"""`phystour.fit_mixture`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from phystour.arrays import as_floats
from phystour.density.domain import observe
from phystour.density.mixture import fit_observations
from phystour.density.results import Measure, Mixture
from phystour.density.support import Support
from phystour.errors import InputError
from phystour.names import WeightKind
from phystour.read.undeclared import sampling_of
from phystour.settings.density import ColumnDensity


def fit_mixture(
    x: ArrayLike,
    weights: ArrayLike | None = None,
    components: int | Sequence[str | Mapping[str, Any]] | None = None,
    seed: int = 0,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
    cut: float | None = None,
    domain: Literal["log", "linear"] = "log",
) -> Mixture:
    """Fit log-normals, and normals in x itself, to one column.

    `components` is a number of log-normals, or a list of family names or of mappings such as
    `{"family": "normal", "mean": 0, "sd": 1}`, whose given values are fixed. Left out, BIC
    chooses among log-normals with and without a zero-mean normal.

    Gaps, zeros, negatives, rounding residues and values at or below `cut` are left out and
    counted. `domain="linear"` fits normals to values of either sign, with a likelihood per x.

    BIC and errors need the number of independent rows: see `weight_kind` and `chains` in
    docs/densities.md.
    """
    if domain not in ("log", "linear"):
        raise InputError(f"The domain is 'log' or 'linear', not {domain!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    try:
        settings = ColumnDensity.model_validate(
            {"domain": domain, "cut": cut, "components": components}
        )
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "arguments"
        raise InputError(f"Bad {place}: {first['msg'].removeprefix('Value error, ')}") from None
    column = as_floats(x, "x")
    if column.size == 0 or column.shape[1:] not in ((), (1,)):
        raise InputError(f"x must be one column of values; its shape is {column.shape}.")
    column = column.ravel()
    sampling = sampling_of(np.where(np.isfinite(column), column, 0.0), weights, weight_kind, chains)
    inferred = sampling.kind == "chain" and weight_kind is None and chains is None
    notes = [
        "The values follow each other as in a Markov chain, so x was taken for one."
    ] * inferred
    measure: Measure = "ln x" if domain == "log" else "x"
    observations = observe(column, sampling, measure, Support(), settings.cut)
    mixture = fit_observations(observations, settings.components, int(seed)).mixture
    return replace(mixture, notes=notes + mixture.notes)
