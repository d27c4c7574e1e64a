"""A weighted, binned Gaussian kernel density estimate (Silverman, 1982; Wand, 1994)."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.results import Curve, normalised
from phystour.density.support import Support

_REACH_IN_BANDWIDTHS = 5
_CELLS_PER_BANDWIDTH = 20
_MIN_CELLS_PER_BANDWIDTH = 3
_MIN_CELLS = 1024
_MAX_CELLS = 2**16
_ROWS_PER_CHUNK = 2**16


def kde(values: Floats, weights: Floats, bandwidth: float, support: Support) -> Curve:
    """The density of values that lie in the support. It integrates to 1."""
    low, high = values.min(), values.max()
    span = support.upper - support.lower if support.periodic else high - low
    bandwidth = max(bandwidth, _MIN_CELLS_PER_BANDWIDTH * span / _MAX_CELLS)
    reach = np.inf if support.periodic else _REACH_IN_BANDWIDTHS * bandwidth
    start, stop = max(support.lower, low - reach), min(support.upper, high + reach)
    wanted = _CELLS_PER_BANDWIDTH * (stop - start) / bandwidth
    cells = int(np.clip(wanted, _MIN_CELLS, _MAX_CELLS))
    mass = linear_bins(values, weights, start, stop, cells)
    width = bandwidth * cells / (stop - start)
    if support.periodic:
        density = _smooth_on_circle(mass, width)
    else:
        density = _smooth_on_line(mass, width, start == support.lower, stop == support.upper)
    grid = np.linspace(start, stop, cells + 1)
    # Of an empty stretch, the two ends are enough.
    needed = np.convolve(density > 0, np.ones(3), "same") > 0
    needed[[0, -1]] = True
    return normalised(grid[needed], density[needed], bandwidth)


def linear_bins(values: Floats, weights: Floats, start: float, stop: float, cells: int) -> Floats:
    """Shares at cells + 1 grid points; each row is split between its two neighbours."""
    mass, largest = np.zeros(cells + 2), weights.max()
    # Chunks that fit the processor's cache make this about twice as fast.
    for first in range(0, len(values), _ROWS_PER_CHUNK):
        rows = slice(first, first + _ROWS_PER_CHUNK)
        position = (values[rows] - start) * (cells / (stop - start))
        cell, weight = position.astype(np.intp), weights[rows] / largest
        right = np.bincount(cell, (position - cell) * weight, cells + 1)
        mass[:-1] += np.bincount(cell, weight, cells + 1) - right
        mass[1:] += right
    return mass[:-1].clip(min=0) / mass.sum()


def around_circle(mass: Floats) -> Floats:
    """Joins the last grid point to the first."""
    return np.concatenate([[mass[0] + mass[-1]], mass[1:-1]])


def _smooth_on_circle(mass: Floats, width: float) -> Floats:
    ring = around_circle(mass)
    damping = np.exp(-0.5 * (2 * np.pi * np.fft.rfftfreq(len(ring)) * width) ** 2)
    density = np.fft.irfft(np.fft.rfft(ring) * damping, len(ring)).clip(min=0)
    return np.append(density, density[0])


def _smooth_on_line(mass: Floats, width: float, closed_below: bool, closed_above: bool) -> Floats:
    """A linear boundary kernel, in the form that stays positive (Jones and Foster, 1996)."""
    reach = min(int(_REACH_IN_BANDWIDTHS * width), len(mass) - 1)
    offsets = np.arange(-reach, reach + 1) / width
    kernel = np.exp(-0.5 * offsets**2)

    def blur(padded: Floats, power: int) -> Floats:
        return np.convolve(padded, kernel * offsets**power, "valid")

    mass = np.pad(mass, reach)
    plain = blur(mass, 0)
    if not (closed_below or closed_above):
        return plain
    inside = np.ones(len(mass))
    if closed_below:
        inside[:reach], inside[reach] = 0, 0.5
    if closed_above:
        inside[-reach:], inside[-reach - 1] = 0, 0.5
    a0, a1, a2 = (blur(inside, power) for power in range(3))
    level = plain / a0
    sloped = (a2 * plain - a1 * blur(mass, 1)) / (a0 * a2 - a1**2)
    return level * np.exp(np.divide(sloped, level, out=np.ones_like(level), where=level > 0) - 1)
