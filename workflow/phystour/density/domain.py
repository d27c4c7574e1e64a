"""Which rows of a column enter its density, and whether that is of x or of ln x."""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.core.errors import InputError
from phystour.core.residues import largest_residue
from phystour.core.sampling import Sampling, autocorrelation_sizes
from phystour.core.ties import Ties
from phystour.density.distribution import WeightedDistribution, distribution_with_ties
from phystour.density.results import Measure
from phystour.density.rounding import without_steps
from phystour.density.support import Support

_MAX_NEGATIVE_SHARE = 0.05
_MIN_EFFECTIVE_ROWS = 2.5


@dataclass(frozen=True)
class Observations:
    """The rows that a density is estimated from. Values and support are in `measure`."""

    measure: Measure
    kept: Bools
    values: Floats
    weights: Floats
    distribution: WeightedDistribution
    """The values as they are fitted: in ln x, small counts are spread over their intervals."""
    support: Support
    bounds: Support
    """The support in the units of x."""
    effective_rows: float
    importance: bool
    """Whether the weights are importance weights, whose precision varies along the column."""
    excluded_by_reason: dict[str, int]


def observe(
    x: Floats,
    sampling: Sampling,
    measure: Measure,
    bounds: Support,
    cut: float | None = None,
    ties: Ties | None = None,
) -> Observations:
    if bounds.periodic and (measure == "ln x" or cut is not None):
        raise InputError("A periodic column has neither a logarithm nor a cut.")
    kept, excluded = np.ones(len(x), bool), {}
    for reason, unusable in _exclusions(x, measure, bounds, cut).items():
        if count := int(np.count_nonzero(unusable & kept)):
            excluded[reason] = count
            kept &= ~unusable
    if excluded:
        x, sampling = x[kept], sampling.take(kept)
    left_out = f" Left out: {describe_exclusions(excluded)}." if excluded else ""
    if not sampling.weights.any():
        raise InputError(f"No row is left for a density of {measure}.{left_out}")
    if bounds.periodic:
        x = bounds.wrap(x)
    elif cut is not None:
        bounds = Support(max(bounds.lower, cut), bounds.upper)
    values, support = x, bounds
    if measure == "ln x":
        bounds = Support(max(bounds.lower, 0.0), bounds.upper)
        values, support = np.log(x), bounds.logarithm()
    uneven = Ties(0.0) if ties else None
    column = distribution_with_ties(values, sampling.weights, ties if measure == "x" else uneven)
    if len(column.values) < 2:
        raise InputError(f"A density needs at least two different values.{left_out}")
    size = _effective_rows(values, sampling, column)
    if size < _MIN_EFFECTIVE_ROWS:
        raise InputError(f"An effective size of {size:.2g} is too small for a density.{left_out}")
    step = ties.step if ties and measure == "ln x" else 0.0
    if step and (unstepped := without_steps(column, support, step)):
        column, support = unstepped
        bounds = support.exponential()
    importance = sampling.kind == "importance"
    return Observations(
        measure, kept, values, sampling.weights, column, support, bounds, size, importance, excluded
    )


def describe_exclusions(excluded_by_reason: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in excluded_by_reason.items())


def decades(x: Floats, weights: Floats) -> float:
    """The decades between the 1st and 99th percentiles of the positive values, if they are so
    many that a linear histogram shows nothing; otherwise 0."""
    if not (percentiles := _positive_percentiles(x, weights, _MAX_NEGATIVE_SHARE)):
        return 0.0
    low, sixth, median, high = np.log10(percentiles)
    # Half of the rows in the first tenth of the axis, or a sixth in its first hundredth.
    crowded = high - median >= 1 or high - sixth >= 2
    return float(high - low) if high - low >= 2 and crowded else 0.0


def suits_logarithm(x: Floats, weights: Floats) -> bool:
    """Whether no value is negative, and they vary enough for a logarithm to matter."""
    percentiles = _positive_percentiles(x, weights, max_negative=0.0)
    return bool(percentiles) and percentiles[-1] > 1.1 * percentiles[0]


def _positive_percentiles(x: Floats, weights: Floats, max_negative: float) -> list[float]:
    """Nothing if a larger share of the weight is negative."""
    noise = largest_residue(x)
    positive = x > noise
    negative = weights[x < -10 * noise].sum()
    if negative > max_negative * weights.sum() or not weights[positive].any():
        return []
    column = distribution_with_ties(x[positive], weights[positive], None)
    return column.quantiles([0.01, 1 / 6, 0.5, 0.99]).tolist()


def _exclusions(
    x: Floats, measure: Measure, bounds: Support, cut: float | None
) -> dict[str, Bools]:
    unusable = {"not finite": ~np.isfinite(x)}
    if bounds.periodic:
        return unusable
    if measure == "ln x":
        unusable |= {"zero": x == 0, "negative": x < 0}
        if cut is None:
            unusable["rounding residue"] = x <= largest_residue(x)
    if cut is not None:
        unusable["at or below the cut"] = x <= cut
    return unusable | {"outside the bounds": (x < bounds.lower) | (x > bounds.upper)}


def _effective_rows(values: Floats, sampling: Sampling, column: WeightedDistribution) -> float:
    """A heavy tail hides a chain's autocorrelation, so it is measured again on the ranks."""
    if sampling.chains is None:
        return sampling.effective_rows
    ranks = np.interp(values, column.values, column.cumulative - column.shares / 2)
    series = np.column_stack([ranks, np.abs(ranks - 0.5)])
    sizes = autocorrelation_sizes(series, sampling.weights, sampling.chains)
    return float(min(sampling.effective_rows, sizes.min()))
