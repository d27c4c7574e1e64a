"""The labels that say which experiment a data point belongs to."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from phystour.core.dataset import Dataset, Groups
from phystour.outliers.naming import shared_labels

_MIN_MEAN_POINTS = 3
_USUAL_NAME = re.compile(r"exp(t|eriment)?([\W_]?(id|name))?|data[\W_]?set", re.IGNORECASE)


def experiment_labels(dataset: Dataset) -> list[Groups]:
    """The dataset's groups, then the label that divides the points best among experiments."""
    groups = dataset.groups if dataset.groups and not dataset.groups.derived else None
    fewest = len(groups.names) if groups else 1
    candidates = {}
    for name in shared_labels(dataset):
        column = dataset.labels[name]
        count, is_text = column.nunique(), not is_numeric_dtype(column)
        is_named = bool(_USUAL_NAME.fullmatch(name))
        is_other = not groups or name != groups.title
        is_finer = is_other and fewest < count <= len(column) / _MIN_MEAN_POINTS
        if is_finer and (is_named or is_text or _is_a_code(column)):
            candidates[name] = is_named, count, is_text
    found = [_with_spoken_names(groups)] if groups else []
    if candidates:
        best = max(candidates, key=candidates.__getitem__)
        found.append(_with_spoken_names(_groups_of(dataset.labels[best])))
    return found


def _is_a_code(column: pd.Series) -> bool:
    """Whole numbers in one block of rows each, unlike a point's number within its experiment."""
    numbers = column.dropna().to_numpy(dtype=float)
    blocks = 1 + np.count_nonzero(np.diff(numbers))
    return bool(np.all(numbers % 1 == 0)) and blocks == column.nunique()


def _groups_of(column: pd.Series) -> Groups:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    ending = ".0" * is_numeric_dtype(column)
    names = ["unlabelled" if pd.isna(one) else str(one).removesuffix(ending) for one in values]
    return Groups(str(column.name), names, codes.astype(np.int64), derived=False)


def _with_spoken_names(groups: Groups) -> Groups:
    """In a sentence, `Type 5` reads better than `5`."""
    names = [one if any(map(str.isalpha, one)) else f"{groups.title} {one}" for one in groups.names]
    return replace(groups, names=names)
