"""CSV, TSV and tables aligned with spaces."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phystour.core.dataset import ColumnMetadata
from phystour.core.wording import free_name
from phystour.read import limits
from phystour.read.formats.arrow import as_series
from phystour.read.formats.text import cells
from phystour.read.formats.text.decimals import decimal_mark
from phystour.read.formats.text.fields import is_text, read_fields
from phystour.read.formats.text.layout import find_layout
from phystour.read.table import Columns, Request, Table, is_numeric, numbers

_UNNAMED = "unnamed"
_FORMATS = {",": "CSV", ";": "CSV", "\t": "TSV"}
_MAX_CELLS_JUDGED = 1000
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def read_text(request: Request) -> Table:
    layout = find_layout(request)
    header = layout.header
    estimate = request.path.stat().st_size / layout.bytes_per_row
    # Halved, because the first lines need not be typical; the true count is checked later.
    limits.check_shape(request.name, int(estimate / 2), len(header.names))
    fields = read_fields(request, layout).columns
    decimal = layout.decimal or _late_decimal_mark(request, layout.separator, fields)
    columns: Columns = {}
    metadata, notes = {}, list(header.notes)
    for position, given in enumerate(header.names):
        values = fields.pop(0)
        values = _typed(values, decimal) if is_text(values) else values
        if not given and values.null_count == len(values):
            continue
        name = free_name(unicodedata.normalize("NFC", " ".join(given.split())) or _UNNAMED, columns)
        if given in columns:
            notes.append(f"Several columns are named {given}; column {position + 1} is now {name}.")
        columns[name] = as_series(values)
        if header.units and header.units[position]:
            metadata[name] = ColumnMetadata(unit=header.units[position])
    pa.default_memory_pool().release_unused()
    if _ends_with_a_summary(columns):
        columns = {name: column.iloc[:-1] for name, column in columns.items()}
        notes.append("The last line holds the sums or means of the others, and was skipped.")
    return Table(
        _FORMATS.get(layout.separator, "text table"), columns, metadata=metadata, notes=notes
    )


def _typed(texts: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """A spreadsheet that writes decimal commas leaves the points in a column pasted as text."""
    values = cells.typed(texts, decimal)
    if is_text(values) and not pc.any(pc.match_substring(values, decimal)).as_py():
        other = cells.parse_numbers(values, "." if decimal == "," else ",", grouped=True)
        return values if other is None else other
    return values


def _ends_with_a_summary(columns: Columns) -> bool:
    texts = (one for one in columns.values() if len(one) > 3 and not is_numeric(one))
    if not any(_SUMMARY.fullmatch(str(column.iloc[-1])) for column in texts):
        return False
    return any(
        np.isclose(values[-1], [np.nansum(values[:-1]), np.nanmean(values[:-1])], 1e-3, 0).any()
        for values in map(numbers, filter(is_numeric, columns.values()))
        if np.nanmin(values) < np.nanmax(values)
    )


def _late_decimal_mark(request: Request, separator: str, fields: list[pa.ChunkedArray]) -> str:
    """Commas can first appear far down, after many whole numbers."""
    if any(pa.types.is_floating(column.type) for column in fields):
        return "."
    marked = []
    for column in filter(is_text, fields):
        found = column.filter(pc.match_substring_regex(column, r"\d[.,]\d"))
        marked += pc.utf8_trim_whitespace(found[:_MAX_CELLS_JUDGED]).to_pylist()
    return decimal_mark(request, separator, marked) or "."
