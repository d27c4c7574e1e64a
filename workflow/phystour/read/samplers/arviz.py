"""ArviZ's InferenceData in netCDF-4, which is HDF5: variables of chain × draw × …"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from phystour.read.columns.guesses import parameters_named_like_weights
from phystour.read.formats.arrays import from_arrays
from phystour.read.formats.hdf5_nodes import children, texts, values
from phystour.read.priors.stated import from_samples
from phystour.read.table import Request, Table, check_shapes, choose_table

_STATISTICS = ("lp", "energy", "diverging")


def read_arviz(request: Request, groups: dict[str, Any]) -> Table:
    chosen = choose_table(request, groups, "posterior" if "posterior" in groups else None)
    group = groups[chosen]
    sampled = chosen == "posterior" and "sample_stats" in groups
    statistics = _variables(request, groups["sample_stats"]) if sampled else {}
    chains = values(request, group["chain"])
    table = from_draws(chosen, _variables(request, group), statistics, chains)
    if chosen != "posterior" or "prior" not in groups:
        return table
    return with_prior_draws(table, _variables(request, groups["prior"]))


def with_prior_draws(table: Table, variables: dict[str, Any]) -> Table:
    return replace(table, prior=from_samples(from_arrays("", variables).columns))


def from_draws(
    chosen: str, variables: dict[str, Any], statistics: dict[str, Any], chains: Any
) -> Table:
    table = from_arrays("ArviZ InferenceData", variables)
    table = replace(table, roles=parameters_named_like_weights(table.columns))
    for name in _STATISTICS:
        if len(statistics.get(name, ())) == table.rows:
            table = table.adding(name, statistics[name], "statistic")
    labels = chains if chains.dtype.kind in "iu" else np.arange(len(chains))
    table = table.adding("chain", np.repeat(labels, table.rows // len(labels)), "chain")
    if chosen.startswith("prior"):
        return replace(table, chosen=chosen, provenance="posterior", chain=None)
    return replace(table, chosen=chosen, provenance="chains")


def _variables(request: Request, group: Any) -> dict[str, Any]:
    variables = {
        name: node
        for name, node in children(group).items()
        if hasattr(node, "dims") and {"chain", "draw"} <= set(_dimensions(node))
    }
    rows = len(group["chain"]) * len(group["draw"])
    check_shapes(request, [(rows, node.size // max(rows, 1)) for node in variables.values()])
    columns: dict[str, Any] = {}
    for name, node in variables.items():
        dimensions = _dimensions(node)
        axes = [dimensions.index("chain"), dimensions.index("draw")]
        part = tuple(request.rows if one == "draw" else slice(None) for one in dimensions)
        array = np.moveaxis(values(request, node, part), axes, [0, 1])
        others = [_ticks(request, node, axis) for axis in range(node.ndim) if axis not in axes]
        columns |= draw_columns(name, array, others)
    return columns


def draw_columns(name: str, array: Any, ticks: list[list[str]]) -> dict[str, Any]:
    """`array` is chain × draw × …, and `ticks` names the positions along each further axis."""
    flat = array.reshape(array.shape[0] * array.shape[1], -1)
    names = (f"{name}[{','.join(texts)}]" if texts else name for texts in product(*ticks))
    return dict(zip(names, flat.T, strict=True))


def _dimensions(node: Any) -> list[str]:
    return [scales[0].name.rpartition("/")[2] if len(scales) else "" for scales in node.dims]


def _ticks(request: Request, node: Any, axis: int) -> list[str]:
    ticks = texts(request, node.dims[axis][0]) if len(node.dims[axis]) else []
    # netCDF fills a dimension that has no coordinates with zeros.
    distinct = len(set(ticks)) == node.shape[axis]
    return ticks if distinct else [str(number) for number in range(node.shape[axis])]
