"""IPAC tables, the AAS's and CDS's tables of fixed columns, and SExtractor's, through astropy."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.read.formats.astro import NULLS, from_astropy
from phystour.read.formats.text.lines import numbered_lines
from phystour.read.sources.runs import cds_description
from phystour.read.table import Request, Table, is_numeric, numbers, optional_library

# A keyword or a comment behind a backslash; or names between bars, above types or a row.
IPAC_HEADER = (
    rb"\s*(\\(\w+ *=|\s)"
    rb"|\|.*\|\s*\n( [^|]*$|(\|[ -]*(char|date|double|float|int|long|real|[cdfilr])[ -]*)+\|))"
)
CDS_HEADER = rb"(?i)(?:.*\n)*?Byte-by-byte Description of file"
SEXTRACTOR_HEADER = rb"# +1 [A-Z][A-Z\d_]+(?:\s.*)?\n(?:# +\d+ \w.*\n)+[ \t]*[-+.\d][^,;\n]*\n"
# The CDS's standard names for the parts of a position, and the degrees in a unit of the first.
_SEXAGESIMAL = {"RAdeg": (("RAh", "RAm", "RAs"), 15), "DEdeg": (("DEd", "DEm", "DEs"), 1)}


def read_ipac(request: Request) -> Table:
    # By default astropy drops what stands below a bar, such as the sign of a long number.
    return _read("IPAC table", request, _lines(request), format="ipac", definition="right")


def read_sextractor(request: Request) -> Table:
    return _read("SExtractor catalogue", request, _lines(request), format="sextractor")


def read_cds(request: Request, readme: Path | None = None) -> Table:
    lines = _lines(request)
    if readme:
        description = cds_description(readme.read_text(errors="replace"), request.name)
        lines = [*(description or "").splitlines(), *lines]
    elif any(line.startswith("(End)") for line in lines[-2:]):
        raise InputError(
            f"{request.name} only describes a catalogue. Give one of its data files, and keep "
            "this file beside it under the name ReadMe."
        )
    return _with_degrees(_read("CDS table", request, lines, format="cds"))


def _lines(request: Request) -> list[str]:
    return [line for _, line in numbered_lines(request)]


def _read(format_name: str, request: Request, lines: list[str], **options: Any) -> Table:
    text = optional_library("astropy.io.ascii", "astro", request)
    table = text.read(lines, guess=False, fill_values=list(NULLS), **options)
    return from_astropy(format_name, request, table.columns)


def _with_degrees(table: Table) -> Table:
    """Minutes and seconds are no coordinates of their own, and DEd lacks its sign."""
    for name, (names, degrees) in _SEXAGESIMAL.items():
        parts = [one for one in names if one in table.columns and is_numeric(table.columns[one])]
        if parts[:2] != list(names[:2]):
            continue
        table = replace(table, roles=table.roles | dict.fromkeys(parts, "label"))
        if name not in table.columns:
            values = sum(numbers(table.columns[one]) / 60**at for at, one in enumerate(parts))
            if name == "DEdeg" and "DE-" in table.columns:
                values = np.where(table.columns["DE-"] == "-", -values, values)
            table = table.adding(name, degrees * values, "coordinate")
            table = replace(table, metadata=table.metadata | {name: ColumnMetadata(unit="deg")})
    return table
