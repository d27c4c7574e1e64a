"""The HDF5 groups that pandas' DataFrame.to_hdf writes."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.errors import InputError
from phystour.read.formats.arrays import from_arrays, skipped_note
from phystour.read.formats.hdf5_nodes import children, texts, values
from phystour.read.formats.netcdf import text_attribute
from phystour.read.table import Request, Table, check_shapes

_PICKLED_NONE = "N."


def is_pandas_group(node: Any) -> bool:
    return "pandas_type" in node.attrs


def read_pandas_group(request: Request, group: Any) -> Table:
    """The fixed layout. Its text columns are pickles, so they are skipped."""
    if text_attribute(group, "pandas_type") != "frame" or "axis0" not in group:
        raise InputError(
            f"In {request.name}, pandas has saved {group.name[1:]} with format='table', with "
            "several levels of column names, or as a Series. Save a DataFrame with to_parquet, "
            "or with to_hdf and format='fixed'."
        )
    members = children(group)
    arrays: dict[str, Any] = {}
    for name, block in members.items():
        if name.endswith("_values") and block.ndim == 2 and block.dtype.kind in "iuf":
            check_shapes(request, [block.shape])
            items = texts(request, members[name.replace("_values", "_items")])
            rows = _as_stored(
                values(request, block, request.rows), text_attribute(block, "value_type")
            )
            arrays |= zip(items, rows.T, strict=True)
    order = texts(request, members["axis0"])
    columns = _named_index(request, members) | {one: arrays[one] for one in order if one in arrays}
    table = from_arrays("pandas HDF5", columns)
    pickled = [name for name in order if name not in arrays]
    return replace(table, notes=table.notes + skipped_note(pickled))


def _named_index(request: Request, members: dict[str, Any]) -> dict[str, Any]:
    """The index can hold weights or the numbers of chains."""
    columns = {}
    for key, level in members.items():
        name = text_attribute(level, "name")
        if key.startswith("axis1") and name not in ("", _PICKLED_NONE) and level.dtype.kind != "O":
            column = _as_stored(values(request, level), text_attribute(level, "kind"))
            if "level" in key:
                codes = values(request, members[key.replace("level", "label")])
                column = np.ma.masked_array(column[codes], codes < 0)
            columns[name] = column[request.rows]
    return columns


def _as_stored(array: Any, kind: str) -> Any:
    """Dates are stored as integers; old versions of pandas leave out their unit."""
    if not kind.startswith("datetime64"):
        return array
    return array.view(kind if "[" in kind else "datetime64[ns]")
