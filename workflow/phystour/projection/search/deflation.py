"""What is left to search once some views have been found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import kish_size
from phystour.projection.search.sample import Sample

# Shares of a direction's variance that a view explains.
_NEGLIGIBLE, _IN_COMMON, _ACCOUNTED_FOR = 0.02, 1 / 2, 2 / 3
_ROWS_PER_CELL = 8
_MAX_CELLS_PER_AXIS = 64


@dataclass(frozen=True)
class Earlier:
    """The planes that a new view must differ from."""

    planes: Sequence[Floats]
    to_columns: Floats | None
    """Takes a plane to its loadings on the standardised columns, if those are not the table's."""

    def remainders(self, sample: Sample) -> list[Floats]:
        """Orthonormal bases of the one or two subspaces in which to look next; none if all is seen.

        The directions uncorrelated with the planes hold any structure that is independent of them.
        But they mix the used columns into the others, which blurs what those show by themselves.
        The directions whose loadings are orthogonal to the planes' leave such columns as they are.
        """
        directions = sample.directions()
        if not self.planes:
            return [directions] if directions.shape[1] >= 2 else []
        # One far row would make any two views look correlated.
        core = sample.core
        uncorrelated = self._orthogonal_in(core.covariance, core, directions)
        if uncorrelated.shape[1] < 2:
            return []
        loadings = np.eye(len(directions)) if self.to_columns is None else self.to_columns
        unused = self._orthogonal_in(loadings.T @ loadings, core, directions)
        differs = _NEGLIGIBLE < self._most_shared(core, unused) < _ACCOUNTED_FOR
        return [uncorrelated, unused] if differs else [uncorrelated]

    def repeated_by(self, sample: Sample, plane: Floats) -> bool:
        follows = any(_follower(sample.core, plane, other) is not None for other in self.planes)
        return follows or self.holds(sample, plane)

    def holds(self, sample: Sample, direction: Floats) -> bool:
        return bool(self.planes) and self._most_shared(sample.core, direction) > _IN_COMMON

    def _orthogonal_in(self, metric: Floats, sample: Sample, directions: Floats) -> Floats:
        left = _orthogonal(directions, metric @ np.hstack(self.planes))
        # A curve through three columns would come back as the next view, seen from the side.
        for plane in self.planes:
            while left.shape[1] > 2 and (follower := _follower(sample, left, plane)) is not None:
                left = _orthogonal(left, metric @ follower)
        return left

    def _most_shared(self, sample: Sample, directions: Floats) -> float:
        """The largest squared canonical correlation with one of the planes."""
        own = sample.whitening(directions).T @ sample.covariance
        across = (own @ sample.whitening(plane) for plane in self.planes)
        return max((np.linalg.norm(one, 2) ** 2 for one in across if one.size), default=0.0)


def _orthogonal(directions: Floats, to: Floats) -> Floats:
    return directions @ np.linalg.qr(directions.T @ to, mode="complete")[0][:, to.shape[1] :]


def _follower(sample: Sample, directions: Floats, plane: Floats) -> Floats | None:
    """The direction that a row's place in the view predicts best, if it leaves nothing to see.

    This is sliced inverse regression (Li, 1991), with a common slope within the cells.
    """
    weights = moments.normalised_weights(sample.weights)
    view, whitening = sample.table @ plane, sample.whitening(directions)
    cells = _cells(view, sample.weights)
    both = np.hstack([view, sample.table @ whitening])
    sums = moments.column_totals(cells, both, weights)
    within = both - sums[cells] / np.bincount(cells, weights)[cells, None]
    within *= np.sqrt(weights)[:, None]
    errors = within[:, 2:] - within[:, :2] @ np.linalg.lstsq(within[:, :2], within[:, 2:])[0]
    unexplained, axes = np.linalg.eigh(errors.T @ errors)
    return whitening @ axes[:, :1] if (unexplained < 1 - _ACCOUNTED_FOR).any() else None


def _cells(view: Floats, weights: Floats) -> Ints:
    """Each row's cell, in the finest grid whose occupied cells are full enough on average.

    A thin curve occupies few cells, so it is followed closely.
    """
    levels = np.arange(1, _MAX_CELLS_PER_AXIS) / _MAX_CELLS_PER_AXIS
    x, y = (np.searchsorted(moments.quantiles(axis, weights, levels), axis) for axis in view.T)
    most = max(1, kish_size(weights) / _ROWS_PER_CELL)
    while len(np.unique(cells := x * _MAX_CELLS_PER_AXIS + y)) > most:
        x, y = x // 2, y // 2
    return cells
