"""Names for coded values, from a second table."""

import numpy as np
import pandas as pd

from phystour.core.errors import InputError, unknown_name
from phystour.read.sources.origins import read_side_table
from phystour.read.table import Columns, is_numeric
from phystour.settings.reading import NameTable


def as_code(value: object) -> str:
    """5, 5.0 and "5" are one code."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def group_names(table: NameTable, group_column: str) -> dict[str, str]:
    side = read_side_table(table.source).columns
    key = table.key or (group_column if group_column in side else next(iter(side)))
    return _names_by_code(side, key, table.name, "group.names_from")


def looked_up(table: NameTable, columns: Columns) -> pd.Series:
    """A name for every row. A code that the second table lacks stands for itself."""
    side = read_side_table(table.source).columns
    key = table.key or next((name for name in side if name in columns), None)
    if key is None:
        raise InputError("The table in 'lookup' shares no column of codes with the dataset.")
    names = _names_by_code(side, key, table.name, "lookup")
    positions, codes = pd.factorize(columns[key])
    texts = pd.array([names.get(code, code) for code in map(as_code, codes)], dtype="str")
    return pd.Series(texts.take(positions, allow_fill=True))


def _names_by_code(side: Columns, key: str, name: str | None, setting: str) -> dict[str, str]:
    texts = (other for other, column in side.items() if other != key and not is_numeric(column))
    if (name := name or next(texts, None)) is None:
        raise InputError(f"The table in '{setting}' has no column of names.")
    for wanted in (key, name):
        if wanted not in side:
            raise InputError(f"In '{setting}': {unknown_name('column', wanted, side)}")
    pairs = pd.DataFrame({"code": side[key], "name": side[name]}).dropna().drop_duplicates()
    if (twice := pairs["code"].duplicated()).any():
        code = as_code(pairs["code"][twice].iloc[0])
        raise InputError(f"The table in '{setting}' gives {key} {code} several names.")
    # A placeholder such as "None" must not join different codes into one group.
    shared = pairs["name"].duplicated(keep=False)
    return {
        as_code(code): f"{text} ({as_code(code)})" if is_shared else str(text)
        for code, text, is_shared in zip(pairs["code"], pairs["name"], shared, strict=True)
    }
