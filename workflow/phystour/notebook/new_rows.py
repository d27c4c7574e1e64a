"""The columns that a result needs, taken by name from any table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from phystour.analysis.contents import About
from phystour.core.arrays import Floats
from phystour.core.errors import InputError, suggest
from phystour.core.wording import listed
from phystour.read.columns import formulas
from phystour.read.columns.missing import mask_missing_codes
from phystour.read.objects import table_of
from phystour.read.table import is_numeric, numbers
from phystour.settings.columns import ColumnSettings
from phystour.settings.reading import ReadSettings
from phystour.settings.syntax import parse


def named_columns(data: Any, names: Sequence[str], about: About) -> Floats:
    """Rows × names. A column of `derive` that the table lacks is computed. Gaps are NaN, and so
    are the codes of missing values."""
    table, derive = table_of(data), about.derive
    given = table.columns
    columns = ColumnSettings.model_construct(missing=about.missing, use=list(given))
    mask_missing_codes(table, ReadSettings.model_construct(columns=columns))

    def require(name: str) -> None:
        if name not in given and name in derive:
            for needed in parse(derive[name]).columns:
                require(needed)
            given[name] = formulas.evaluate(derive[name], given)
        if name not in given and isinstance(data, np.ndarray | pd.Series):
            raise InputError(f"Give a table with the named columns {listed(names)}.")
        if name not in given:
            raise InputError(f"The table has no column '{name}'. {suggest(name, given)}")

    for name in names:
        require(name)
        if not is_numeric(given[name]):
            raise InputError(f"The column '{name}' must hold numbers.")
    return np.column_stack([numbers(given[name]) for name in names])
