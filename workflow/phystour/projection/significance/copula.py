"""Null tables with the same margins and the same rank correlations, and nothing more.

The rows' normal scores are turned by a random rotation, which keeps their correlations exactly
(Langsrud, 2005), and each column's values are then dealt out by rank (Iman and Conover, 1982).
"""

import numpy as np
from scipy.special import ndtri

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.ties import tie_intervals
from phystour.projection.significance.latent import closely_predicted, sharpened

_SHARE_OF_AN_ATOM = 0.02
_CALIBRATION_ROUNDS, _TABLES_PER_ROUND = 8, 4
_ROWS_SETTING_A_TAIL = 5


class GaussianCopula:
    def __init__(
        self, table: Floats, rng: np.random.Generator, rounded: Bools | None = None
    ) -> None:
        rows, steps = len(table), np.zeros_like(table)
        for at in () if rounded is None else np.flatnonzero(rounded):
            lower, upper = tie_intervals(table[:, at])
            steps[:, at] = 2 * np.minimum(table[:, at] - lower, upper - table[:, at])
        # Whitening can magnify a lattice into stripes, so values are spread over their step.
        self.observed = table + steps * rng.uniform(-0.5, 0.5, table.shape)
        """The table as it is to be compared with the null ones."""
        # A fine lattice is gone after that. A coarse one is part of the null, and spread there too.
        most_tied = np.array([np.unique(one, return_counts=True)[1].max() for one in table.T])
        coarse = most_tied > max(2, _SHARE_OF_AN_ATOM * rows)
        table = np.where(coarse, table, self.observed)
        order = np.argsort(table.T, axis=1, kind="stable")
        self._sorted = np.take_along_axis(table.T, order, axis=1)
        self._steps = np.take_along_axis((steps * coarse).T, order, axis=1)
        quantiles = ndtri((np.arange(rows) + 0.5) / rows)
        runs = np.cumsum(np.diff(self._sorted, axis=1, prepend=self._sorted[:, :1]) > 0, axis=1)
        scores = np.array([(np.bincount(run, quantiles) / np.bincount(run))[run] for run in runs])
        self._scores = _normalised(scores)

        latent = _dealt(self._scores, order)
        observed = latent @ latent.T
        # Ranks are too coarse for a column that the others nearly fix: they would blur the null.
        fine = np.flatnonzero(closely_predicted(latent) & ~coarse)
        self._curves = {}
        if (sharper := sharpened(latent, order, fine)) is not None:
            latent = _normalised(sharper)
            self._curves = {at: _extended(np.sort(latent[at]), self._sorted[at]) for at in fine}
        hidden = latent @ latent.T
        self._factor = self._root(hidden)
        # Ties weaken correlations, so the hidden ones are raised until the visible ones match.
        for _ in range(_CALIBRATION_ROUNDS if coarse.any() else 0):
            drawn = [self._rank_correlations(rng) for _ in range(_TABLES_PER_ROUND)]
            hidden += (observed - np.mean(drawn, axis=0)) * (coarse | coarse[:, None])
            self._factor = self._root(hidden)

    def draw(self, rng: np.random.Generator) -> Floats:
        latent = self._latent(rng)
        values = self._sorted
        if self._steps.any():
            values = values + self._steps * rng.uniform(-0.5, 0.5, values.shape)
        columns = _dealt(values, np.argsort(latent, axis=1))
        for at, curve in self._curves.items():
            columns[at] = np.interp(latent[at], *curve)
        return columns.T

    def _latent(self, rng: np.random.Generator) -> Floats:
        noise = rng.standard_normal((self._factor.shape[1], self._sorted.shape[1]))
        noise -= noise.mean(axis=1, keepdims=True)
        return np.linalg.solve(np.linalg.cholesky(noise @ noise.T).T, self._factor.T).T @ noise

    def _rank_correlations(self, rng: np.random.Generator) -> Floats:
        scores = _dealt(self._scores, np.argsort(self._latent(rng), axis=1))
        return scores @ scores.T

    def _root(self, correlations: Floats) -> Floats:
        variances, directions = np.linalg.eigh(correlations)
        rank = min(len(variances), self._sorted.shape[1] - 1)
        return directions[:, -rank:] * np.sqrt(variances[-rank:].clip(min=1e-16))


def _dealt(ascending: Floats, order: Ints) -> Floats:
    columns = np.empty_like(ascending)
    np.put_along_axis(columns, order, ascending, axis=1)
    return columns


def _normalised(columns: Floats) -> Floats:
    centred = columns - columns.mean(axis=1, keepdims=True)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-9)


def _extended(scores: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The curve from score to value, continued straight beyond both ends."""
    ends, inner = [0, -1], [_ROWS_SETTING_A_TAIL, -1 - _ROWS_SETTING_A_TAIL]
    far_scores, far_values = (
        one[ends] + 100 * (one[ends] - one[inner]) for one in (scores, values)
    )
    return np.insert(far_scores, 1, scores), np.insert(far_values, 1, values)
