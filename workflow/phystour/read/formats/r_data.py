"""R's .rda and .rds files, through rdata, which parses them without running R."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from phystour.core.errors import InputError
from phystour.read.formats.arrays import from_array, from_arrays, skipped_note
from phystour.read.table import Request, Table, choose_table, optional_library

Attributes = Mapping[str, Any]


def read_r(request: Request) -> Table:
    rdata = optional_library("rdata", "r", request)
    content = request.path.read_bytes()
    workspace = content.startswith(b"RD")
    parsed = rdata.parser.parse_data(content, extension=".rda" if workspace else ".rds")
    constructors = {
        "data.frame": _from_frame,
        "factor": rdata.conversion.DEFAULT_CLASS_MAP["factor"],
        "Date": lambda days, _: _times(days, "D"),
        "POSIXct": lambda seconds, _: _times(np.ma.round(seconds * 1e3), "ms"),
        # The package bit64 keeps an integer's bits in a double.
        "integer64": lambda bits, _: np.ma.masked_equal(np.asarray(bits).view(np.int64), -(2**63)),
    }

    def convert(node: Any) -> Any:
        return rdata.conversion.convert(replace(parsed, object=node), constructors)

    # Only tables are converted: a workspace also holds functions and fits, on which rdata fails.
    tables = {name: node for name, node in _objects(parsed.object, convert) if _is_table(node)}
    chosen = choose_table(request, tables)
    found = convert(tables[chosen])
    return replace(found if isinstance(found, Table) else _from_matrix(found), chosen=chosen)


def _objects(node: Any, convert: Any) -> Iterator[tuple[str, Any]]:
    """The members of a workspace or of a named list, or else the object itself."""
    if node.info.type.name == "LIST":
        yield from _pairs(node)
    elif node.info.type.name == "VEC" and not _is_table(node):
        if names := dict(_pairs(node.attributes)).get("names"):
            yield from zip(map(str, convert(names)), node.value, strict=True)
    else:
        yield "data", node


def _pairs(node: Any) -> Iterator[tuple[str, Any]]:
    while node is not None and node.info.type.name == "LIST":
        symbol = node.tag.referenced_object or node.tag
        value, node = node.value
        yield symbol.value.value.decode(errors="replace"), value


def _is_table(node: Any) -> bool:
    attributes = dict(_pairs(node.attributes))
    return "row.names" in attributes or ("dim" in attributes and len(attributes["dim"].value) == 2)


def _times(counts: Any, unit: str) -> Any:
    return np.ma.filled(np.ma.asarray(counts, np.float64), np.nan).astype(f"datetime64[{unit}]")


def _from_frame(columns: Mapping[str, Any], attributes: Attributes) -> Table:
    if (names := pd.Index(attributes["names"])).has_duplicates:
        raise InputError(
            f"Several columns are named {names[names.duplicated()][0]}. Rename them in R, "
            "as with names(d) <- make.unique(names(d))."
        )
    # R's scale() makes a column into a matrix of one column.
    arrays = {
        str(name): one[:, 0] if one.shape[1:] == (1,) else one
        for name, one in columns.items()
        if hasattr(one, "shape")
    }
    table = _with_row_names(from_arrays("R data", arrays), attributes["row.names"])
    return replace(table, notes=table.notes + skipped_note([n for n in columns if n not in arrays]))


def _from_matrix(matrix: Any) -> Table:
    if isinstance(matrix, np.ndarray):
        return from_array("R data", matrix)
    # A matrix with dimnames arrives as an xarray, which numbers an axis that has none.
    rows, names = (matrix[axis].to_numpy() for axis in matrix.dims)
    if names.dtype.kind == "i":
        return _with_row_names(from_array("R data", matrix.to_numpy()), rows)
    return _from_frame(
        dict(zip(names, matrix.to_numpy().T, strict=True)), {"names": names, "row.names": rows}
    )


def _with_row_names(table: Table, names: Any) -> Table:
    if names.dtype.kind in "if":
        return table
    return table.adding("row name", pd.array(names, dtype="str"), "identifier")
