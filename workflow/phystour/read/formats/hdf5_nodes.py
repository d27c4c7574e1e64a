"""HDF5 datasets and groups as tables. Nothing outside the file is ever followed."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.formats.arrays import from_array, from_arrays, skipped_note
from phystour.read.formats.netcdf import decoded, is_bare_dimension, text_attribute
from phystour.read.table import Request, Table, check_shapes


def children(node: Any) -> dict[str, Any]:
    if not hasattr(node, "keys"):
        return {}
    links = {name: node.get(name, getlink=True) for name in node}
    return {name: node[name] for name, link in links.items() if not hasattr(link, "path")}


def values(request: Request, dataset: Any, rows: slice | tuple[slice, ...] = slice(None)) -> Any:
    if dataset.external or dataset.is_virtual:
        raise InputError(f"{request.name} keeps {dataset.name} in other files, which are not read.")
    if dataset.compression == "unknown":
        raise InputError(
            f"{request.name} is compressed in a way that h5py cannot read, such as blosc. "
            "Save it with gzip or zlib."
        )
    limits.check_bytes(request.name, dataset.nbytes)
    return decoded(dataset, dataset[rows])


def texts(request: Request, dataset: Any) -> list[str]:
    found = np.atleast_1d(values(request, dataset, ()))
    return [one.decode() if isinstance(one, bytes) else str(one) for one in found]


def is_table(node: Any) -> bool:
    if hasattr(node, "dtype"):
        records = node.ndim == 1 and node.dtype.names is not None
        return bool(node.size) and (records or (node.ndim == 2 and node.dtype.kind in "iuf"))
    return bool(_plain_columns(node))


def read_node(request: Request, node: Any) -> Table:
    if hasattr(node, "dtype"):
        check_shapes(request, [(*node.shape, len(node.dtype.names or "x"))])
        return from_array("HDF5", values(request, node, request.rows))
    members = children(node)
    if {"parameter_names", "samples"} <= members.keys():
        table = read_node(request, members["samples"])
        names = texts(request, members["parameter_names"])
        return table.renamed(dict(zip(table.columns, names, strict=True)))
    columns = _plain_columns(node)
    check_shapes(request, (column.shape for column in columns.values()))
    arrays = {name: values(request, column, request.rows) for name, column in columns.items()}
    table = from_arrays("HDF5", arrays)
    others = [
        name
        for name, one in members.items()
        if name not in columns and hasattr(one, "dtype") and not is_bare_dimension(one)
    ]
    units = {name: text_attribute(column, "units") for name, column in columns.items()}
    metadata = {
        name: ColumnMetadata(unit=unit) for name, unit in units.items() if unit not in ("", "1")
    }
    return replace(table, metadata=metadata).noting(*skipped_note(others))


def _plain_columns(group: Any) -> dict[str, Any]:
    """The group's longest one-dimensional datasets, if any holds numbers."""
    members = {
        name: node
        for name, node in children(group).items()
        if getattr(node, "ndim", 0) == 1
        and node.dtype.names is None
        and not is_bare_dimension(node)
    }
    rows = max(map(len, members.values()), default=0)
    columns = {name: node for name, node in members.items() if len(node) == rows > 1}
    return columns if any(node.dtype.kind in "iuf" for node in columns.values()) else {}
