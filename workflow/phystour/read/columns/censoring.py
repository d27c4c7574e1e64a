"""Values that a catalogue flags as limits are no measurements, and become gaps."""

import numpy as np
import pandas as pd

from phystour.core.arrays import Bools
from phystour.core.wording import listed
from phystour.read.table import Table, is_numeric, numbers
from phystour.settings.reading import ReadSettings

_SIGNS = ("<", ">", "<=", ">=", "≤", "≥")


def mask_limits(table: Table, settings: ReadSettings) -> None:
    """In place. VizieR flags them with < or > in l_x, and NASA's archives with ±1 in xlim."""
    if not settings.columns.missing:
        return
    described = []
    for name, column in table.columns.items():
        flags = (table.columns.get(one) for one in (f"l_{name}", f"{name}lim", f"{name}_lim"))
        marks = [_is_limit(flag) for flag in flags if flag is not None and is_numeric(column)]
        if marks and (limits := np.any(marks, axis=0) & column.notna().to_numpy()).any():
            table.columns[name] = column.mask(limits)
            described.append(f"{name} ({limits.sum():,})")
    if described:
        table.notes.append(
            f"Values flagged as limits are read as missing in {listed(described, most=30)}, so "
            "results describe the detections. 'columns: {missing: false}' keeps them."
        )


def _is_limit(flag: pd.Series) -> Bools:
    if not is_numeric(flag):
        return flag.astype("str").str.strip().isin(_SIGNS).to_numpy()
    values = np.abs(np.nan_to_num(numbers(flag)))
    return (values == 1) & np.isin(values, (0, 1)).all()
