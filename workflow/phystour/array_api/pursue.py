"""`phystour.pursue`."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from phystour.core.arrays import Floats, as_table
from phystour.core.errors import InputError
from phystour.core.names import WeightKind
from phystour.prepare.fit import fit_preparation
from phystour.projection.indexes.registry import IndexLike, get_index
from phystour.projection.reporter import Reporter
from phystour.projection.search.view import View
from phystour.projection.search_index import search_index
from phystour.projection.tours.geodesic import orthonormalise
from phystour.read.from_arrays import dataset_from_arrays
from phystour.settings.prepare import PrepareSettings

_MAX_EFFORT = 100


def pursue(
    X: ArrayLike,
    index: IndexLike = "entropy",
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    views: int = 1,
    seed: int = 0,
    *,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
    whiten: bool = True,
    effort: float = 1.0,
    threads: int = 1,
) -> list[View]:
    """The most revealing 2-D views of a rows × columns table, best first.

    Each is found on 70% of the rows, tested on the rest and polished on all. There are at most
    half as many views as independent columns. With `whiten=False` the columns keep their scales,
    and each basis is orthonormal. `effort` multiplies the number of starts; `threads` changes
    nothing but the time.
    """
    chosen, table = get_index(index), as_table(X)
    for name, number, least in (("views", views, 1), ("seed", seed, 0), ("threads", threads, 1)):
        if not isinstance(number, Integral) or number < least:
            raise InputError(f"'{name}' must be a whole number from {least}, not {number!r}.")
    if not (isinstance(effort, Real) and 0 < effort <= _MAX_EFFORT):
        raise InputError(f"'effort' must be above 0 and at most {_MAX_EFFORT}, not {effort!r}.")
    data = dataset_from_arrays(table, None, weights, weight_kind, chains, groups)
    codes = data.groups.codes if data.groups else None
    chosen.check_groups(codes)
    if chosen.needs_groups and np.ptp(codes) == 0:
        raise InputError(f"The index '{chosen.name}' compares groups, but there is only one.")
    preparation = fit_preparation(
        data, PrepareSettings(scale=None if whiten else "none"), reduce=False
    )
    with threadpool_limits(1):
        search = search_index(
            data, preparation, data.groups, chosen, {}, views, effort, seed, threads
        )
        if not search.found:
            raise InputError("A view needs at least two columns that vary independently.")
        reporter = Reporter(
            data, preparation, data.groups, {"": search}, {"": chosen}, seed, threads
        )
        stated = [(one, np.array(list(one.basis.values()))) for one in reporter.views()]
    return [
        View(basis if whiten else _orthonormal(basis), one.value, one.p_value or 1.0, one.test_rows)
        for one, basis in stated
    ]


def _orthonormal(basis: Floats) -> Floats:
    """QR keeps the digits of small rows only when the large ones come first."""
    order = np.argsort(-np.abs(basis).max(axis=1), kind="stable")
    return orthonormalise(basis[order])[np.argsort(order)]
