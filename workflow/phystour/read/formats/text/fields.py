"""The rows of a text table as pyarrow columns. Whatever is not plainly a number stays text."""

import re
from functools import reduce
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.read.formats.text.layout import Layout
from phystour.read.formats.text.lines import SPACES, records, split
from phystour.read.table import Request

_UNIT_SEPARATOR = "\x1f"
_BLOCK_BYTES = 2**20
_GAPS = frozenset(csv.ConvertOptions().null_values)
_INTEGER = re.compile(r"-?\d+")
_MIN_ROWS_OF_ONE_FORMAT = 10


def read_fields(request: Request, layout: Layout) -> pa.Table:
    table = _parse_directly(request, layout) or _parse_line_by_line(request, layout)
    if not request.head:
        _check_last_number(request, layout)
    return table


def is_text(values: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(values.type))


def _parse_directly(request: Request, layout: Layout) -> pa.Table | None:
    """The quick way, for a regular file. None when the file needs a closer look."""
    if layout.separator == SPACES or not layout.separator.isascii() or request.head:
        return None
    options = csv.ParseOptions(delimiter=layout.separator)
    try:
        table = _parse(request.path, layout, options, skip=layout.header.first_line - 1)
    except pa.ArrowInvalid:
        return None
    for column in filter(is_text, table.columns):
        # A comment with as many fields as a row, or a quote that swallowed other rows.
        if pc.any(pc.match_substring_regex(column, '[#\n\r]|^ +"')).as_py():
            return None
    return None if _may_have_blank_rows(table) else table


def _may_have_blank_rows(table: pa.Table) -> bool:
    """Spreadsheets write an empty row as a line of separators. Here it looks like one of NaNs."""
    if any(not column.null_count and not is_text(column) for column in table.columns):
        return False
    gaps = (
        pc.equal(pc.utf8_trim_whitespace(column), "") if is_text(column) else column.is_null()
        for column in table.columns
    )
    return bool(pc.any(reduce(pc.and_, gaps)).as_py())


def _parse_line_by_line(request: Request, layout: Layout) -> pa.Table:
    names = layout.header.names
    width = len(names)
    fewest = max((position + 1 for position, name in enumerate(names) if name), default=width)
    rows = records(request, layout.separator, layout.header.first_line, layout.widths)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "regular"
        with path.open("w", encoding="utf-8") as regular:
            for number, fields in islice(rows, request.rows.stop):
                if not any(map(str.strip, fields)):
                    continue
                if len(fields) != width:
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
    """Left to infer the types, pyarrow would hold the whole file in memory, round long
    identifiers and reword dates."""
    names = [str(position) for position in range(len(layout.header.names))]
    block = max(_BLOCK_BYTES, int(100 * layout.bytes_per_row))

    def read(types: list[pa.DataType]) -> pa.Table:
        # An open file, since pyarrow would unpack a path according to its suffix.
        with pa.OSFile(str(path)) as file:
            return csv.read_csv(
                file,
                csv.ReadOptions(column_names=names, skip_rows=skip, block_size=block),
                options,
                csv.ConvertOptions(
                    column_types=dict(zip(names, types, strict=True)),
                    decimal_point=layout.decimal or ".",
                ),
            )

    likely = _likely_types(layout)
    # Whole numbers can be followed by fractions, and any number by a cell of text.
    cautious = [pa.string() if kind == pa.int64() else kind for kind in likely]
    for types in dict.fromkeys(map(tuple, (likely, cautious))):
        try:
            return read(list(types))
        except pa.ArrowInvalid as error:
            if "conversion error" not in str(error):
                raise
    return read([pa.string()] * len(names))


def _likely_types(layout: Layout) -> list[pa.DataType]:
    mark = re.escape(layout.decimal or ".")
    real = re.compile(rf"[-+]?(?:(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?|inf)")
    types = []
    for position in range(len(layout.header.names)):
        cells = {row[position] for row in layout.sample if position < len(row)} - _GAPS
        whole, numeric = (all(map(pattern.fullmatch, cells)) for pattern in (_INTEGER, real))
        types.append(pa.int64() if whole else pa.float64() if numeric else pa.string())
    return types


def _check_last_number(request: Request, layout: Layout) -> None:
    """A program that was stopped while writing can leave 2.07 of 2.0713e-09."""
    with request.path.open("rb") as file:
        file.seek(max(0, request.path.stat().st_size - int(4 * layout.bytes_per_row)))
        ending = file.read().splitlines(keepends=True)[-1].decode(errors="replace")
    last = [cell.strip() for cell in split(ending, layout.separator)]
    rows = [row for row in layout.sample[:-1] if len(row) == len(last) > 1]
    if ending[-1].isspace() or len(rows) < _MIN_ROWS_OF_ONE_FORMAT:
        return
    lengths = {tuple(map(_after_the_point, row[-2:])) for row in rows}
    if len(lengths) == 1:
        (before, usual), (found_before, found) = lengths.pop(), map(_after_the_point, last[-2:])
        if found_before == before and found < usual and _is_fixed_format(rows):
            raise InputError(
                f"The last line of {request.name} ends in the middle of a number, '{last[-1]}'. "
                "Is the file cut short? Remove that line, or end it with a line break."
            )


def _after_the_point(cell: str) -> int:
    return len(cell.partition(".")[2])


def _is_fixed_format(rows: list[list[str]]) -> bool:
    """Only a fixed format writes trailing zeros; others make 1.50 into 1.5."""
    return any(re.fullmatch(r"[-+]?\d*\.\d+0([eEdD][-+]\d+)?", row[-1]) for row in rows) or all(
        re.fullmatch(r"[-+]?\d*\.\d+[eEdD][-+]\d+", row[-1]) for row in rows
    )
