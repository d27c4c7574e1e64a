"""The lines of a text table, and their fields."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.formats.text.fixed_width import FixedWidths
from phystour.read.table import Request

SPACES = " "
"""As a separator: any run of white space."""

_SPACED_FIELD = re.compile(r'"([^"]*)"(?!\S)|(#\s.*)|(\S+)')
_TRAILING_COMMENT = re.compile(r'\s+#\s[^"]*$')


def numbered_lines(request: Request) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered from 1 as an editor would."""
    number = 0
    with request.path.open(encoding="utf-8-sig") as file:
        while line := file.readline(limits.MAX_LINE_LENGTH):
            number += 1
            if len(line) == limits.MAX_LINE_LENGTH or "\0" in line:
                raise InputError(
                    f"{request.name} is no table in a format that phystour reads: line {number} "
                    "is too long or holds binary data."
                )
            if not line.isspace():
                yield number, line.rstrip("\n")


@contextmanager
def rewritten(request: Request, lines: Iterable[tuple[int, str]]) -> Iterator[Request]:
    """For a copy that holds just these lines, each at the number that messages give it."""
    with TemporaryDirectory() as folder:
        path, written = Path(folder) / "lines", 0
        with path.open("w", encoding="utf-8") as file:
            for number, line in lines:
                file.write("\n" * (number - written - 1) + line + "\n")
                written = number
        yield replace(request, path=path)


def is_comment(line: str) -> bool:
    start = line.lstrip(" ")
    # Spreadsheets write errors such as #N/A and #DIV/0! into cells.
    return start.startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])", start)


def split(line: str, separator: str, widths: FixedWidths | None = None) -> list[str]:
    if widths and (cells := widths.split(line)):
        return cells
    if separator == SPACES:
        if '"' not in line and "#" not in line:
            return line.split()
        return [m[3] or m[1] for m in _SPACED_FIELD.finditer(line) if m[2] is None]
    if "#" in line and separator not in line.rpartition("#")[2]:
        line = _TRAILING_COMMENT.sub("", line)
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def records(
    request: Request, separator: str, first_line: int, widths: FixedWidths | None
) -> Iterator[tuple[int, list[str]]]:
    """The rows from `first_line` on, without comments. A quoted field may span lines."""
    lines = (pair for pair in numbered_lines(request) if pair[0] >= first_line)
    opens = re.compile(f'(?:^|{re.escape(separator)}) *"(?:[^"]|"")*$')
    for number, line in lines:
        if is_comment(line):
            continue
        while separator != SPACES and line.count('"') % 2 and opens.search(line):
            _, more = next(lines, (0, None))
            if more is None or len(line) > csv.field_size_limit() // 2:
                raise InputError(f"Line {number} of {request.name} opens a quote that never ends.")
            line += " " + more
        yield number, split(line, separator, widths)
