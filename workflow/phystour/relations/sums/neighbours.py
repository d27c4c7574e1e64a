"""Whether neighbouring rows have like residuals, so that a formula has missed something."""

import math

import numpy as np

from phystour.core.arrays import Floats

_MAX_ROWS, _NEIGHBOURS = 700, 6
_MAX_STANDARD_ERRORS = 4.0
_FAR = 2.0


class Neighbours:
    def __init__(self, columns: Floats) -> None:
        self._rows = slice(None, None, -(-len(columns) // _MAX_ROWS))
        points = ranks(columns[self._rows]).astype(np.float32)
        distances = np.square(points).sum(axis=1) - 2 * points @ points.T
        np.fill_diagonal(distances, np.inf)
        self._nearest = np.argpartition(distances, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]

    def likeness(self, residual: Floats) -> float:
        """Moran's (1950) I: about the share of it that is no noise. Far values are drawn in."""
        scores = residual[self._rows]
        scores = scores.clip(-(limit := _FAR * np.sqrt(np.mean(scores**2))), limit)
        scores -= scores.mean()
        return float(scores @ scores[self._nearest].mean(axis=1) / (scores @ scores or 1))

    def see_only_noise(self, residual: Floats) -> bool:
        return self.likeness(residual) < _MAX_STANDARD_ERRORS * math.sqrt(2 / self._nearest.size)


def ranks(values: Floats) -> Floats:
    """Of each column, with mean 0 and variance 1 if it has no ties."""
    if values.ndim > 1:
        return np.column_stack([ranks(column) for column in values.T])
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2)[codes] / len(values) - 0.5) * math.sqrt(12)
