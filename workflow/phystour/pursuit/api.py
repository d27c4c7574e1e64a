"""The public way to search a table."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from phystour import moments
from phystour.arrays import Floats, as_table
from phystour.errors import InputError
from phystour.findings.significance.p_values import most_test_rows, significance
from phystour.indexes.registry import IndexLike, get_index
from phystour.names import WeightKind
from phystour.pursuit.pursue import find_views
from phystour.pursuit.space import search_space
from phystour.pursuit.view import View
from phystour.read.from_arrays import dataset_from_arrays
from phystour.tour.geodesic import orthonormalise

_MOST_EFFORT = 100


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
    if not (isinstance(effort, Real) and 0 < effort <= _MOST_EFFORT):
        raise InputError(f"'effort' must be above 0 and at most {_MOST_EFFORT}, not {effort!r}.")
    data = dataset_from_arrays(table, None, weights, weight_kind, chains, groups)
    table, sampling = data.values.to_numpy(), data.sampling
    codes = data.groups.codes if data.groups else None
    chosen.check_groups(codes)
    codes = codes if chosen.needs_groups else None
    if codes is not None and np.ptp(codes) == 0:
        raise InputError(f"The index '{chosen.name}' compares groups, but there is only one.")

    table = table - moments.mean(table, sampling.weights)
    every_column = np.ones(table.shape[1], bool)
    space = search_space(table, sampling.weights, every_column, whiten=whiten or chosen.whitens)
    if space.matrix.shape[1] < 2:
        raise InputError("A view needs at least two columns that vary independently.")
    pursuit = find_views(
        table,
        space,
        chosen,
        sampling,
        codes,
        views=views,
        most_test_rows=most_test_rows(chosen, table.shape[1]),
        seed=seed,
        threads=threads,
        effort=effort,
    )
    rows, found = pursuit.test_rows, pursuit.found
    tests = significance(
        table[rows],
        space.matrix,
        [one.tested for one in found],
        chosen,
        None if codes is None else codes[rows],
        len(found),
        np.random.default_rng([seed, 1]),
        rounded=data.rounded(data.columns),
    )
    return [
        View(
            one.basis if whiten else _orthonormal(one.basis),
            one.optimum.value,
            test.p_value,
            test.rows,
        )
        for one, test in zip(found, tests, strict=True)
    ]


def _orthonormal(basis: Floats) -> Floats:
    """QR keeps the digits of small rows only when the large ones come first."""
    order = np.argsort(-np.abs(basis).max(axis=1), kind="stable")
    return orthonormalise(basis[order])[np.argsort(order)]
