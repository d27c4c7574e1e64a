"""Where the rows of a text table begin, below any titles, names and units."""

from collections import Counter
from dataclasses import dataclass

from phystour.read.formats.text.cells import is_missing, is_number

Row = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass(frozen=True)
class Shape:
    """What the later lines say about every row."""

    width: int
    numeric: list[int]
    filled: list[int]
    """The positions that hold a value in some row."""
    whole: bool
    """Whether a row of whole numbers is nothing unusual."""

    @classmethod
    def of(cls, rows: list[Row]) -> "Shape":
        later = [cells for _, cells in rows[len(rows) // 2 :]]
        # A tie goes to the earlier row, so that a short last line is the one blamed.
        width = Counter(map(len, later)).most_common(1)[0][0]
        later = [cells for cells in later if len(cells) == width]
        columns = list(enumerate(zip(*later, strict=True)))
        numeric = [
            position
            for position, column in columns
            if 2 * sum(map(is_number, column)) > sum(not is_missing(cell) for cell in column)
        ]
        filled = [position for position, column in columns if any(column)]
        whole = any(all(cells[at].lstrip("-").isdigit() for at in numeric) for cells in later)
        return cls(width, numeric, filled, whole)

    def count_cells(self, cells: list[str]) -> tuple[int, int]:
        """How many numbers and how many texts a line has where numbers belong."""
        present = [cells[at] for at in self.numeric if at < len(cells)]
        numbers = sum(map(is_number, present))
        return numbers, sum(not is_missing(cell) for cell in present) - numbers

    def is_sound_row(self, cells: list[str]) -> bool:
        numbers, texts = self.count_cells(cells)
        return len(cells) == self.width and numbers > 0 and not texts

    def is_row(self, cells: list[str]) -> bool:
        """Perhaps with gaps or damage. It must then be counted or refused, never skipped."""
        numbers, texts = self.count_cells(cells)
        if len(cells) != self.width:
            return len(cells) > 1 and all(map(is_number, cells))
        return numbers >= texts and (numbers > 0 or any(cells[at] for at in self.numeric))

    def has_names(self, cells: list[str]) -> bool:
        """One for every column. pandas and R leave that of the row numbers empty."""
        named = len(cells) >= self.width and all(cells[at] for at in self.filled if at)
        return named and not any(cells[self.width :]) and not self.is_row(cells)

    def counts_columns(self, cells: list[str]) -> bool:
        """pandas names the columns of a bare array 0, 1, 2, …"""
        if len(cells) != self.width or (self.whole and cells[0]):
            return False
        names = [cells[at] for at in self.numeric if at or cells[0]]
        return len(names) > 1 and names == [str(number) for number in range(len(names))]


def count_preamble(rows: list[Row], shape: Shape) -> int:
    """How many of the lines come before the first row."""
    if not shape.numeric:
        return 1
    sound = (at for at, (_, cells) in enumerate(rows) if shape.is_sound_row(cells))
    above = [cells for _, cells in rows[: next(sound, len(rows))]]
    names = [
        at
        for at, cells in enumerate(above)
        if shape.has_names(cells) and shape.count_cells(cells)[1]
    ]
    if names:
        return names[-1] + 1
    return next((at for at, cells in enumerate(above) if shape.is_row(cells)), len(above))
