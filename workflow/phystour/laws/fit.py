"""A plane through rows with errors on every axis, an intrinsic scatter and some bad rows.

The model is that of Robotham and Obreschkow (2015). It is solved as York et al. (2004) solve
theirs: the residuals must not correlate with the rows' most probable places on the plane. That
needs no assumption on how rows are spread along the plane. Rows count by Tukey's biweight, and the
uncertainties are the sandwich estimate (Huber, 1967), so they hold if the errors are misstated.
"""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats, Ints

REJECTION = 4.685
"""Standard deviations from which a row has no weight: 95% efficiency on normal residuals."""
_MEAN_SQUARE = 0.8281
"""Of a standard normal variable under that weight."""
_MAX_STEPS, _SCREENING_STEPS, _TOLERANCE = 200, 10, 1e-6
_MIN_RELATIVE_SCATTER = 1e-9


@dataclass(frozen=True)
class Points:
    values: Floats
    """Rows × columns, the target first."""
    covariances: Floats
    """Rows × columns × columns, of the errors."""
    weights: Floats
    groups: Ints
    """0 … k − 1; each has its own offset."""


@dataclass(frozen=True)
class Plane:
    slopes: Floats
    offsets: Floats
    scatter: float
    """Intrinsic, and measured along the target."""
    covariance: Floats
    """Of the slopes, then the offsets."""
    residuals: Floats
    pulls: Floats
    """Residuals over what the errors and the scatter lead one to expect."""


def spread(values: Floats) -> float:
    """A standard deviation from the median absolute deviation."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))


def biweight(pulls: Floats) -> Floats:
    return np.asarray(np.maximum(1 - (pulls / REJECTION) ** 2, 0) ** 2)


def group_means(values: Floats, weights: Floats, groups: Ints) -> Floats:
    """Groups × columns."""
    sums = np.column_stack([np.bincount(groups, weights * column) for column in values.T])
    return np.asarray(sums / np.bincount(groups, weights)[:, None])


def within(values: Floats, groups: Ints) -> Floats:
    """Each column less the median of its group."""
    centred = np.empty_like(values)
    for group in np.unique(groups):
        members = groups == group
        centred[members] = values[members] - np.median(values[members], axis=0)
    return centred


def robust_regression(centred: Floats) -> tuple[Floats, Floats]:
    """The slopes and residuals of the first column against the others, without errors."""
    scales = np.array([spread(column) or column.std() or 1.0 for column in centred.T])
    standard = centred / scales
    target, design = standard[:, 0], np.column_stack([standard[:, 1:], np.ones(len(standard))])
    # Far rows must not set the start, from which a redescending weight would not recover.
    weights = 1 / np.maximum((standard**2).sum(axis=1), 4) ** 2
    for _ in range(_SCREENING_STEPS):
        weighted = design.T * weights
        solution = np.linalg.lstsq(weighted @ design, weighted @ target)[0]
        residuals = target - design @ solution
        size = 1.4826 * np.median(np.abs(residuals))
        weights = biweight(residuals / max(size, _MIN_RELATIVE_SCATTER))
    return solution[:-1] * scales[0] / scales[1:], residuals * scales[0]


def fit_plane(points: Points, orthogonal: bool) -> Plane:
    """The intrinsic scatter is across the plane if `orthogonal`, and else in the target alone."""
    groups, count = points.groups, points.values.shape[1] - 1
    centre = np.median(points.values, axis=0)
    values = points.values - centre
    slopes, residuals = robust_regression(within(values, groups))
    floor = (_MIN_RELATIVE_SCATTER * values[:, 0].std()) ** 2
    variance = max(spread(residuals) ** 2, floor)
    levels = values[:, :1] - values[:, 1:] @ slopes[:, None]
    offsets = group_means(levels - within(levels, groups), points.weights, groups)[:, 0]

    def state(slopes: Floats, offsets: Floats, variance: float) -> tuple[Floats, Floats, Floats]:
        """Each row's residual, the variance of that, and the row's place on the plane."""
        normal = np.r_[1.0, -slopes]
        drift = np.einsum("ijk,k->ij", points.covariances, normal)
        drift += variance * (normal / (normal @ normal) if orthogonal else np.eye(count + 1)[0])
        residuals, total = values @ normal - offsets[groups], drift @ normal
        return residuals, total, values[:, 1:] - drift[:, 1:] * (residuals / total)[:, None]

    for _ in range(_MAX_STEPS):
        residuals, total, places = state(slopes, offsets, variance)
        squares = residuals**2 / total
        # A group whose rows are all rejected keeps an offset.
        kept = points.weights * (biweight(np.sqrt(squares)) + 1e-12)
        weights = kept / total
        means = group_means(values, weights, groups)
        centred = values - means[groups]
        instruments = (places - group_means(places, weights, groups)[groups]).T * weights
        before = slopes, variance
        products = instruments @ centred
        slopes = np.asarray(np.linalg.lstsq(products[:, 1:], products[:, 0])[0], dtype=float)
        offsets = means[:, 0] - means[:, 1:] @ slopes
        freedom = max(1 - (count + len(offsets)) / len(values), 0.1)
        excess = weights @ (squares / (_MEAN_SQUARE * freedom) - 1)
        variance = max(variance + excess / (weights / total).sum(), variance / 4, floor)
        change = np.abs(centred[:, 1:] @ (slopes - before[0])).mean() ** 2
        typical = np.median(total)
        if change < _TOLERANCE**2 * typical and abs(variance - before[1]) < _TOLERANCE * typical:
            break

    def scores(parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's part in the equations of the slopes, of its offset and of the scatter."""
        residuals, total, places = state(parameters[:count], parameters[count:-1], parameters[-1])
        pulls = residuals / np.sqrt(total)
        kept = points.weights * biweight(pulls)
        level = kept * residuals / total
        return places * level[:, None], level, kept * (pulls**2 - _MEAN_SQUARE) / total

    def sums(parts: tuple[Floats, Floats, Floats], factor: Floats | float = 1.0) -> Floats:
        of_slopes, level, width = parts
        by_group = np.bincount(groups, level * factor)
        return np.r_[(of_slopes.T * factor).sum(axis=1), by_group, (width * factor).sum()]

    residuals, total, _ = state(slopes, offsets, variance)
    best, size = np.r_[slopes, offsets, variance], np.sqrt(np.median(total))
    units = np.r_[size / values[:, 1:].std(axis=0), np.full(len(offsets), size), size**2]
    parts = scores(best)
    gradient = [(sums(scores(best + step)) - sums(parts)) / 1e-4 for step in np.diag(1e-4 * units)]
    of_offsets = (parts[1] * (groups == group) for group in range(len(offsets)))
    meat = np.array([sums(parts, one) for one in (*parts[0].T, *of_offsets, parts[2])])
    # A scatter that has run into zero is no longer fitted.
    free = len(best) - (variance < 10 * _TOLERANCE * size**2)
    scaling = units[:free]
    bread = np.linalg.pinv(np.array(gradient).T[:free, :free] * scaling[:, None]) * scaling
    bread = (bread * units[:free, None])[: len(best) - 1]
    shift = np.eye(len(best) - 1)
    shift[count:, :count] = -centre[1:]
    bread = shift @ bread
    return Plane(
        slopes,
        offsets + centre[0] - centre[1:] @ slopes,
        float(np.sqrt(variance)) if free == len(best) else 0.0,
        bread @ meat[:free, :free] @ bread.T / freedom,
        residuals,
        residuals / np.sqrt(total),
    )
