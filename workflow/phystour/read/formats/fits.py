"""FITS tables, binary and ASCII, through astropy."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.errors import InputError
from phystour.core.wording import free_name
from phystour.read import limits
from phystour.read.formats.astro import from_astropy
from phystour.read.table import Request, Table, choose_table, optional_library

_TIME_SCALES = ("TIME", "UTC", "UT1", "TAI", "TT", "TDB", "TCG", "TCB", "GPS", "LOCAL")


def read_fits(request: Request) -> Table:
    fits = optional_library("astropy.io.fits", "astro", request)
    tables = optional_library("astropy.table", "astro", request)
    units = optional_library("astropy.units", "astro", request)
    with fits.open(request.path, character_as_bytes=True) as file:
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
        rows = unit.data[request.rows] if request.head else unit.data
        columns = {}
        for column in unit.columns:
            values = np.asarray(rows[column.name])
            gaps = _gaps(column, np.asarray(rows)[column.name], values)
            # A precise time is stored as two numbers that add up to it (Rots et al., 2015).
            if column.coord_type in _TIME_SCALES and column.format == "2D":
                values = values.sum(axis=1)
            given = column.unit and units.Unit(column.unit, format="fits", parse_strict="silent")
            columns[column.name] = tables.MaskedColumn(values, mask=gaps, unit=given, copy=False)
        return replace(from_astropy("FITS", request, columns), chosen=chosen)


def _gaps(column: Any, stored: Any, values: Any) -> Any:
    """TNULL is a stored value, before TSCAL and TZERO apply (FITS standard 4.0, 7.3.2)."""
    if stored.shape != values.shape or values.dtype.kind == "O":
        return False
    if stored.dtype.kind == "S":
        null = "" if column.null is None else str(column.null).strip()
        return np.isin(np.strings.strip(stored), [b"", null.encode()])
    if column.format.endswith("L"):
        return stored == 0
    if column.null in (None, "") or stored.dtype.kind == "f":
        return False
    gaps = stored == int(column.null)
    # For an unsigned column, astropy itself writes TNULL with the offset applied.
    return values == int(column.null) if values.dtype.kind == "u" and not gaps.any() else gaps
