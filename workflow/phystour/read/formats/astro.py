"""ECSV and VOTable, through astropy."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.core.wording import free_name
from phystour.read import limits
from phystour.read.formats.arrays import from_arrays
from phystour.read.table import Request, Table, check_shapes, choose_table, optional_library

NULLS = [("", "0"), ("null", "0"), ("NULL", "0")]
"""What astropy is to mask. The Gaia archive and IRSA write null."""


def read_ecsv(request: Request) -> Table:
    text = optional_library("astropy.io.ascii", "astro", request)

    class StoredColumns(text.ecsv.EcsvOutputter):  # type: ignore[name-defined]
        """Leaves a SkyCoord or a Time as the columns that the file holds."""

        def __call__(self, columns: Any, meta: Any) -> Any:
            meta["table"].pop("__serialized_columns__", None)
            return super().__call__(columns, meta)

    table = text.read(
        request.path, format="ecsv", guess=False, outputter_cls=StoredColumns, fill_values=NULLS
    )
    return from_astropy("ECSV", request, table.columns)


def read_votable(request: Request) -> Table:
    votable = optional_library("astropy.io.votable", "astro", request)
    content = request.path.read_bytes()
    if re.search(rb"<(\w+:)?STREAM[^>]*\shref", content):
        raise InputError(f"{request.name} only links to its rows. Save it with the rows inside.")
    # astropy allocates as many rows as the file announces.
    for rows in re.findall(rb"""\snrows\s*=\s*["'](\d+)""", content):
        limits.check_shape(request.name, int(rows), 1)
    del content
    elements: dict[str, Any] = {}
    for number, element in enumerate(votable.parse(request.path).iter_tables(), 1):
        elements[free_name(element.name or str(number), elements)] = element
    chosen = choose_table(request, elements)
    table = elements[chosen].to_table(use_names_over_ids=True)
    return replace(from_astropy("VOTable", request, table.columns), chosen=chosen)


def from_astropy(format_name: str, request: Request, columns: Mapping[str, Any]) -> Table:
    check_shapes(request, (column.shape for column in columns.values()))
    table = from_arrays(format_name, columns)
    metadata = {}
    for name in table.columns:
        column = columns.get(name, columns.get(name.rpartition("[")[0]))
        if unit := str(getattr(column, "unit", None) or "").replace("'", ""):
            metadata[name] = ColumnMetadata(unit=unit)
    return replace(table, metadata=metadata)
