"""Which rows of a column enter its density, and whether that is of x or of ln x."""

from dataclasses import dataclass

import numpy as np

from phystour.arrays import Bools, Floats
from phystour.density.results import Measure
from phystour.density.support import Support
from phystour.density.tally import Tally, tally_with_ties
from phystour.density.ties import without_steps
from phystour.errors import InputError
from phystour.sampling import Sampling, autocorrelation_sizes
from phystour.ties import Ties

_RESIDUE_RATIO = 1e-12
_EMPTY_DECADES = 6
# With fewer rows than this above a gap, they are the oddities and not the rows below it.
_LEAST_SHARE_ABOVE_RESIDUES = 0.05
_MOST_NEGATIVE_SHARE = 0.05
_FEWEST_EFFECTIVE_ROWS = 2.5


@dataclass(frozen=True)
class Observations:
    """The rows that a density is estimated from. Values and support are in `measure`."""

    measure: Measure
    kept: Bools
    values: Floats
    weights: Floats
    tally: Tally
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
    column = tally_with_ties(values, sampling.weights, ties if measure == "x" else uneven)
    if len(column.values) < 2:
        raise InputError(f"A density needs at least two different values.{left_out}")
    size = _effective_rows(values, sampling, column)
    if size < _FEWEST_EFFECTIVE_ROWS:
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


def largest_residue(x: Floats) -> float:
    """The size up to which values are rounding noise about zero; 0 if there is none."""
    positive = x[(x > 0) & (x < np.inf)]
    if len(positive) == 0 or positive.min() >= _RESIDUE_RATIO * positive.max():
        return 0.0
    positive.sort()
    powers = np.log10(positive)
    for gap in np.flatnonzero(np.diff(powers) >= _EMPTY_DECADES)[::-1]:
        rest = positive[gap + 1 :]
        # A thin tail, as of p-values, has wide gaps too, but the values above them are as sparse.
        lowest = powers[gap + 1 :][: min(10, 1 + len(rest) // 2)]
        if lowest[0] - powers[gap] < 2 * np.ptp(lowest):
            continue
        is_bulk = len(rest) >= _LEAST_SHARE_ABOVE_RESIDUES * len(positive) and rest[0] < rest[-1]
        if is_bulk and positive[gap] < _RESIDUE_RATIO * np.median(rest):
            return float(positive[gap])
    return 0.0


def decades(x: Floats, weights: Floats) -> float:
    """The decades between the 1st and 99th percentiles of the positive values, if they are so
    many that a linear histogram shows nothing; otherwise 0."""
    if not (percentiles := _positive_percentiles(x, weights, _MOST_NEGATIVE_SHARE)):
        return 0.0
    low, sixth, median, high = np.log10(percentiles)
    # Half of the rows in the first tenth of the axis, or a sixth in its first hundredth.
    crowded = high - median >= 1 or high - sixth >= 2
    return float(high - low) if high - low >= 2 and crowded else 0.0


def suits_logarithm(x: Floats, weights: Floats) -> bool:
    """Whether no value is negative, and they vary enough for a logarithm to matter."""
    percentiles = _positive_percentiles(x, weights, most_negative=0.0)
    return bool(percentiles) and percentiles[-1] > 1.1 * percentiles[0]


def _positive_percentiles(x: Floats, weights: Floats, most_negative: float) -> list[float]:
    """Nothing if a larger share of the weight is negative."""
    noise = largest_residue(x)
    positive = x > noise
    negative = weights[x < -10 * noise].sum()
    if negative > most_negative * weights.sum() or not weights[positive].any():
        return []
    return (
        tally_with_ties(x[positive], weights[positive], None)
        .quantiles([0.01, 1 / 6, 0.5, 0.99])
        .tolist()
    )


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


def _effective_rows(values: Floats, sampling: Sampling, column: Tally) -> float:
    """A heavy tail hides a chain's autocorrelation, so it is measured again on the ranks."""
    if sampling.chains is None:
        return sampling.effective_rows
    ranks = np.interp(values, column.values, column.cumulative - column.shares / 2)
    series = np.column_stack([ranks, np.abs(ranks - 0.5)])
    sizes = autocorrelation_sizes(series, sampling.weights, sampling.chains)
    return float(min(sampling.effective_rows, sizes.min()))
