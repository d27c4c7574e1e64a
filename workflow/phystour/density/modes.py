"""Whether a column has more than one mode, by the dip test (Hartigan and Hartigan, 1985)."""

import math
from dataclasses import replace

import numpy as np
from diptest import dipstat
from diptest.consts import Consts

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.density.column import Column
from phystour.density.distribution import WeightedDistribution, distribution_with_ties
from phystour.density.domain import Observations
from phystour.density.kernel.histogram import histogram
from phystour.density.kernel.smooth import Smoothed, smooth
from phystour.density.results import Curve, Modes
from phystour.density.rounding import without_heaps
from phystour.density.sources import only_repeats_sources
from phystour.density.support import Support, given_range

LEVEL = 0.01
MIN_EFFECTIVE_ROWS = 10
# The ends of diptest's table of critical values. Past its last size, dip × √n no longer changes.
_SMALLEST_P, _LARGEST_SIZE = 1e-5, 72_000
_NEGLIGIBLE_P = 1e-12
_MAX_QUANTILES = 20_000
_CUTS_TRIED = 12
# In standard errors, and as a share of the weight: what a peak must hold above its valleys.
_PEAK_SIGNIFICANCE, _SLIGHTEST_PEAK = 4, 0.02


def column_modes(dataset: Dataset, column: Column) -> Modes | None:
    """The modes of a coordinate, unless they are only those of the table's several sources."""
    try:
        observations = column.observe("ln x" if column.decades or column.logged else "x")
    except InputError:
        return None
    if not (modes := find_modes(column.name, observations, len(dataset.columns))):
        return None

    def has_modes(source: Observations, sources: int) -> bool:
        return find_modes(column.name, source, sources) is not None

    if only_repeats_sources(dataset, column, observations, has_modes):
        return None
    if column.ties:
        # The peak of a rounded column lies at one of its values.
        levels = np.unique(column.values[np.isfinite(column.values)])
        nearest = np.abs(levels[:, None] - modes.peaks).argmin(axis=0)
        modes = replace(modes, peaks=levels[nearest].tolist())
    if not (period := dataset.metadata_of(column.name).period):
        return modes
    circle = given_range(column.values, period)
    peaks = circle.apply(np.array(modes.peaks))
    order = np.argsort(peaks)
    shares = np.array(modes.shares)[order].tolist()
    return replace(modes, peaks=peaks[order].tolist(), shares=shares, circle=circle)


def find_modes(name: str, observations: Observations, columns_tested: int) -> Modes | None:
    """None unless the dip is significant after Bonferroni's correction."""
    rows = observations.effective_rows
    unheaped = without_heaps(observations.distribution, rows)
    observations = replace(observations, distribution=unheaped)
    dip = column_dip(observations)
    if (p_value := dip_p_value(dip, rows)) * columns_tested > LEVEL:
        return None
    smoothed = smooth(unheaped, rows, observations.support)
    column = smoothed.column
    # The usual bandwidth can smooth a long row of peaks flat. Of k peaks the dip is under 1 / 2k,
    # so this one keeps them apart.
    low, high = column.quantiles([0.02, 0.98])
    finer = replace(smoothed, bandwidth=max(dip * (high - low) / 4, column.resolution))
    tried = [smoothed, finer] if finer.bandwidth < smoothed.bandwidth else [smoothed]
    found = [_peaks_and_valleys(one, rows) for one in tried]
    curve, peaks, valleys = max(found, key=lambda one: max(len(one[1]), 2))
    shares = np.bincount(valleys.searchsorted(column.values), column.shares, len(peaks))
    return Modes(
        column=name,
        measure=observations.measure,
        dip=dip,
        p_value=p_value * columns_tested,
        p_is_bound=p_value <= _SMALLEST_P,
        peaks=(np.exp(peaks) if observations.measure == "ln x" else peaks).tolist(),
        shares=shares.tolist(),
        excluded=sum(observations.excluded_by_reason.values()),
        histogram=histogram(column, rows, smoothed.support, reach=0.25),
        curve=curve.thinned(),
    )


def column_dip(observations: Observations) -> float:
    """How far the weighted distribution function is from the nearest one with a single mode."""
    rows = observations.effective_rows
    columns = [observations.distribution]
    if observations.support.periodic:
        # One mode on a circle is one mode on the line for some cut, so the best cut is tested.
        columns += _other_cuts(observations.distribution, observations.support)
    # The quantiles' own graininess adds at most 1 / (2 × count) to the dip.
    count = int(np.clip(200 * math.sqrt(rows), 2000, _MAX_QUANTILES))
    dip = min(dipstat(_even_quantiles(column, count), sort_x=False) for column in columns)
    return max(dip - 0.5 / count, 0.0)


def dip_p_value(dip: float, rows: float) -> float:
    """Against a uniform distribution, the least favourable one with a single mode."""
    if rows < MIN_EFFECTIVE_ROWS:
        return 1.0
    size = min(int(rows), _LARGEST_SIZE)
    tabulated = Consts.compute_pval_interpolation(size, dip * math.sqrt(rows / size))
    # The dip is at most the distance to the true distribution, which Massart (1990) bounds.
    bound = 2 * math.exp(-2 * rows * dip**2)
    return max(min(max(tabulated, _SMALLEST_P), bound), _NEGLIGIBLE_P)


def _even_quantiles(column: WeightedDistribution, count: int) -> Floats:
    """Each value's weight is spread halfway to its neighbours, so ties make no modes."""
    edges = (column.edges - column.values[0]) / (column.values[-1] - column.values[0])
    return np.interp((np.arange(count) + 0.5) / count, np.append(0, column.cumulative), edges)


def _other_cuts(column: WeightedDistribution, circle: Support) -> list[WeightedDistribution]:
    period = circle.upper - circle.lower
    starts = circle.lower + period * np.arange(1, _CUTS_TRIED) / _CUTS_TRIED
    return [
        distribution_with_ties(np.mod(column.values - start, period), column.shares, None)
        for start in starts
    ]


def _peaks_and_valleys(smoothed: Smoothed, effective_rows: float) -> tuple[Curve, Floats, Floats]:
    """Merges the slightest peak into its neighbour until all that remain stand out from noise."""
    curve, plain = smoothed.without_ripples(), smoothed.curve
    grid, density = curve.grid, curve.density
    rising = np.diff(density, prepend=-np.inf, append=-np.inf) > 0
    peaks = np.flatnonzero(rising[:-1] & ~rising[1:]).tolist()
    valleys = (np.flatnonzero(~rising[:-2] & rising[1:-1])).tolist()

    # Beside a tall peak the sharpened curve undershoots, and the lowest valley is low by chance,
    # so valleys are raised by two standard errors of the square root of a kernel estimate.
    error = (8 * math.sqrt(math.pi) * curve.bandwidth * effective_rows) ** -0.5
    floors = (np.sqrt(np.maximum(density, plain.at(grid))) + 2 * error) ** 2

    def excess(number: int) -> float:
        """The mass of a peak above the higher of its two valleys, over what chance could give."""
        bounds = [0, *valleys, len(grid) - 1][number : number + 2]
        floor = floors[valleys[max(number - 1, 0) : number + 1]].max()
        basin = slice(bounds[0], bounds[1] + 1)
        heights = density[basin]
        above, whole = np.trapezoid([(heights - floor).clip(min=0), heights], grid[basin])
        return above / max(_PEAK_SIGNIFICANCE * math.sqrt(whole / effective_rows), _SLIGHTEST_PEAK)

    excesses = list(map(excess, range(len(peaks)))) if len(peaks) > 2 else []
    while len(peaks) > 2 and min(excesses) < 1:
        slightest = int(np.argmin(excesses))
        beside = range(max(slightest - 1, 0), min(slightest + 1, len(valleys)))
        joint = max(beside, key=lambda number: density[valleys[number]])
        peaks[joint : joint + 2] = [max(peaks[joint : joint + 2], key=lambda peak: density[peak])]
        del valleys[joint]
        excesses[joint : joint + 2] = [excess(joint)]
    return curve, grid[peaks], grid[valleys]
