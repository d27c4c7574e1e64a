"""Kernels on binned density estimates: negentropy and overlap, with their gradients.

Each row is spread over 3 × 3 cells with quadratic B-spline weights, and the grid is blurred with
a binomial filter. Together they make a smooth, nearly Gaussian kernel. The gradient with respect
to the rows is one more blur and a gather, so it costs as much as the value.

Views come in batches of shape (count, 2, rows), and are overwritten by their gradients. Weights
are normalised.
"""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints

# The spline's variance is 1/4 cell² and the filter's is 2, so the bandwidth is 1.5 cells.
_CELLS_PER_BANDWIDTH = 1.5
_BLUR_REACH = 4
_MARGIN = _BLUR_REACH + 2
# Rows farther out than this many standard deviations are binned at the edge.
_EDGE = 8.0
_TINY = 1e-30

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_kernel
def _to_cells(axis: Floats, scale: float) -> int:
    """Turn coordinates into positions on a grid that fits them, and return its length."""
    low, high = 0, 0
    for row in range(len(axis)):
        axis[row] = min(max(axis[row], -_EDGE), _EDGE) * scale
        low, high = min(low, int(axis[row])), max(high, int(axis[row]))
    # A shift by whole cells keeps the value smooth when the grid grows.
    for row in range(len(axis)):
        axis[row] += _MARGIN - low
    return high - low + 2 * _MARGIN + 1


@_kernel
def _spline(position: float) -> tuple[np.uint64, float, float, float, float]:
    """The first of three cells, the position within the middle one, and the three weights."""
    cell = int(position)
    t = position - cell
    before, after = 0.5 * (1 - t) * (1 - t), 0.5 * t * t
    return np.uint64(cell - 1), t, before, 1 - before - after, after


@_kernel
def _spread(x: Floats, y: Floats, weights: Floats, grid: Floats, width: int) -> None:
    one, two, stride = np.uint64(1), np.uint64(2), np.uint64(width)
    for row in range(len(x)):
        i, _, x0, x1, x2 = _spline(x[row])
        j, _, y0, y1, y2 = _spline(y[row])
        cell = i * stride + j
        for part in (x0, x1, x2):
            mass = part * weights[row]
            grid[cell] += mass * y0
            grid[cell + one] += mass * y1
            grid[cell + two] += mass * y2
            cell += stride


@_kernel
def _gather(x: Floats, y: Floats, weights: Floats, grid: Floats, width: int, scale: float) -> None:
    """Replace each position by the gradient of the grid there, times the row's weight."""
    one, two, stride = np.uint64(1), np.uint64(2), np.uint64(width)
    for row in range(len(x)):
        i, s, x0, x1, x2 = _spline(x[row])
        j, t, y0, y1, y2 = _spline(y[row])
        cell = i * stride + j
        along_x = along_y = 0.0
        for part, slope in ((x0, s - 1), (x1, 1 - 2 * s), (x2, s)):
            a, b, c = grid[cell], grid[cell + one], grid[cell + two]
            along_x += slope * (a * y0 + b * y1 + c * y2)
            along_y += part * ((b - a) * (1 - t) + (c - b) * t)
            cell += stride
        x[row], y[row] = along_x * weights[row] * scale, along_y * weights[row] * scale


@_kernel
def _filter(source: Floats, target: Floats, stride: int | np.int64) -> None:
    """Nine binomial taps. Both arrays are flat; the first and last four strides are skipped."""
    a, b, c = source, source[stride:], source[2 * stride :]
    d, e, f = source[3 * stride :], source[4 * stride :], source[5 * stride :]
    g, h, i = source[6 * stride :], source[7 * stride :], source[8 * stride :]
    middle = target[_BLUR_REACH * stride :]
    for k in range(len(i)):
        sides = a[k] + i[k] + 8 * (b[k] + h[k]) + 28 * (c[k] + g[k]) + 56 * (d[k] + f[k])
        middle[k] = (sides + 70 * e[k]) / 256


@_kernel
def _blur(padded: Floats, spare: Floats, width: int) -> None:
    _filter(padded, spare, np.int64(1))
    _filter(spare, padded, width)


@_kernel
def _log(value: float) -> float:
    """The logarithm to 1e-12. Unlike the library's it vectorises, which halves a search's time."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # Leaves a mantissa between √½ and √2.
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    s = (mantissa - 1) / (mantissa + 1)
    q = s * s
    series = 1 + q * (1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * (1 / 11 + q / 13)))))
    return float(2 * s * series + exponent * 0.6931471805599453)


@_kernel
def negentropies(views: Floats, weights: Floats, bandwidth: float) -> Floats:
    """Per whitened view, how far its smoothed entropy lies below a Gaussian's, in nats."""
    scale = _CELLS_PER_BANDWIDTH / bandwidth
    gaussian = _log(2 * np.pi * np.e * (1 + bandwidth**2) * scale**2)
    values = np.empty(len(views))
    for number in range(len(views)):
        x, y = views[number, 0], views[number, 1]
        height, width = _to_cells(x, scale), _to_cells(y, scale)
        padded = np.zeros((height + 2 * _BLUR_REACH) * width)
        spare = np.zeros(len(padded))
        grid = padded[_BLUR_REACH * width : -_BLUR_REACH * width]
        _spread(x, y, weights, grid, width)
        _blur(padded, spare, width)
        total = 0.0
        for cell in range(len(grid)):
            logarithm = _log(grid[cell] + _TINY)
            total += grid[cell] * logarithm
            grid[cell] = logarithm
        values[number] = gaussian + total
        _blur(padded, spare, width)
        _gather(x, y, weights, grid, width, scale)
    return values


@_kernel
def separations(
    views: Floats, weights: Floats, ends: Ints, sizes: Floats, bandwidth: float
) -> Floats:
    """Per view, 1 − the Bhattacharyya coefficient, averaged over pairs of groups by size.

    Group g is the rows ends[g] to ends[g + 1]. Its weights sum to 1, and so do the groups' sizes.
    """
    scale = _CELLS_PER_BANDWIDTH / bandwidth
    pairs = 0.0
    for size in sizes:
        pairs += size * (1 - size)
    values = np.empty(len(views))
    for number in range(len(views)):
        x, y = views[number, 0], views[number, 1]
        height, width = _to_cells(x, scale), _to_cells(y, scale)
        cells, first = (height + 2 * _BLUR_REACH) * width, _BLUR_REACH * width
        roots, pooled, spare = np.zeros((len(sizes), cells)), np.zeros(cells), np.zeros(cells)
        for group in range(len(sizes)):
            root, rows = roots[group], slice(ends[group], ends[group + 1])
            _spread(x[rows], y[rows], weights[rows], root[first:], width)
            _blur(root, spare, width)
            for cell in range(cells):
                root[cell] = np.sqrt(root[cell] + _TINY)
                pooled[cell] += sizes[group] * root[cell]
        shared = 0.0
        for group in range(len(sizes)):
            root, rows = roots[group], slice(ends[group], ends[group + 1])
            for cell in range(cells):
                others = sizes[group] * (pooled[cell] - sizes[group] * root[cell]) / pairs
                shared += others * root[cell]
                root[cell] = -others / root[cell]
            _blur(root, spare, width)
            _gather(x[rows], y[rows], weights[rows], root[first:], width, scale)
        values[number] = 1 - shared
    return values
