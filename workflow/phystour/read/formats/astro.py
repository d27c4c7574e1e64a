"""FITS, ECSV and VOTable, through astropy."""

import re
from dataclasses import replace
from typing import Any

from phystour.dataset import ColumnFacts
from phystour.errors import InputError
from phystour.read import limits
from phystour.read.formats.arrays import from_arrays
from phystour.read.table import (
    Request,
    Table,
    check_shapes,
    choose_table,
    free_name,
    optional_library,
)

_TIME_SCALES = ("TIME", "UTC", "UT1", "TAI", "TT", "TDB", "TCG", "TCB", "GPS", "LOCAL")


def read_fits(request: Request) -> Table:
    fits = optional_library("astropy.io.fits", "astro", request)
    tables = optional_library("astropy.table", "astro", request)
    with fits.open(request.path) as file:
        numbers: dict[str, int] = {}
        for number, unit in enumerate(file):
            if isinstance(unit, fits.BinTableHDU | fits.TableHDU):
                numbers[free_name(unit.name or str(number), numbers)] = number
        by_number = {str(number): name for name, number in numbers.items()}
        asked = request.table and by_number.get(request.table, request.table)
        chosen = choose_table(replace(request, table=asked), numbers)
        unit = file[numbers[chosen]]
        limits.check_shape(request.name, unit.header["NAXIS2"], unit.header["TFIELDS"])
        if unit.fileinfo()["datLoc"] + unit.size > request.path.stat().st_size:
            raise InputError(f"{request.name} is cut short: its table ends before its last row.")
        if request.head:
            unit = type(unit)(unit.data[request.rows], unit.header)
        table = tables.Table.read(unit, unit_parse_strict="silent")
        for column in unit.columns:
            # A precise time is stored as two numbers that add up to it (Rots et al., 2015).
            if column.coord_type in _TIME_SCALES and column.format == "2D":
                parts = table[column.name]
                table[column.name] = parts[:, 0].copy(data=parts.sum(axis=1))
        return replace(_from_astropy("FITS", request, table), chosen=chosen)


def read_ecsv(request: Request) -> Table:
    tables = optional_library("astropy.table", "astro", request)
    return _from_astropy("ECSV", request, tables.Table.read(request.path, format="ascii.ecsv"))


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
    return replace(_from_astropy("VOTable", request, table), chosen=chosen)


def _from_astropy(format_name: str, request: Request, source: Any) -> Table:
    # Times and sky coordinates are objects of their own, with no dtype.
    columns: dict[str, Any] = {
        name: column if hasattr(column, "dtype") else [{}] * len(source)
        for name, column in source.columns.items()
    }
    check_shapes(request, (column.shape for column in source.columns.values()))
    table = from_arrays(format_name, columns)
    facts = {}
    for name in table.columns:
        column = columns.get(name, columns.get(name.rpartition("[")[0]))
        if unit := str(getattr(column, "unit", None) or "").replace("'", ""):
            facts[name] = ColumnFacts(unit=unit)
    return replace(table, facts=facts)
