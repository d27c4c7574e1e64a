"""Positions in the user's input ↔ the player's points, each of which may be several rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError


class Rows:
    def __init__(self, dataset: Dataset, row_numbers: Ints, weights: Floats) -> None:
        """`row_numbers` are those of the points in the input, from 1."""
        self._count = dataset.account.rows_read
        numbers, points = row_numbers.astype(np.int64), np.arange(len(row_numbers))
        if dataset.merged is not None:
            into = pd.Index(numbers).get_indexer(dataset.merged)
            numbers = np.append(numbers, dataset.merged.index[into >= 0])
            points = np.append(points, into[into >= 0])
        self._positions, self._points = numbers - 1, points
        each = (weights / np.bincount(points))[points]
        self.weights = pd.Series(each, self._positions, name="weight").sort_index()

    def in_input(self, marked: list[int]) -> Ints:
        return self._positions[np.isin(self._points, marked)]

    def in_player(self, positions: Ints) -> list[int]:
        return np.unique(self._points[np.isin(self._positions, positions)]).tolist()

    def checked(self, given: Any) -> Ints:
        """Positions, a mask or None → distinct positions, ascending."""
        if isinstance(given, Iterable) and not hasattr(given, "__array__"):
            given = list(given)
        try:
            positions = np.atleast_1d([] if given is None else given)
        except ValueError:
            positions = np.array([None])
        if positions.ndim > 1 or (positions.size and positions.dtype.kind not in "biu"):
            raise InputError(
                "A selection is a list of whole row positions, or one True or False for each row."
            )
        if positions.dtype == bool:
            if len(positions) != self._count:
                raise InputError(
                    f"The mask has {len(positions):,} values, "
                    f"but the input has {self._count:,} rows."
                )
            positions = np.flatnonzero(positions)
        for position in positions[(positions < 0) | (positions >= self._count)]:
            raise InputError(
                f"The input has no row {position}. Positions run from 0 to {self._count - 1}."
            )
        positions = np.unique(positions).astype(np.int64)
        # A change in place would never reach the player.
        positions.flags.writeable = False
        return positions
