"""The columns that the page holds, each in as few bytes as keep its numbers."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.prepare.preparation import Preparation
from phystour.present.animation.scene import Scene
from phystour.present.report.plain_label import plain_label

# In standard deviations: a view that magnifies this 25 times is still right to 1e-4.
_ROUNDING_ALLOWED = 4e-6
_LARGEST_EXACT_INTEGER = 2**53


def compact(column: Floats) -> np.ndarray:
    """In single precision if that keeps seven digits, the column's spread and whole numbers."""
    finite = column[np.isfinite(column)]
    with np.errstate(over="ignore"):
        error = np.abs(finite.astype(np.float32) - finite)
    if error.any():
        whole = (finite == np.round(finite)).all()
        lost_digits = (error > np.finfo(np.float32).eps * np.abs(finite)).any()
        if whole or lost_digits or error.max() > _ROUNDING_ALLOWED * finite.std():
            return column
    return column.astype(np.float32)


def captions(dataset: Dataset) -> dict[str, dict[str, Any]]:
    """Column → its name, label and unit. A label that fits two columns is of no use."""
    known = {name: dataset.metadata_of(name) for name in (*dataset.columns, *dataset.labels)}
    labels = {name: plain_label(one.label) if one.label else name for name, one in known.items()}
    uses = Counter(labels.values())
    return {
        name: {
            "name": name,
            "label": labels[name] if uses[labels[name]] == 1 else name,
            "unit": one.unit and plain_label(one.unit),
        }
        for name, one in known.items()
    }


def coordinates(
    dataset: Dataset, preparation: Preparation, scene: Scene, values: Floats
) -> list[dict[str, Any]]:
    """In the input's units. The page repeats the preparation, so it holds the table once."""
    stored = list(map(compact, values.T))
    # A logarithm or a periodic cut can make much of a small rounding.
    rounded = preparation.project(np.column_stack(stored).astype(np.float64), scene.to_columns)
    if not np.allclose(rounded, scene.table, rtol=_ROUNDING_ALLOWED, atol=_ROUNDING_ALLOWED):
        stored = list(values.T)
    transforms, named = preparation.transforms, captions(dataset)
    return [
        {
            **named[name],
            "values": column,
            "log": name in transforms.logged,
            "cut": asdict(transforms.cuts[name]) if name in transforms.cuts else None,
        }
        for name, column in zip(dataset.columns, stored, strict=True)
    ]


def label(column: pd.Series) -> dict[str, Any]:
    """Numbers, or else codes into `names`, the commonest first; a gap has the code −1."""
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        if column.dtype.kind == "f" or not (np.abs(numbers) >= _LARGEST_EXACT_INTEGER).any():
            return {"values": compact(numbers)}
    texts = column.astype(object).map(str).where(column.notna())
    names = texts.value_counts().index
    codes = names.get_indexer(texts).astype(np.int32)
    return {"names": names.tolist(), "codes": codes}
