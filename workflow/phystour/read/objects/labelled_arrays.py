"""xarray's objects, and ArviZ's groups of them."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.read.columns.guesses import parameters_named_like_weights
from phystour.read.formats.arrays import skipped_note
from phystour.read.objects.tables import from_columns, with_index
from phystour.read.samplers.arviz import draw_columns, from_draws, with_prior_draws
from phystour.read.table import Request, Table, choose_table

_DRAWS = ("chain", "draw")


def from_groups(data: Any, request: Request) -> Table:
    """An InferenceData, or a DataTree."""
    if hasattr(data, "subtree"):
        nodes = {node.name or "posterior": node for node in data.subtree if node.data_vars}
        groups = {name: node.to_dataset() for name, node in nodes.items()}
    else:
        groups = dict(data.items())
    groups = {name: one for name, one in groups.items() if "draw" in one.dims} or groups
    chosen = choose_table(request, groups, "posterior" if "posterior" in groups else None)
    table = _from_dataset(groups[chosen], request, chosen, groups.get("sample_stats"))
    if chosen == "posterior" and "prior" in groups:
        table = with_prior_draws(table, _columns(groups["prior"], _DRAWS))
    return replace(table, chosen=chosen)


def from_xarray(data: Any, request: Request) -> Table:
    if not hasattr(data, "data_vars"):
        data = data.to_dataset(name="x" if data.name is None else data.name)
    return replace(_from_dataset(data, request, "posterior", None), chosen=None)


def _from_dataset(data: Any, request: Request, group: str, statistics: Any) -> Table:
    if set(_DRAWS) <= set(data.dims):
        # A selection among the posterior's chains or draws need not have been made in both.
        alike = statistics is not None and all(
            statistics[name].equals(data[name]) for name in _DRAWS if name in statistics.dims
        )
        beside = _columns(statistics, _DRAWS) if alike else {}
        return from_draws(group, _columns(data, _DRAWS), beside, data["chain"].to_numpy())
    largest = max(data.data_vars.values(), key=lambda variable: variable.size, default=None)
    if largest is None or not largest.dims:
        raise InputError(f"{request.name} has no variable with a value for each row.")
    # arviz.extract puts its dimension of samples last.
    rows = next((name for name in ("sample", "draw") if name in data.dims), largest.dims[0])
    index = data.get_index(rows)
    own = [name for name in data.coords if data[name].dims == (rows,)]
    data = data.reset_coords([name for name in own if name not in data.xindexes])
    table = from_columns("xarray", _columns(data, (rows,)).items(), request)
    units = {str(name): variable.attrs.get("units") for name, variable in data.data_vars.items()}
    stems = {name: units.get(name) or units.get(name.partition("[")[0]) for name in table.columns}
    table = replace(
        table,
        metadata={name: ColumnMetadata(unit=str(unit)) for name, unit in stems.items() if unit},
        roles=parameters_named_like_weights(table.columns) if "draw" in data.coords else {},
    )
    unread = [str(name) for name, one in data.data_vars.items() if rows not in one.dims]
    table = table.noting(*skipped_note(unread))
    return with_index(table, index, request) if rows in data.coords else table


def _columns(data: Any, rows: tuple[str, ...]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name, variable in data.data_vars.items():
        if set(rows) <= set(variable.dims):
            variable = variable.transpose(*rows, ...)
            ticks = [_ticks(variable[other]) for other in variable.dims[len(rows) :]]
            array = variable.to_numpy()
            columns |= draw_columns(str(name), array if len(rows) == 2 else array[None], ticks)
    return columns


def _ticks(coordinate: Any) -> list[str]:
    ticks = list(map(str, coordinate.to_numpy()))
    return ticks if len(set(ticks)) == len(ticks) else list(map(str, np.arange(len(ticks))))
