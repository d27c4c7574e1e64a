"""HEPData's CSV: a block of rows for each dependent variable, below its qualifiers."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from phystour.core.wording import free_name
from phystour.read.formats.text.cells import is_number
from phystour.read.formats.text.lines import is_comment, numbered_lines, rewritten, split
from phystour.read.formats.text.reader import read_text
from phystour.read.table import Request, Table, choose_table


@dataclass
class _Block:
    qualifiers: dict[str, str]
    header: tuple[int, str]
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [name.strip() for name in split(self.header[1], ",")]

    @property
    def variable(self) -> int:
        """The position of the dependent variable, which its errors follow."""
        errors = (at for at, name in enumerate(self.names) if name.endswith(" +"))
        return next(errors, len(self.names)) - 1


def read_hepdata(request: Request) -> Table:
    by_header: dict[str, list[_Block]] = {}
    for block in _blocks(request):
        if block.rows:
            by_header.setdefault(block.header[1], []).append(block)
    if not by_header or any("," not in header for header in by_header):
        return read_text(request)
    # Blocks with the same columns are one table.
    tables: dict[str, list[_Block]] = {}
    for blocks in by_header.values():
        tables[free_name(blocks[0].names[blocks[0].variable] or "block", tables)] = blocks
    chosen = choose_table(request, tables)
    blocks = tables[chosen]
    lines = [blocks[0].header, *(row for block in blocks for row in _with_absolute_errors(block))]
    with rewritten(request, lines) as joined:
        table = read_text(
            replace(joined, separator=",", decimal=".", header=lines[0][0], head=False)
        )
    table = replace(table, format="HEPData CSV", chosen=chosen)
    return _labelled(table, blocks) if len(blocks) > 1 else table


def _blocks(request: Request) -> list[_Block]:
    blocks: list[_Block] = []
    qualifiers, previous = dict[str, str](), -1
    for number, line in numbered_lines(request):
        if is_comment(line):
            key, *values = split(line.lstrip("#: "), ",")
            if values and ": " not in key:
                qualifiers[key] = values[-1]
        elif line.strip(", "):
            # A comment or a blank line ends a block, and names begin the next.
            is_header = number > previous + 1 and not any(map(is_number, split(line, ",")))
            if is_header or not blocks:
                blocks.append(_Block(qualifiers, (number, line)))
                qualifiers = {}
            else:
                blocks[-1].rows.append((number, line))
            previous = number
    return blocks


def _with_absolute_errors(block: _Block) -> list[tuple[int, str]]:
    """An error can be given in percent of its value."""
    rows, variable = [], block.variable
    for number, line in block.rows:
        cells, text = split(line, ","), io.StringIO()
        for at in range(variable + 1, len(cells)):
            if cells[at].endswith("%"):
                with suppress(ValueError):
                    cells[at] = repr(float(cells[at][:-1]) * abs(float(cells[variable])) / 100)
        csv.writer(text, lineterminator="").writerow(cells)
        rows.append((number, text.getvalue()))
    return rows


def _labelled(table: Table, blocks: list[_Block]) -> Table:
    """By the qualifiers in which the blocks differ."""
    qualifiers = pd.DataFrame([block.qualifiers for block in blocks], dtype="str").fillna("")
    telling = [key for key in qualifiers if qualifiers[key].nunique() > 1]
    labels: list[str] = []
    for number, (_, values) in enumerate(qualifiers[telling].iterrows(), 1):
        labels.append(free_name(", ".join(filter(None, values)) or f"block {number}", labels))
    column = pd.Series(np.repeat(labels, [len(block.rows) for block in blocks]), dtype="str")
    return table.adding(telling[0] if len(telling) == 1 else "block", column, "label")
