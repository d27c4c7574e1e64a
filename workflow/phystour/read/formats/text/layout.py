"""How a text table is laid out, judged from its first lines. Doubt is an error, never a guess."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from phystour.core.errors import InputError
from phystour.read.formats.text.cells import is_missing, is_number
from phystour.read.formats.text.decimals import decimal_mark
from phystour.read.formats.text.fixed_width import FixedWidths
from phystour.read.formats.text.header import Header, find_header
from phystour.read.formats.text.lines import SPACES, is_comment, numbered_lines, split
from phystour.read.table import Request, SettingNeeded

_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 300_000
_MIN_SAMPLE_LINES = 12
_DELIMITERS = "\t;|,"
_LONE_COMMA = re.compile(r"\s*-?\d+,\d+\s*")


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    """None when the first lines do not tell."""
    header: Header
    sample: list[list[str]]
    bytes_per_row: float
    widths: FixedWidths | None = None


def find_layout(request: Request) -> Layout:
    lines = _first_lines(request)
    body = [line for number, line in lines if not is_comment(line)]
    if not body:
        raise InputError(f"{request.name} has no rows.")
    # Titles and headers come first, so the later lines say more about the rows.
    typical = body[len(body) // 2 :][:50]
    separator = request.separator or _find_separator(request, [one for _, one in lines], typical)
    widths = FixedWidths.of(body) if separator == SPACES else None
    rows = [
        (number, [cell.strip() for cell in split(line, separator, widths)])
        for number, line in lines
        if not is_comment(line)
    ]
    comments = [(number, line) for number, line in lines if is_comment(line)]
    header = find_header(request, separator, [row for row in rows if any(row[1])], comments)
    sample = [cells for number, cells in rows if number >= header.first_line]
    decimal = decimal_mark(request, separator, (cell for row in sample for cell in row))
    length = sum(map(len, typical)) / len(typical) + 1
    return Layout(separator, decimal, header, sample, length, widths)


def _first_lines(request: Request) -> list[tuple[int, str]]:
    lines, rows, characters = [], 0, 0
    for number, line in islice(numbered_lines(request), 100_000):
        lines.append((number, line))
        if not is_comment(line) and number > (request.header or 0):
            rows, characters = rows + 1, characters + len(line)
        long_enough = characters > _SAMPLE_CHARACTERS and rows >= _MIN_SAMPLE_LINES
        if rows == _SAMPLE_LINES or long_enough:
            break
    return lines


def _check_lone_commas(request: Request, lines: list[str]) -> None:
    """Rows such as 12,5 have two fields only if a header says so."""
    first = next(at for at, line in enumerate(lines) if _LONE_COMMA.fullmatch(line))
    if request.decimal is None and not (first and lines[first - 1].count(",") == 1):
        raise SettingNeeded(
            f"'{lines[first].strip()}' in {request.name} could be two fields or one number with a "
            "decimal comma. Set 'separator: \",\"' or 'decimal: \",\"'.",
            "separator",
            ",",
        )


def _find_separator(request: Request, lines: list[str], typical: list[str]) -> str:
    if request.decimal != "," and all(map(_LONE_COMMA.fullmatch, typical)):
        if request.names is not None:
            return "," if len(request.names) > 1 else SPACES
        _check_lone_commas(request, lines)
    top = next(line for line in lines if not is_comment(line))
    spaced_widths = {len(split(line, SPACES)) for line in typical}
    candidates = []
    for delimiter in _DELIMITERS:
        rows = [[cell.strip() for cell in split(line, delimiter)] for line in typical]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        if width == 1 and 2 * sum(len(row) > 1 for row in rows) < len(rows):
            continue
        cells = [cell for row in rows for cell in row]
        # Tabs that only align columns, or commas that are decimal marks between spaces.
        aligned = delimiter == "\t" and (count < len(rows) or _gaps_fill_a_column(rows))
        joined = delimiter in "\t," and all(any(map(_is_several_numbers, row)) for row in rows)
        if (
            (aligned or joined)
            and len(spaced_widths) == 1
            and not _has_names(top, width, delimiter)
        ):
            continue
        if delimiter == "," == request.decimal and '"' not in typical[0]:
            continue
        candidates.append((not any(map(is_number, cells)), delimiter))
    textual, delimiter = min(candidates, key=lambda pair: pair[0], default=(True, SPACES))
    spaced_numbers = any(is_number(cell) for cell in split(typical[-1], SPACES))
    return SPACES if textual and spaced_numbers and len(spaced_widths) == 1 else delimiter


def _has_names(line: str, width: int, delimiter: str) -> bool:
    names = [name.strip() for name in split(line, delimiter)]
    plain = all(name and not any(map(is_number, name.split())) for name in names)
    return len(names) == width and plain


def _is_several_numbers(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and all(is_number(part) or is_missing(part) for part in parts)


def _gaps_fill_a_column(rows: list[list[str]]) -> bool:
    return any(not any(column) for column in zip(*rows, strict=True))
