"""Tables aligned with spaces in which a missing value is left blank, as Fortran writes them."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from phystour.read.formats.text.cells import is_number

_FIELD = re.compile(r"\S+")
_MIN_ROWS = 10


@dataclass(frozen=True)
class FixedWidths:
    ends: list[int]
    """Where each column's cells end. Numbers are aligned to the right."""

    @classmethod
    def of(cls, lines: list[str]) -> "FixedWidths | None":
        """Only if some row has a blank before its last number, which no line cut short has."""
        rows = [line for line in lines if all(map(is_number, line.split()))]
        counts = {len(line.split()) for line in rows}
        if len(counts) < 2 or len(rows) < _MIN_ROWS or any("\t" in line for line in rows):
            return None
        widths = cls(sorted({field.end() for line in rows for field in _FIELD.finditer(line)}))
        cells = [widths.split(line) for line in rows]
        if not all(cells) or len(widths.ends) != max(counts):
            return None
        has_blank = any(row and "" in "\n".join(row).rstrip().split("\n") for row in cells)
        return widths if has_blank else None

    def split(self, line: str) -> list[str] | None:
        """None unless every field ends where a column does, and lies within it."""
        cells = [""] * len(self.ends)
        for field in _FIELD.finditer(line):
            column = bisect_right(self.ends, field.start())
            if self.ends[column : column + 1] != [field.end()]:
                return None
            cells[column] = field[0]
        return cells
