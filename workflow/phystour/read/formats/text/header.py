"""Which line of a text table names its columns."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from phystour.core.errors import InputError
from phystour.core.wording import counted, free_name, listed
from phystour.read.formats.text.cells import is_number
from phystour.read.formats.text.lines import SPACES, split
from phystour.read.formats.text.preamble import Row, Shape, count_preamble
from phystour.read.formats.text.units import is_units, units_in, with_units
from phystour.read.table import Request, SettingNeeded, default_names

_PLAIN = re.compile(r"-?\d+(\.\d*)?([eE][-+]?\d+)?")
# Rising by chance: one row in 40,000 at eight columns.
_MIN_NUMBER_NAMES = 8
_MIN_WHOLE_NAMES = 3
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
_RULE = re.compile(r"[-=_+*#:~|\s]*")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One per field; empty for a field that has none."""
    first_line: int
    units: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_header(
    request: Request, separator: str, rows: list[Row], comments: list[tuple[int, str]]
) -> Header:
    rows = [row for row in rows if not _is_rule(row[1])]
    shape = Shape.of(_some(request, [row for row in rows if row[0] > (request.header or 0)]))
    rows = [(number, with_units(cells, separator, shape)) for number, cells in rows]
    start = _first_row(request, rows, shape)
    above, first_line = rows[:start], _some(request, rows[start:])[0][0]
    remarks = [
        (number, with_units(_cells(line, separator), separator, shape))
        for number, line in comments
        if number < first_line and not _RULE.fullmatch(line)
    ]
    lines, units = sorted(above + remarks), []
    if len(lines) > 1 and lines[-1][0] != request.header and is_units(lines[-2:], shape):
        number, cells = lines.pop()
        above, remarks = ([row for row in one if row[0] != number] for one in (above, remarks))
        units = units_in(cells)
    if request.names is not None:
        return Header(_given_names(request, request.names, first_line, shape), first_line, units)
    if request.header:
        line = next((row for row in lines if row[0] == request.header), None)
        if line is None:
            raise InputError(f"'header' is {request.header}, but that line has no names.")
    else:
        line = None if request.header == 0 else _choose(request, separator, above, remarks, shape)
    if line is None:
        if request.header is None:
            _check_is_no_scale(request, rows[start:], shape)
        note = f"No line names the {counted(shape.width, 'column')}, so they are called x1, x2, …"
        return Header(
            default_names(shape.width), first_line, notes=[f"{note}; see 'columns.names'."]
        )
    skipped = [number for number, _ in above if number > line[0]]
    notes = [f"Line {number}, below the names, is no row and was skipped." for number in skipped]
    return Header(_names_in(request, line, rows[start], shape), first_line, units, notes)


def _some(request: Request, rows: list[Row]) -> list[Row]:
    if not rows:
        raise InputError(f"{request.name} has no rows of numbers.")
    return rows


def _first_row(request: Request, rows: list[Row], shape: Shape) -> int:
    if request.header:
        start = sum(number <= request.header for number, _ in rows)
        # The names can be followed by units, or by a second line of names.
        numbers, texts = shape.count_cells(rows[start][1])
        return start + (is_units(rows[start : start + 1], shape) or (texts > 1 and not numbers))
    if request.header == 0:
        return count_preamble(rows, shape) if shape.numeric else 0
    if not shape.counts_columns(rows[0][1]):
        start = count_preamble(rows, shape)
        return start + (start < len(rows) and is_units(rows[start : start + 1], shape))
    if rows[0][1] == ["0", "1"]:
        raise SettingNeeded(
            f"Line {rows[0][0]} of {request.name} could be a row, or pandas' names for two "
            f"columns. Set 'header' to false or to {rows[0][0]}.",
            "header",
            rows[0][0],
        )
    return 1


def _check_is_no_scale(request: Request, rows: list[Row], shape: Shape) -> None:
    """The columns of spectra are named by their wavelengths, and those of histograms by bins."""

    def rises(cells: list[str]) -> bool:
        plain = [
            cells[at] for at in shape.numeric if at < len(cells) and _PLAIN.fullmatch(cells[at])
        ]
        return len(plain) == len(shape.numeric) and all(
            a < b for a, b in pairwise(map(float, plain))
        )

    (number, first), later = rows[0], rows[1:]
    if len(shape.numeric) < _MIN_WHOLE_NAMES or not rises(first):
        return
    only_whole = not shape.whole and all(first[at].isdigit() for at in shape.numeric)
    only_rising = not any(rises(cells) for _, cells in later)
    if only_whole or (only_rising and len(shape.numeric) >= _MIN_NUMBER_NAMES):
        raise SettingNeeded(
            f"Line {number} of {request.name} could be a row, or names that are numbers, as "
            f"it is unlike the rows below. Set 'header' to false or to {number}.",
            "header",
            number,
        )


def _given_names(request: Request, names: list[str], first_line: int, shape: Shape) -> list[str]:
    if not max(shape.filled, default=0) < len(names) <= shape.width:
        raise InputError(
            f"'columns.names' has {counted(len(names), 'name')}, but line {first_line} of "
            f"{request.name} has {counted(shape.width, 'field')}."
        )
    return [*names, *[""] * (shape.width - len(names))]


def _names_in(request: Request, line: Row, first: Row, shape: Shape) -> list[str]:
    number, names = line
    while names and not names[-1]:
        names = names[:-1]
    if not max(shape.filled, default=0) < len(names) <= shape.width:
        # Far fewer names than fields are more likely a title.
        kept = names[: shape.width] * (2 * len(names) > shape.width)
        guessed: list[str] = []
        for name, default in zip_longest(kept, default_names(shape.width)):
            guessed.append(free_name(name or default, guessed))
        pairs = (f"{name} = {cell}" for name, cell in zip(guessed, first[1], strict=False))
        raise SettingNeeded(
            f"Line {number} of {request.name} has {counted(len(names), 'name')}, but line "
            f"{first[0]} has {counted(shape.width, 'field')}. Name every field in "
            "'columns.names', or set 'header: false' if that line is a title.",
            "columns",
            {"names": guessed},
            f"With the names below, line {first[0]} reads: {listed(pairs, most=30)}.",
        )
    return [*names, *[""] * (shape.width - len(names))]


def _choose(
    request: Request, separator: str, above: list[Row], remarks: list[Row], shape: Shape
) -> Row | None:
    fitting = [row for row in above if shape.has_names(row[1])]
    if len(fitting) > 1 and fitting[-1][0] == fitting[-2][0] + 1:
        first, second = (number for number, _ in fitting[-2:])
        raise SettingNeeded(
            f"Line {first} or line {second} of {request.name} could name the columns, as both "
            f"hold text ('{fitting[-2][1][-1]}', '{fitting[-1][1][-1]}'). Set 'header' to the "
            "number of the right line.",
            "header",
            first,
        )
    last_remark = remarks[-1:]
    remarks = [row for row in remarks if not _is_prose(row[1], separator)]
    after = fitting[-1][0] if fitting else 0
    named = [row for row in reversed(remarks) if row[0] > after and shape.has_names(row[1])]
    if candidates := fitting[-1:] + named:
        # Of a title, a header and a comment, the header has the fewest ordinary words.
        return min(candidates, key=lambda row: _count_words(row[1]))
    if above:
        return above[-1]
    for number, cells in last_remark:
        # numpy.savetxt writes its header as typed, whatever the rows' separator.
        names = re.split(r"\s*[,;|]\s*", separator.join(cells))
        names = names if len(names) > 1 else names[0].split()
        if len(names) == shape.width > 1 and not _is_prose(names, SPACES):
            return number, names
    if remarks and len(cells := remarks[-1][1]) > 1 and abs(len(cells) - shape.width) <= 2:
        # Names that are too few or too many are to be refused, not taken for a comment.
        is_names = separator != SPACES or 2 * _count_words(cells) < len(cells)
        return remarks[-1] if is_names else None
    return None


def _cells(comment: str, separator: str) -> list[str]:
    return [cell.strip() for cell in split(comment.lstrip(" ").lstrip("#"), separator)]


def _is_prose(cells: list[str], separator: str) -> bool:
    sentence = any(cell.endswith(":") or cell in ("=", "the", "of", "from", "by") for cell in cells)
    long = separator != SPACES and any(cell.count(" ") > 2 for cell in cells)
    return sentence or long or any(is_number(cell) or _DATE.search(cell) for cell in cells)


def _count_words(cells: list[str]) -> int:
    return len(re.findall(r"(?<!\S)[A-Za-z]{3,}[.,]?(?!\S)", " ".join(cells)))


def _is_rule(cells: list[str]) -> bool:
    return all(map(_RULE.fullmatch, cells)) and any(len(cell) > 3 for cell in cells)
