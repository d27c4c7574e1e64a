"""Which line of a text table names its columns, and where its rows begin."""

import re
from collections import Counter
from dataclasses import dataclass, field

from phystour.errors import InputError
from phystour.read.formats.cells import is_missing, is_number
from phystour.read.formats.lines import SPACES, split
from phystour.read.table import Request, SettingNeeded, counted, default_names

Row = tuple[int, list[str]]

_BRACKETED = re.compile(r"[\[(](.*)[\])]")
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
    if not rows:
        raise InputError(f"{request.name} has no rows.")
    remarks = [
        (number, [cell.strip() for cell in split(line.lstrip(" ").lstrip("#"), separator)])
        for number, line in comments
        if not _RULE.fullmatch(line)
    ]
    below = [row for row in rows if row[0] > (request.header or 0)]
    if not below:
        raise InputError(f"{request.name} has no rows below line {request.header}.")
    start, width = _first_data_row(below, has_header=request.header is None)
    first_line = below[start][0]
    above = [row for row in rows if row[0] < first_line]
    units: list[str] = []
    if above and (len(above) > 1 or remarks) and _is_units(above[-1][1], width):
        units = [cell[1:-1] for cell in above.pop()[1]]
    if request.names is not None:
        spare = width - len(request.names)
        if spare < 0 or any(any(cells[width - spare :]) for _, cells in below[start:]):
            raise InputError(
                f"'columns.names' has {counted(len(request.names), 'name')}, but line "
                f"{first_line} of {request.name} has {counted(width, 'field')}."
            )
        return Header([*request.names, *[""] * spare], first_line, units)
    remarks = [row for row in remarks if row[0] < first_line and not _is_units(row[1], width)]
    if request.header:
        line = next((row for row in above + remarks if row[0] == request.header), None)
        if line is None:
            raise InputError(f"'header' is {request.header}, but that line has no names.")
    else:
        line = None if request.header == 0 else _choose(request, separator, above, remarks, width)
    if line is None:
        note = f"No line names the {counted(width, 'column')}, so they are called x1, x2, …; "
        return Header(default_names(width), first_line, notes=[f"{note}see 'columns.names'."])
    names = _joined_units(line[1]) if separator == SPACES and len(line[1]) > width else line[1]
    while len(names) > width and not names[-1]:
        names = names[:-1]
    if len(names) > width or any(any(cells[len(names) :]) for _, cells in below[start:][:3]):
        raise SettingNeeded(
            f"Line {line[0]} of {request.name} has {counted(len(names), 'name')}, but line "
            f"{first_line} has {counted(width, 'field')}. Name every field in 'columns.names', "
            "or set 'header: false' if that line is a title.",
            "columns",
            {"names": default_names(width)},
        )
    skipped = [number for number, _ in above if number > line[0]]
    notes = [f"Line {number}, below the names, is no row and was skipped." for number in skipped]
    return Header([*names, *[""] * (width - len(names))], first_line, units, notes)


def _first_data_row(rows: list[Row], has_header: bool) -> tuple[int, int]:
    """Its position, and the number of fields in a row."""
    typical = [cells for _, cells in rows[len(rows) // 2 :]]
    # A tie goes to the earlier row, so that a short last line is the one blamed.
    width = Counter(map(len, typical)).most_common(1)[0][0]
    typical = [cells for cells in typical if len(cells) == width]
    numeric = [
        position
        for position, column in enumerate(zip(*typical, strict=True))
        if 2 * sum(map(is_number, column)) > sum(not is_missing(cell) for cell in column)
    ]
    if not numeric:
        if has_header and len(rows) == 1:
            raise InputError("The file has one line of text and no rows of numbers.")
        return int(has_header), width
    for position, (_, cells) in enumerate(rows):
        present = [cells[at] for at in numeric if at < len(cells) and not is_missing(cells[at])]
        texts = sum(not is_number(cell) for cell in present)
        full = len(cells) == width
        if has_header and position == 0 and full and _counts_columns(cells, typical):
            continue
        if full and not present and (position or all(map(is_missing, cells))):
            # A row of gaps, unless it is a title that a spreadsheet padded with separators.
            if all(map(is_missing, cells)) or any(all(row[1][1:]) for row in rows[:position]):
                return position, width
        elif full and present and 2 * texts < len(present) + (position > 0 and texts == 1):
            if (
                not texts
                or position == 0
                or all(row[1][-1] for row in rows[position - 1 : position])
            ):
                return position, width
        elif not full and all(map(is_number, cells)) and (len(cells) > 1 or position):
            return position, width
    return len(rows) - 1, width


def _counts_columns(cells: list[str], typical: list[list[str]]) -> bool:
    """pandas names the columns of a bare array 0, 1, 2, …"""
    counted_cells = cells if cells[0] else cells[1:]
    in_order = counted_cells == [str(number) for number in range(len(counted_cells))]
    whole = any(all(cell.lstrip("-").isdigit() for cell in row) for row in typical)
    return in_order and len(counted_cells) > 1 and not whole


def _choose(
    request: Request, separator: str, above: list[Row], remarks: list[Row], width: int
) -> Row | None:
    def fits(row: Row) -> bool:
        cells = _joined_units(row[1]) if separator == SPACES and len(row[1]) > width else row[1]
        filled = sum(map(bool, cells))
        return width - 1 <= filled <= width <= len(cells) and 2 * filled > min(width, 2) - 1

    fitting = [row for row in above if fits(row)]
    if len(fitting) > 1 and fitting[-1][0] == fitting[-2][0] + 1 and width > 1:
        first, second = fitting[-2:]
        if all(first[1][1:width]):
            raise SettingNeeded(
                f"Line {first[0]} or line {second[0]} of {request.name} could name the columns. "
                "Set 'header' to the number of the right line.",
                "header",
                first[0],
            )
    if fitting:
        return fitting[-1]
    named = [row for row in remarks if fits(row) and not any(map(is_number, row[1]))]
    if names := [row for row in named if not _is_prose(row[1], separator)]:
        # Of several comments, the one with the fewest ordinary words; of equals, the last.
        return min(reversed(names), key=lambda row: _count_words(row[1]))
    if above:
        return above[-1]
    if remarks and not _is_prose(cells := remarks[-1][1], separator):
        near = len(cells) > 1 and abs(len(cells) - width) <= 2 and not any(map(is_number, cells))
        if near and 2 * _count_words(cells) < len(cells) + (separator != SPACES) * len(cells):
            return remarks[-1]
    return None


def _is_prose(cells: list[str], separator: str) -> bool:
    sentence = any(cell.endswith(":") or cell in ("=", "the", "of", "from", "by") for cell in cells)
    return sentence or (separator != SPACES and any(cell.count(" ") > 2 for cell in cells))


def _count_words(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(r"[A-Za-z]{3,}[.,]?", cell)) for cell in cells)


def _is_rule(cells: list[str]) -> bool:
    return all(map(_RULE.fullmatch, cells)) and any(len(cell) > 3 for cell in cells)


def _is_units(cells: list[str], width: int) -> bool:
    given = [cell for cell in cells if not is_missing(cell)]
    return len(cells) == width and bool(given) and all(map(_BRACKETED.fullmatch, given))


def _joined_units(cells: list[str]) -> list[str]:
    """Between spaces, `mass [GeV]` is one name."""
    return re.findall(r"\S+(?: [\[(][^\])]*[\])])?", " ".join(cells))
