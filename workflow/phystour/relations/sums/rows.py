"""The few distinct rows on which sums are sought."""

from collections.abc import Iterable, Sequence

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.relations.sums.neighbours import Neighbours
from phystour.relations.sums.problem import Problem, pose
from phystour.relations.table import Table


class Rows:
    """Copies of a row are one row, or each would be its copy's nearest neighbour."""

    def __init__(self, table: Table) -> None:
        self.table = table
        standard = table.spaces["linear"].standard[table.curve_rows]
        digest = (standard * np.sqrt(np.arange(standard.shape[1]) + np.pi)).sum(axis=1)
        _, first, codes = np.unique(digest, return_index=True, return_inverse=True)
        order = np.argsort(first)
        self.positions = table.curve_rows[first[order]]
        self.shares = moments.totals(codes, table.curve_shares)[order]
        self.size = min(table.size, len(order))
        self._neighbours: dict[frozenset[str], Neighbours] = {}

    def column(self, at: int) -> Floats:
        return self.table.values[self.positions, at]

    def named(self, columns: Iterable[int]) -> dict[str, Floats]:
        return {self.table.names[at]: self.column(at) for at in columns}

    def neighbours(self, names: Iterable[str]) -> Neighbours:
        if (key := frozenset(names)) not in self._neighbours:
            columns = sorted(map(self.table.names.index, key))
            self._neighbours[key] = Neighbours(np.column_stack([*map(self.column, columns)]))
        return self._neighbours[key]

    def problem(self, target: int, inputs: Sequence[int], *, only_columns: bool = False) -> Problem:
        columns, periods = self.named(inputs), self.table.periods
        return pose(
            self.column(target), columns, periods, self.shares, self.size, only_columns=only_columns
        )
