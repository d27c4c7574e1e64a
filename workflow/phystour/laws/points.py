"""A law's columns on all rows that are valid in them, with their logarithms and errors."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from phystour.core.dataset import Dataset
from phystour.laws.fit import Points
from phystour.laws.result import level_name


@dataclass(frozen=True)
class Shape:
    columns: tuple[str, ...]
    """The target first."""
    logarithms: tuple[str, ...] = ()
    label: str | None = None

    def in_dex(self, name: str) -> bool:
        return name in self.logarithms or is_logarithm(name)


def is_logarithm(name: str) -> bool:
    return bool(re.search(r"(?<![a-z])(log|lg)|log10", name, re.IGNORECASE))


def is_magnitude(name: str, unit: str | None) -> bool:
    """A logarithm already, but not in dex."""
    return unit == "mag" or bool(re.search(r"mag(?!n(?!itude))(?![a-mo-z])", name, re.IGNORECASE))


def points_of(dataset: Dataset, shape: Shape) -> tuple[Points, pd.Index, list[str]]:
    """With the rows' numbers and the groups' names. An error of 0 or none counts as the median."""
    names = list(shape.columns)
    frame, sampling = dataset.valid_rows(names + ([shape.label] if shape.label else []))
    usable = (frame[list(shape.logarithms)] > 0).all(axis=1).to_numpy() & (sampling.weights > 0)
    frame = frame[usable]
    values = frame[names].to_numpy(dtype=float, copy=True)
    errors = np.zeros_like(values)
    for at, name in enumerate(names):
        error = dataset.error_of(name, frame.index)
        if error is not None and (known := error > 0).any():
            error = error / (values[:, at] * np.log(10)) if name in shape.logarithms else error
            errors[:, at] = np.where(known, error, np.median(error[known]))
        if name in shape.logarithms:
            values[:, at] = np.log10(values[:, at])
    correlations = np.tile(np.eye(len(names)), (len(values), 1, 1))
    for a, b in combinations(range(len(names)), 2):
        if (given := dataset.error_correlation(names[a], names[b], frame.index)) is not None:
            correlations[:, a, b] = correlations[:, b, a] = np.clip(np.nan_to_num(given), -1, 1)
    groups, levels = np.zeros(len(values), np.int64), []
    if shape.label:
        groups, found = pd.factorize(frame[shape.label])
        levels = [level_name(one) for one in found]
    covariances = correlations * errors[:, :, None] * errors[:, None, :]
    return Points(values, covariances, sampling.weights[usable], groups), frame.index, levels
