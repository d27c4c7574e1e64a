"""The columns that a result needs, taken by name from any table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError, suggest
from phystour.read.columns import formulas
from phystour.read.objects import table_of
from phystour.read.table import Columns, is_numeric, numbers
from phystour.settings.syntax import parse


def named_columns(data: Any, names: Sequence[str], derive: Mapping[str, str]) -> Floats:
    """Rows × names. A column of `derive` that the table lacks is computed; gaps are NaN."""
    given: Columns = dict(table_of(data).columns)

    def require(name: str) -> None:
        if name not in given and name in derive:
            for needed in parse(derive[name]).columns:
                require(needed)
            given[name] = formulas.evaluate(derive[name], given)
        if name not in given:
            raise InputError(f"The table has no column '{name}'. {suggest(name, given)}")

    for name in names:
        require(name)
        if not is_numeric(given[name]):
            raise InputError(f"The column '{name}' must hold numbers.")
    return np.column_stack([numbers(given[name]) for name in names])
