"""The improved Sheather–Jones bandwidth (Botev, Grotowski and Kroese, 2010)."""

import math

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.kernel.kde import around_circle, linear_bins
from phystour.density.support import Support

_CELLS = 2**13
_STAGES = 5
_MAX_ITERATIONS = 50
# No density of a given variance calls for more smoothing than this (Terrell, 1990).
_OVERSMOOTHED = 1.144
# A kernel this wide, in units of the rounding, no longer draws a peak per value.
_BRIDGES_ROUNDING = 0.6


def choose_bandwidth(
    column: WeightedDistribution, effective_rows: float, support: Support
) -> float:
    """The widest solution of the plug-in equation: narrower ones follow rounding and repeats."""
    widest = _OVERSMOOTHED * column.standard_deviation * effective_rows**-0.2
    margin = np.inf if support.periodic else 4 * widest
    start = max(support.lower, column.values[0] - margin)
    stop = min(support.upper, column.values[-1] + margin)
    # One value shared by many rows, such as 0, would drive the bandwidth to nothing.
    shares = column.without_spikes(effective_rows)
    mass = linear_bins(column.values, shares, start, stop, _CELLS)
    frequencies, power = _spectrum(mass, support.periodic)
    length = stop - start
    narrowest = max(_BRIDGES_ROUNDING * column.resolution / length, 1 / _CELLS)
    width = widest / length
    for _ in range(_MAX_ITERATIONS):
        proposed = _plug_in(width, frequencies, power, effective_rows * shares.sum())
        if width <= narrowest or proposed > 0.995 * width:
            break
        width = proposed
    return float(max(width, narrowest) * length)


def _spectrum(mass: Floats, periodic: bool) -> tuple[Floats, Floats]:
    """Angular frequencies on the unit interval, and the density's power at each."""
    if periodic:
        ring, lowest = around_circle(mass), 2 * np.pi
    else:
        ring, lowest = around_circle(np.append(mass, np.zeros(_CELLS))), np.pi
    coefficients = np.fft.rfft(ring)[1:]
    # Keeping the cosines alone reflects the density at both ends.
    amplitudes = np.abs(coefficients) if periodic else coefficients.real
    return lowest * np.arange(1, len(amplitudes) + 1, dtype=np.float64), 2 * amplitudes**2


def _plug_in(width: float, frequencies: Floats, power: Floats, rows: float) -> float:
    def roughness(derivative: int, variance: float) -> float:
        count = frequencies.searchsorted(math.sqrt(60 / variance)) + 1
        squared = frequencies[:count] ** 2
        return float(power[:count] @ (squared**derivative * np.exp(-squared * variance))) + 1e-100

    norm = roughness(_STAGES + 1, width**2)
    for order in range(_STAGES, 1, -1):
        constant = (1 + 0.5 ** (order + 0.5)) / 3 * math.prod(range(1, 2 * order, 2))
        variance = (constant / (rows * math.sqrt(math.pi / 2) * norm)) ** (2 / (3 + 2 * order))
        norm = roughness(order, variance)
    return float((2 * rows * math.sqrt(math.pi) * norm) ** -0.2)
