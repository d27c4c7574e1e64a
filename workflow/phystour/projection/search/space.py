"""The directions of a table that are searched."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats
from phystour.core.sampling import kish_size
from phystour.core.wording import counted
from phystour.prepare.pca import principal_axes
from phystour.projection.tours.geodesic import orthonormalise

# With fewer rows than this per dimension, some plane shows any pattern one cares to look for.
_ROWS_PER_DIMENSION = 5
_ROWS_FOR_STEPS = 20_000
# Standardised variances: rounding is suspected below the first, and assumed below the second.
_THIN, _TOO_THIN = 1e-3, 1e-9
_TIMES_THE_ROUNDING = 2


@dataclass(frozen=True)
class SearchSpace:
    matrix: Floats
    """Axes × dimensions. Planes are orthonormal in `table @ matrix`."""
    spread: Floats
    """The standard deviation of each axis."""
    hints: list[Floats]
    """Planes worth starting from."""
    notes: list[str]


def search_space(table: Floats, weights: Floats, kept: Bools, *, whiten: bool) -> SearchSpace:
    """Only the `kept` axes take part. Null directions never do."""
    covariance = moments.covariance(table, weights)
    spread = np.sqrt(np.diag(covariance))
    used = np.flatnonzero(kept & (spread > 0))
    if len(used) < 2:
        return SearchSpace(np.zeros((len(spread), 0)), spread, [], [])
    scale = spread[used] if whiten else np.ones(len(used))
    variances, directions = principal_axes(covariance[np.ix_(used, used)] / np.outer(scale, scale))

    notes = []
    standard = table[:_ROWS_FOR_STEPS, used] / scale
    if whiten and (noise := _is_rounding(standard, variances, directions)).any():
        notes.append(
            f"The search left out {counted(noise.sum(), 'direction')} of mere rounding errors."
        )
        variances, directions = variances[~noise], directions[:, ~noise]
    rows = max(kish_size(weights), np.count_nonzero(weights) / _ROWS_PER_DIMENSION)
    if (most := max(3, int(rows / _ROWS_PER_DIMENSION))) < len(variances):
        notes.append(
            f"There are too few rows to search {len(variances)} dimensions, so the search kept "
            f"to the leading {most} principal components."
        )
        variances, directions = variances[:most], directions[:, :most]
    rank = len(variances)
    # At full rank the coordinates stay as near to the axes as they can.
    components = directions if rank == len(used) else np.eye(rank)
    matrix = np.zeros((len(spread), rank))
    if whiten:
        matrix[used] = directions / np.sqrt(variances) @ components.T / scale[:, None]
    else:
        matrix[used] = np.eye(rank) if rank == len(used) else directions
    # A curve makes its plane's variances uneven, which draws it to the extreme components.
    pairs = ([0, -1], [0, 1], [-2, -1]) if rank > 2 else ()
    return SearchSpace(matrix, spread, [orthonormalise(components[:, at]) for at in pairs], notes)


def _is_rounding(table: Floats, variances: Floats, directions: Floats) -> Bools:
    """A column derived from others and then rounded leaves a direction that is nearly null."""
    if variances[-1] > _THIN:
        return np.zeros(len(variances), bool)
    gaps = np.diff(np.sort(table, axis=0), axis=0)
    steps = np.where(gaps > 0, gaps, np.inf).min(axis=0).clip(max=1)
    rounding = steps**2 / 12 @ directions**2
    return variances < np.clip(_TIMES_THE_ROUNDING * rounding, _TOO_THIN, _THIN)
