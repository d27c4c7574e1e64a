"""The directions of a table that are searched."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats
from phystour.core.sampling import Sampling, kish_size
from phystour.core.wording import counted
from phystour.prepare.pca import principal_axes
from phystour.projection.tours.geodesic import orthonormalise

# With fewer rows than this per dimension, some plane shows any pattern one cares to look for.
_ROWS_PER_DIMENSION = 5
_MAX_DIMENSIONS = 200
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
    to_standard: Floats
    """Takes the table to the standardised columns that the search prunes and judges by: its own
    axes, or principal components and a few of those."""

    @cached_property
    def loadings(self) -> Floats:
        """`table @ to_standard @ loadings` is `table @ matrix`."""
        scaled = self.spread[:, None] * self.to_standard
        return np.asarray(np.linalg.lstsq(scaled, self.spread[:, None] * self.matrix)[0])


def search_space(
    table: Floats,
    sampling: Sampling,
    kept: Bools,
    rng: np.random.Generator,
    *,
    whiten: bool,
    for_groups: bool,
) -> SearchSpace:
    """Only the `kept` axes take part. Null directions never do."""
    weights = sampling.weights
    covariance = moments.covariance(table, weights)
    spread = np.sqrt(np.diag(covariance))
    used = np.flatnonzero(kept & (spread > 0))
    if len(used) < 2:
        return SearchSpace(np.zeros((len(spread), 0)), spread, [], [], np.zeros((len(spread), 0)))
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
    to_standard = np.eye(len(spread))[:, used] / spread[used]
    most = max(3, int(rows / _ROWS_PER_DIMENSION))
    if (most := most if for_groups else min(most, _MAX_DIMENSIONS)) < len(variances):
        from phystour.prepare.screening import dependent_columns

        single = dependent_columns(table[:, used], weights, sampling.effective_rows, rng)
        single = single[: 0 if for_groups else most // 2]
        notes.append(
            f"The table has too {'few rows' if most < _MAX_DIMENSIONS else 'many columns'} to "
            f"search {len(variances)} dimensions, so the search kept to the leading {most} "
            f"principal components{f' and {len(single)} of the columns' * bool(len(single))}."
        )
        kept_directions = np.hstack([directions[:, :most], np.eye(len(used))[:, single]])
        scaled = covariance[np.ix_(used, used)] / np.outer(scale, scale)
        to_standard = np.zeros((len(spread), kept_directions.shape[1]))
        spreads = np.sqrt(np.sum(scaled @ kept_directions * kept_directions, axis=0))
        to_standard[used] = kept_directions / spreads / scale[:, None]
        span = np.linalg.qr(kept_directions)[0]
        variances, within = principal_axes(span.T @ scaled @ span)
        directions = span @ within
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
    hints = [orthonormalise(components[:, at]) for at in pairs]
    return SearchSpace(matrix, spread, hints, notes, to_standard)


def _is_rounding(table: Floats, variances: Floats, directions: Floats) -> Bools:
    """A column derived from others and then rounded leaves a direction that is nearly null."""
    if variances[-1] > _THIN:
        return np.zeros(len(variances), bool)
    gaps = np.diff(np.sort(table, axis=0), axis=0)
    steps = np.where(gaps > 0, gaps, np.inf).min(axis=0).clip(max=1)
    rounding = steps**2 / 12 @ directions**2
    return variances < np.clip(_TIMES_THE_ROUNDING * rounding, _TOO_THIN, _THIN)
