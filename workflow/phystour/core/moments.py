"""Weighted moments and quantiles. Weight 3 gives the same result as three copies of a row."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from phystour.core.arrays import Floats, Ints

_CELLS_PER_CHUNK = 2_000_000
# Directions with a smaller share of the largest variance are rounding noise.
NULL_VARIANCE = 1e-12


def row_chunks(values: Floats) -> Iterator[slice]:
    """Slices of rows small enough that temporary copies stay cheap."""
    step = max(1, _CELLS_PER_CHUNK * len(values) // max(values.size, 1))
    return (slice(start, start + step) for start in range(0, len(values), step))


def normalised_weights(weights: Floats) -> Floats:
    """Weights that sum to 1, without overflow at any scale."""
    scaled = weights / weights.max()
    return scaled / scaled.sum()


def totals(codes: Ints, weights: Floats) -> Floats:
    """The sum of the weights for each code, 0 … k − 1."""
    return np.asarray(np.bincount(codes, weights), dtype=np.float64)


def column_totals(codes: Ints, values: Floats, weights: Floats) -> Floats:
    """Codes × columns: the weighted sums of the values."""
    return np.column_stack([totals(codes, weights * column) for column in values.T])


def mean(values: Floats, weights: Floats) -> Floats:
    # Summing differences keeps the digits of a column such as 1.18e9 ± 0.01.
    origin, weights = values[np.argmax(weights)], normalised_weights(weights)
    return origin + sum(weights[rows] @ (values[rows] - origin) for rows in row_chunks(values))


def standard_deviation(values: Floats, weights: Floats) -> Floats:
    """With the sum of the weights as divisor, so that their scale does not matter."""
    weights, centre = normalised_weights(weights), mean(values, weights)
    return np.sqrt(sum(weights[rows] @ (values[rows] - centre) ** 2 for rows in row_chunks(values)))


def covariance(values: Floats, weights: Floats) -> Floats:
    roots, centre = np.sqrt(normalised_weights(weights)), mean(values, weights)
    total = np.zeros((values.shape[1],) * 2)
    for rows in row_chunks(values):
        scaled = (values[rows] - centre) * roots[rows, None]
        total += scaled.T @ scaled
    return total


def scales(values: Floats, weights: Floats) -> Floats:
    """Standard deviations to divide by: that of a constant column is 1."""
    spread = standard_deviation(values, weights)
    return np.where(spread > 0, spread, 1.0)


def standardise(values: Floats, weights: Floats) -> Floats:
    """Mean 0 and standard deviation 1; a constant column becomes zeros."""
    return (values - mean(values, weights)) / scales(values, weights)


def whitening(values: Floats, weights: Floats) -> Floats:
    """A columns × rank matrix that gives centred values unit covariance.

    Null directions are left out. At full rank the result stays as near to the standardised
    columns as whitening allows (ZCA-cor: Kessy, Lewin and Strimmer, 2018).
    """
    moments = covariance(values, weights)
    spread = np.sqrt(np.diag(moments))
    spread[spread == 0] = 1.0
    variances, directions = np.linalg.eigh(moments / np.outer(spread, spread))
    real = variances > NULL_VARIANCE * variances[-1]
    matrix = directions[:, real] / np.sqrt(variances[real])
    return (matrix @ directions.T if real.all() else matrix[:, ::-1]) / spread[:, None]


def whitened(values: Floats, weights: Floats) -> Floats:
    return (values - mean(values, weights)) @ whitening(values, weights)


def mid_ranks(column: Floats, normalised: Floats) -> Floats:
    """Per row, the normalised weight below its value, plus half of that at it."""
    codes = np.unique(column, return_inverse=True)[1]
    mass = totals(codes, normalised)
    return (np.cumsum(mass) - mass / 2)[codes]


def quantiles(column: Floats, weights: Floats, levels: ArrayLike) -> Floats:
    return np.quantile(
        column, np.asarray(levels), weights=normalised_weights(weights), method="inverted_cdf"
    )
