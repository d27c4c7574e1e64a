"""Parallel planes among a few columns, from the peaks of their Fourier transform.

This is the spectral test of Coveyou and MacPherson (1967), on the rows themselves. No ascent finds
such planes: from a few degrees away they blur to nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.threads import Mapper
from phystour.projection.search.sample import Sample

_MAX_COLUMNS = 8
# Each column is folded into this many standard deviations, which samples the transform at the
# multiples of 2π / _FOLD without changing it.
_FOLD = 4.0
_BINS = {2: 256, 3: 48}
# Radians per standard deviation. `entropy` sees what is coarser.
_MIN_WAVENUMBER = 6.0
_SURPRISE, _MAX_PEAKS = 4.0, 3


@dataclass(frozen=True)
class Wave:
    columns: list[int]
    vector: Floats
    """Radians per unit of each of these columns."""
    wavenumber: float
    """Radians per standard deviation along that direction."""
    power: float


def strongest_waves(columns: Sample, rows: float, mapper: Mapper) -> list[Wave]:
    """Those that chance would hardly give `rows` independent rows, the strongest first."""
    spread = moments.scales(columns.table, columns.weights)
    standard = moments.standardise(columns.table, columns.weights)
    # Phases and random numbers are bounded, so a wide table's flattest columns are tried.
    flattest = np.argsort(moments.mean(standard**4, columns.weights), kind="stable")
    tried = sorted(flattest[np.ptp(standard, axis=0)[flattest] > 0][:_MAX_COLUMNS].tolist())
    if len(tried) < 2:
        return []
    size = min(3, len(tried))
    subsets = list(map(list, combinations(tried, size)))
    # The power of a mode without a wave is exponential, with mean 1 / rows.
    least = (np.log(len(subsets) * _BINS[size] ** size / 2) + _SURPRISE) / rows
    peaks = partial(_peak, standard, moments.normalised_weights(columns.weights), spread, least)
    waves = [
        wave for found in mapper(lambda subset: list(peaks(subset)), subsets) for wave in found
    ]
    return sorted(waves, key=lambda wave: -wave.power)[:_MAX_PEAKS]


def _peak(
    standard: Floats, normalised: Floats, spread: Floats, least: float, subset: list[int]
) -> Iterator[Wave]:
    from scipy import fft

    values, bins = standard[:, subset], _BINS[len(subset)]
    shape = (bins,) * len(subset)
    cells = np.ravel_multi_index(np.floor(values.T * bins / _FOLD).astype(int), shape, mode="wrap")
    counts = np.bincount(cells, normalised, bins ** len(subset)).astype(np.float32).reshape(shape)
    # A rounded or a spiky column has waves of its own, so the product of the margins is taken off.
    axes = range(len(subset))
    margins = [counts.sum(axis=tuple(set(axes) - {axis}), keepdims=True) for axis in axes]
    power = np.abs(fft.rfftn(counts - reduce(np.multiply, margins))) ** 2
    modes = np.argwhere(power > least)
    vectors = ((modes + bins // 2) % bins - bins // 2) * 2 * np.pi / _FOLD
    wavenumbers = np.sqrt(
        np.sum(vectors @ moments.covariance(values, normalised) * vectors, axis=1)
    )
    strengths = power[*modes.T] * (wavenumbers > _MIN_WAVENUMBER)
    if strengths.any():
        best = strengths.argmax()
        yield Wave(subset, vectors[best] / spread[subset], wavenumbers[best], strengths[best])
