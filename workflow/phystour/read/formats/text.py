"""CSV, TSV and tables aligned with spaces."""

import re
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from phystour.dataset import ColumnFacts
from phystour.errors import InputError
from phystour.read import limits
from phystour.read.formats import cells
from phystour.read.formats.arrow import as_series
from phystour.read.formats.layout import Layout, decimal_mark, find_layout
from phystour.read.formats.lines import SPACES, records
from phystour.read.table import Columns, Request, Table, counted, free_name

UNNAMED = "unnamed"

_FORMATS = {",": "CSV", ";": "CSV", "\t": "TSV"}
_UNIT_SEPARATOR = "\x1f"
_BLOCK_BYTES = 2**20
# pyarrow would round these to floats, or reword them as dates.
_KEPT_AS_TYPED = re.compile(r"\d{19,}|\d{4}-\d\d-\d\d.*|\d\d:\d\d.*|0[xX]\w+")


def read_text(request: Request) -> Table:
    layout = find_layout(request)
    header = layout.header
    estimate = request.path.stat().st_size / layout.bytes_per_row
    # Halved, because the first lines need not be typical; the true count is checked later.
    limits.check_shape(request.name, int(estimate / 2), len(header.names))
    parsed = _parse_directly(request, layout) or _parse_line_by_line(request, layout)
    fields = _without_blank_rows(parsed).columns
    del parsed
    decimal = layout.decimal or _late_decimal_mark(request, fields)
    columns: Columns = {}
    facts, notes = {}, list(header.notes)
    for position, given in enumerate(header.names):
        values = _converted(fields.pop(0), decimal)
        if not given and values.null_count == len(values):
            continue
        name = free_name(" ".join(given.split()) or UNNAMED, columns)
        if given in columns:
            notes.append(f"Several columns are named {given}; column {position + 1} is now {name}.")
        columns[name] = as_series(values)
        if header.units and header.units[position]:
            facts[name] = ColumnFacts(unit=header.units[position])
    return Table(_FORMATS.get(layout.separator, "text table"), columns, facts=facts, notes=notes)


def _parse_directly(request: Request, layout: Layout) -> pa.Table | None:
    """The quick way, for a regular file. None when the file needs a closer look."""
    if layout.separator == SPACES or not layout.separator.isascii() or request.head:
        return None
    options = csv.ParseOptions(delimiter=layout.separator)
    try:
        table = _parse(request.path, layout, options, skip=layout.header.first_line - 1)
    except pa.ArrowInvalid:
        return None
    for column in table.columns:
        if pa.types.is_binary(column.type):
            return None
        # A comment with as many fields as a row, or a quote that swallowed other rows.
        if _is_text(column) and pc.any(pc.match_substring_regex(column, '[#\n\r]|^ +"')).as_py():
            return None
    return table


def _parse_line_by_line(request: Request, layout: Layout) -> pa.Table:
    names = layout.header.names
    width = len(names)
    fewest = max((position + 1 for position, name in enumerate(names) if name), default=width)
    rows = records(request, layout.separator, layout.header.first_line)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "regular"
        with path.open("w", encoding="utf-8") as regular:
            for number, fields in islice(rows, request.rows.stop):
                if len(fields) != width:
                    if not "".join(fields).strip():
                        continue
                    if len(fields) < fewest or "".join(fields[width:]).strip():
                        raise InputError(
                            f"Line {number} of {request.name} has {counted(len(fields), 'field')}"
                            f", but the table has {counted(fewest, 'column')}. "
                            "Is the line damaged, or the file cut short?"
                        )
                    fields = (fields + [""] * width)[:width]
                regular.write(_UNIT_SEPARATOR.join(fields) + "\n")
        options = csv.ParseOptions(delimiter=_UNIT_SEPARATOR, quote_char=False)
        return _parse(path, layout, options, skip=0)


def _parse(path: Path, layout: Layout, options: csv.ParseOptions, skip: int) -> pa.Table:
    positions = [str(position) for position in range(len(layout.header.names))]
    as_typed = {
        position: pa.string()
        for row in layout.sample[:20]
        for position, cell in zip(positions, row, strict=False)
        if _KEPT_AS_TYPED.fullmatch(cell)
    }
    block = max(_BLOCK_BYTES, int(100 * layout.bytes_per_row))
    # An open file, since pyarrow would unpack a path according to its suffix.
    with pa.OSFile(str(path)) as file:
        return csv.read_csv(
            file,
            csv.ReadOptions(column_names=positions, skip_rows=skip, block_size=block),
            options,
            csv.ConvertOptions(column_types=as_typed, decimal_point=layout.decimal or "."),
        )


def _without_blank_rows(table: pa.Table) -> pa.Table:
    """Spreadsheets write an empty row as a line of separators."""
    if any(not column.null_count and not _is_text(column) for column in table.columns):
        return table
    blank = pa.scalar(True)
    for column in table.columns:
        empty = pc.equal(pc.utf8_trim_whitespace(column), "") if _is_text(column) else None
        blank = pc.and_(blank, column.is_null() if empty is None else empty)
    # In a table of numbers only, such a row may also be one of NaNs, which must be counted.
    return table.filter(pc.invert(blank)) if any(map(_is_text, table.columns)) else table


def _late_decimal_mark(request: Request, fields: list[pa.ChunkedArray]) -> str:
    """Commas can first appear far down, after many whole numbers."""
    if any(pa.types.is_floating(column.type) for column in fields):
        return "."
    marked: set[str] = set()
    for column in filter(_is_text, fields):
        texts = cells.without_gaps(column)
        if pc.all(cells.look_like_numbers(texts)).as_py():
            marked.update(texts.filter(pc.match_substring(texts, ","))[:1000].to_pylist())
    return decimal_mark(request, marked) if marked else "."


def _converted(values: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    if not _is_text(values):
        return values
    if (parsed := cells.parse_numbers(values, decimal)) is not None:
        return parsed
    trimmed = pc.utf8_trim_whitespace(values)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _is_text(values: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(values.type))
