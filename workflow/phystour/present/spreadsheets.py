"""CSV files that are safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

from phystour.core.storage import replacing

_FORMULA = re.compile(r"(?!-[\d.]+\Z)\s*[=+\-@]|[\t\r]")


def write_csv(path: Path, table: pd.DataFrame) -> None:
    table = table.rename(columns=_inert)
    for position, kind in enumerate(table.dtypes):
        if kind.kind == "O":
            table.isetitem(position, table.iloc[:, position].astype(object).map(_inert))
    with replacing(path) as scratch:
        table.to_csv(scratch, index=False)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, but not a negative number."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
