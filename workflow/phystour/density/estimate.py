"""Everything that is drawn for one column: curves, histograms, rug and the mixture's check."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.domain import Observations
from phystour.density.kernel.histogram import histogram
from phystour.density.kernel.smooth import smooth
from phystour.density.mixtures.mixture import FittedMixture
from phystour.density.results import ColumnEstimate, Histogram, MixtureCheck
from phystour.density.support import Support

_RUG_MARKS = 400
_CHECK_POINTS = 400
_MIN_EXPECTED_ROWS = 0.5


def estimate_column(
    observations: Observations, bandwidth: float | None, fitted: FittedMixture | None
) -> ColumnEstimate:
    rows = observations.effective_rows
    smoothed = smooth(observations.distribution, rows, observations.support, bandwidth)
    column = smoothed.column
    bins = linear_bins = histogram(column, rows, smoothed.support)
    if observations.measure == "ln x":
        in_x = WeightedDistribution(np.exp(column.values), column.shares, column.squares)
        linear_bins = histogram(in_x, rows, Support(), reach=np.inf)
    return ColumnEstimate(
        measure=observations.measure,
        rows=len(observations.values),
        effective_rows=rows,
        excluded_by_reason=observations.excluded_by_reason,
        stray_share=_stray_share(observations.distribution, column),
        curve=smoothed.curve,
        narrower=smoothed.with_bandwidth(1 / 3).thinned(),
        wider=smoothed.with_bandwidth(3).thinned(),
        histogram=bins,
        linear_histogram=linear_bins,
        rug=_rug(column),
        check=_check(fitted, observations, bins) if fitted else None,
    )


def _stray_share(whole: WeightedDistribution, drawn: WeightedDistribution) -> float:
    outside = (whole.values < drawn.values[0]) | (whole.values > drawn.values[-1])
    return float(whole.shares[outside].sum())


def _rug(column: WeightedDistribution) -> Floats:
    """Evenly spaced quantiles, and the outermost rows among those whose weight counts."""
    evenly = column.quantiles((np.arange(_RUG_MARKS) + 0.5) / _RUG_MARKS)
    heavy = column.values[column.shares > 0.1 * column.squares.sum()]
    return np.unique(np.concatenate([evenly, heavy[:20], heavy[-20:]]))


def _check(fitted: FittedMixture, observations: Observations, bins: Histogram) -> MixtureCheck:
    model, parameters = fitted.fit.model, fitted.fit.parameters[None]
    column = observations.distribution
    edges = bins.edges
    ends = np.clip(bins.bulk, model.support.lower, model.support.upper)
    # Quantiles add the points that a narrow component needs.
    quantiles = column.quantiles(np.linspace(0.01, 0.99, _CHECK_POINTS // 2))
    grid = np.union1d(np.linspace(ends[0], ends[1], _CHECK_POINTS), quantiles.clip(*ends))
    log_density, memberships = model.memberships(parameters, grid)

    expected = np.diff(model.cumulative(parameters, edges)[0])
    observed = np.histogram(column.values, edges, weights=column.shares)[0]
    row_share = np.full(len(expected), 1 / fitted.mixture.effective_rows)
    if observations.importance:
        squares = np.histogram(column.values, edges, weights=column.squares)[0]
        np.divide(squares, observed, out=row_share, where=(observed > 0) & (squares > 0))
    # Square roots give sparse bins near-normal residuals too (Freeman and Tukey, 1950).
    seen, due = observed.clip(min=0) / row_share, expected.clip(min=0) / row_share
    residuals = np.sqrt(seen) + np.sqrt(seen + 1) - np.sqrt(4 * due + 1)
    residuals[np.maximum(seen, due) < _MIN_EXPECTED_ROWS] = np.nan
    return MixtureCheck(grid, memberships[0] * np.exp(log_density), residuals)
