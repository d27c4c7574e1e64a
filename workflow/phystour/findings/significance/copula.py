"""Null tables with the same values in each column and the same rank correlations, and no more.

The rows' normal scores are turned by a random rotation, which keeps their correlations exactly
(Langsrud, 2005), and each column's values are then dealt out by rank (Iman and Conover, 1982).
"""

from statistics import NormalDist

import numpy as np

from phystour.arrays import Floats, Ints

_TIED_BELOW = 0.9
_CALIBRATION_ROUNDS, _TABLES_PER_ROUND = 8, 4


class GaussianCopula:
    def __init__(self, table: Floats, rng: np.random.Generator) -> None:
        rows = len(table)
        order = np.argsort(table.T, axis=1, kind="stable")
        self._rng = rng
        self._sorted = np.take_along_axis(table.T, order, axis=1)
        quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / rows) for rank in range(rows)])
        runs = np.cumsum(np.diff(self._sorted, axis=1, prepend=self._sorted[:, :1]) > 0, axis=1)
        scores = np.array([(np.bincount(run, quantiles) / np.bincount(run))[run] for run in runs])
        self._scores = scores / np.linalg.norm(scores, axis=1, keepdims=True).clip(min=1e-9)
        observed = self._correlations(order)
        self._factor = self._root(observed)
        if (runs[:, -1] + 1 < _TIED_BELOW * rows).any():
            self._calibrate(observed)

    def draw(self) -> Floats:
        return _dealt(self._sorted, self._order()).T

    def _order(self) -> Ints:
        noise = self._rng.standard_normal((self._factor.shape[1], self._sorted.shape[1]))
        noise -= noise.mean(axis=1, keepdims=True)
        mixing = np.linalg.solve(np.linalg.cholesky(noise @ noise.T).T, self._factor.T)
        return np.argsort(mixing.T @ noise, axis=1)

    def _correlations(self, order: Ints) -> Floats:
        scores = _dealt(self._scores, order)
        return scores @ scores.T

    def _root(self, correlations: Floats) -> Floats:
        variances, directions = np.linalg.eigh(correlations)
        rank = min(len(variances), self._sorted.shape[1] - 1)
        return directions[:, -rank:] * np.sqrt(variances[-rank:].clip(min=1e-12))

    def _calibrate(self, observed: Floats) -> None:
        """Ties weaken correlations, so the hidden ones are raised until the visible ones match."""
        hidden = observed.copy()
        for _ in range(_CALIBRATION_ROUNDS):
            drawn = [self._correlations(self._order()) for _ in range(_TABLES_PER_ROUND)]
            hidden += observed - np.mean(drawn, axis=0)
            self._factor = self._root(hidden)


def _dealt(ascending: Floats, order: Ints) -> Floats:
    columns = np.empty_like(ascending)
    np.put_along_axis(columns, order, ascending, axis=1)
    return columns
