"""Which columns are functions of others, as the prior's samples show.

Such a function is straight across a narrow posterior and curved across the prior, which would
pass for a tight constraint.
"""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats

_MAX_ROWS, _MIN_ROWS_PER_TERM, _MAX_PARENTS = 2_000, 8, 16
_MAX_UNEXPLAINED, _MAX_OF_DERIVED = 0.01, 0.1


class Redundancy:
    def __init__(self, prior: Floats) -> None:
        rows = prior[:: -(-len(prior) // _MAX_ROWS)]
        logs = np.log(rows, out=rows.copy(), where=rows.min(axis=0) > 0)
        ranks = np.argsort(np.argsort(rows, axis=0, kind="stable"), axis=0).astype(float)
        ones = np.ones(len(rows))
        self._scales = np.stack([moments.standardise(one, ones) for one in (rows, logs, ranks)], 2)
        self._shares: dict[tuple[int, frozenset[int]], float] = {}

    def independent(self, columns: list[int]) -> list[int]:
        """Each column that is no function of those kept before it."""
        kept: list[int] = []
        for column in columns:
            if self._unexplained(column, kept) > _MAX_UNEXPLAINED:
                kept.append(column)
        return kept

    def any_among(self, columns: list[int], basis: list[int]) -> bool:
        """A column outside the basis is known to be a function, so a rough fit is enough."""
        return any(
            self._unexplained(one, [other for other in columns if other != one]) < _MAX_OF_DERIVED
            for one in columns
            if one not in basis
        )

    def _unexplained(self, column: int, others: list[int]) -> float:
        if len(others) > _MAX_PARENTS:
            alike = np.abs(self._scales[:, column, 2] @ self._scales[:, others, 2])
            others = [others[at] for at in np.argsort(-alike)[:_MAX_PARENTS]]
        if (key := (column, frozenset(others))) not in self._shares:
            self._shares[key] = self._fitted(column, others) if others else 1.0
        return self._shares[key]

    def _fitted(self, column: int, others: list[int]) -> float:
        """The share of the variance that is left by a sum of the others, their logarithms and
        ranks, and their products if rows allow."""
        given, rows = self._scales[:, others], len(self._scales)
        terms = [np.ones((rows, 1)), given[:, :, 0], given[:, :, 1], given[:, :, 2]]
        first, second = np.triu_indices(len(others))
        for scale in (1, 2):
            if (sum(one.shape[1] for one in terms) + len(first)) * _MIN_ROWS_PER_TERM < rows:
                terms.append(given[:, first, scale] * given[:, second, scale])
        design, targets = np.hstack(terms), self._scales[:, column]
        if design.shape[1] * 2 > rows:
            return 1.0
        products = design.T @ design + 1e-9 * rows * np.eye(design.shape[1])
        residuals = targets - design @ np.linalg.solve(products, design.T @ targets)
        # One far draw can hold all the variance of a plain column, so the bulk must fit too.
        spreads = np.subtract(*np.quantile(targets, [0.75, 0.25], axis=0)) / 1.35
        left = (residuals**2).sum(axis=0) / (rows - design.shape[1])
        return float(np.min(left / spreads.clip(1e-12, 1) ** 2))
