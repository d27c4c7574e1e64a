"""`phystour.fit_mixture`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from phystour.core.arrays import as_floats
from phystour.core.errors import InputError
from phystour.core.names import WeightKind
from phystour.density.column import choose_measure, column_of
from phystour.density.mixtures.mixture import fit_observations
from phystour.density.results import Mixture
from phystour.read.from_arrays import dataset_from_arrays
from phystour.settings.density import ColumnDensity


def fit_mixture(
    x: ArrayLike,
    weights: ArrayLike | None = None,
    components: int | Sequence[str | Mapping[str, Any]] | None = None,
    seed: int = 0,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
    cut: float | None = None,
    domain: Literal["auto", "log", "linear"] = "auto",
) -> Mixture:
    """Fit log-normals, and normals in x itself, to one column.

    `components` is a number of log-normals, or a list of family names or of mappings such as
    `{"family": "normal", "mean": 0, "sd": 1}`, whose given values are fixed. Left out, BIC
    chooses among log-normals with and without a zero-mean normal.

    The domain is chosen as in the workflow. The linear one fits normals to values of either sign,
    with a likelihood per x. Gaps and values at or below `cut` are left out and counted, and in the
    log domain so are zeros, negatives and rounding residues.

    BIC and errors need the number of independent rows: see `weight_kind` and `chains` in
    docs/chains.md.
    """
    if domain not in ("auto", "log", "linear"):
        raise InputError(f"The domain is 'auto', 'log' or 'linear', not {domain!r}.")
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
    dataset = dataset_from_arrays(column, ["x"], weights, weight_kind, chains)
    whole = column_of(dataset, "x", {})
    if weight_kind == "counts":
        whole = replace(whole, sampling=dataset.sampling)
    observations = whole.observe(choose_measure(whole, settings), settings.cut)
    mixture = fit_observations(observations, settings.components, int(seed)).mixture
    gaps = int(np.count_nonzero(~np.isfinite(column)))
    inferred = dataset.sampling.kind == "chain" and weight_kind is None and chains is None
    changed = inferred or len(dataset.values) < len(column) - gaps
    return replace(
        mixture,
        excluded=mixture.excluded + gaps,
        excluded_by_reason=({"not finite": gaps} if gaps else {}) | mixture.excluded_by_reason,
        notes=dataset.account.notes * changed + mixture.notes,
    )
