"""Kernels on binned density estimates: negentropy and overlap, with their gradients.

Each row is spread over 3 × 3 cells with quadratic B-spline weights, and the grid is blurred with
a binomial filter. Together they make a smooth, nearly Gaussian kernel. The gradient with respect
to the rows is one more blur and a gather, so it costs as much as the value.

Views come in batches of shape (count, 2, rows), and are overwritten by their gradients. Weights
are normalised.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from phystour.core.arrays import Floats, Ints

# The spline's variance is 1/4 cell² and the filter's is 2, so the bandwidth is 1.5 cells.
_CELLS_PER_BANDWIDTH = 1.5
_BLUR_REACH = 4
_MARGIN = _BLUR_REACH + 2
# Rows farther out than this many standard deviations are binned at the edge.
_EDGE = 8.0
# They make the background's kernel 1.7 times as wide.
_BACKGROUND_BLURS = 2
_TINY = 1e-30

_Cells = NDArray[np.int32]

_intrinsic: Any = intrinsic
_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")

# numba does not vectorise the work on a row's three neighbouring cells, which is most of a search.
# These two do it in one instruction, with an idle fourth cell.
_FOUR_CELLS = ir.VectorType(ir.DoubleType(), 4)


def _four_cells(context: Any, builder: Any, kind: Any, grid: Any, cell: Any) -> Any:
    data = context.make_array(kind)(context, builder, grid).data
    return builder.bitcast(builder.gep(data, [cell]), _FOUR_CELLS.as_pointer())


def _vector(builder: Any, *numbers: Any) -> Any:
    vector = _FOUR_CELLS([0.0] * 4)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


@_intrinsic
def _add_to_cells(_: Any, grid: Any, cell: Any, mass: Any, a: Any, b: Any, c: Any) -> Any:
    """grid[cell : cell + 3] += mass * (a, b, c)"""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        cells = _four_cells(context, builder, signature.args[0], *given[:2])
        added = builder.fmul(_vector(builder, *[given[2]] * 4), _vector(builder, *given[3:]))
        builder.store(builder.fadd(builder.load(cells, align=8), added), cells, align=8)

    return types.void(grid, cell, mass, a, b, c), emit


@_intrinsic
def _mix_of_cells(_: Any, grid: Any, cell: Any, stride: Any, a: Any, b: Any, c: Any) -> Any:
    """(a, b, c) @ the 3 × 3 cells from `cell` on."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        total, at = None, given[1]
        for factor in given[3:]:
            cells = builder.load(
                _four_cells(context, builder, signature.args[0], given[0], at), align=8
            )
            term = builder.fmul(cells, _vector(builder, *[factor] * 4))
            total, at = (
                term if total is None else builder.fadd(total, term),
                builder.add(at, given[2]),
            )
        lanes = [builder.extract_element(total, ir.IntType(32)(lane)) for lane in range(3)]
        return context.make_tuple(builder, signature.return_type, lanes)

    return types.UniTuple(types.float64, 3)(grid, cell, stride, a, b, c), emit


@_kernel
def _to_cells(axis: Floats, scale: float, cells: _Cells, offsets: Floats) -> int:
    """Each row's cell, on a grid that fits the rows, and its place within it. Returns the grid's
    length."""
    # A shift by whole cells keeps the value smooth when the grid grows.
    shift = np.int32(_EDGE * scale + 1)
    low, high = shift, shift
    for row in range(len(axis)):
        position = min(max(axis[row], -_EDGE), _EDGE) * scale + shift
        cell = np.int32(position)
        cells[row], offsets[row] = cell, position - cell
        low, high = min(low, cell), max(high, cell)
    for row in range(len(axis)):
        cells[row] += _MARGIN - 1 - low
    return int(high - low + 2 * _MARGIN + 1)


@_kernel
def _locate(view: Floats, scale: float, cells: _Cells, offsets: Floats) -> tuple[int, int]:
    """`cells[0]` gets the first of each row's nine cells. Returns the grid's width, and its size
    with the padding that `_blur` needs."""
    first, second = cells[0], cells[1]
    height = _to_cells(view[0], scale, first, offsets[0])
    width = _to_cells(view[1], scale, second, offsets[1])
    for row in range(len(first)):
        first[row] = (first[row] + _BLUR_REACH) * width + second[row]
    return width, (height + 2 * _BLUR_REACH) * width


@_kernel
def _spline(offset: float) -> tuple[float, float, float]:
    before, after = 0.5 * (1 - offset) * (1 - offset), 0.5 * offset * offset
    return before, 1 - before - after, after


@_kernel
def _spread(cells: _Cells, x: Floats, y: Floats, weights: Floats, grid: Floats, width: int) -> None:
    for row in range(len(x)):
        (x0, x1, x2), (y0, y1, y2) = _spline(x[row]), _spline(y[row])
        cell, weight = np.int64(cells[row]), weights[row]
        _add_to_cells(grid, cell, x0 * weight, y0, y1, y2)
        _add_to_cells(grid, cell + width, x1 * weight, y0, y1, y2)
        _add_to_cells(grid, cell + 2 * width, x2 * weight, y0, y1, y2)


@_kernel
def _gather(cells: _Cells, x: Floats, y: Floats, grid: Floats, width: int) -> None:
    """Replace each row's offsets by the gradient of the grid there."""
    for row in range(len(x)):
        s, t, cell = x[row], y[row], np.int64(cells[row])
        (x0, x1, x2), (y0, y1, y2) = _spline(s), _spline(t)
        a, b, c = _mix_of_cells(grid, cell, width, s - 1, 1 - 2 * s, s)
        x[row] = a * y0 + b * y1 + c * y2
        a, b, c = _mix_of_cells(grid, cell, width, x0, x1, x2)
        y[row] = (b - a) * (1 - t) + (c - b) * t


@_kernel
def _store(view: Floats, gradients: Floats, weights: Floats, scale: float) -> None:
    for axis in range(2):
        target, source = view[axis], gradients[axis]
        for row in range(len(weights)):
            target[row] = source[row] * weights[row] * scale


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
def _density(
    view: Floats, weights: Floats, scale: float, cells: _Cells, offsets: Floats
) -> tuple[Floats, Floats, int]:
    """The padded grid of one view's density estimate, a spare grid for `_blur`, and their width."""
    width, size = _locate(view, scale, cells, offsets)
    padded, spare = np.zeros(size), np.zeros(size)
    _spread(cells[0], offsets[0], offsets[1], weights, padded, width)
    _blur(padded, spare, width)
    return padded, spare, width


@_kernel
def negentropies(views: Floats, weights: Floats, bandwidth: float) -> Floats:
    """Per whitened view, how far its smoothed entropy lies below a Gaussian's, in nats."""
    scale = _CELLS_PER_BANDWIDTH / bandwidth
    gaussian = _log(2 * np.pi * np.e * (1 + bandwidth**2) * scale**2)
    cells, offsets = np.empty(views.shape[1:], np.int32), np.empty(views.shape[1:])
    values = np.empty(len(views))
    for number in range(len(views)):
        padded, spare, width = _density(views[number], weights, scale, cells, offsets)
        total, grid = 0.0, padded[_BLUR_REACH * width : -_BLUR_REACH * width]
        for cell in range(len(grid)):
            logarithm = _log(grid[cell] + _TINY)
            total += grid[cell] * logarithm
            grid[cell] = logarithm
        values[number] = gaussian + total
        _blur(padded, spare, width)
        _gather(cells[0], offsets[0], offsets[1], padded, width)
        _store(views[number], offsets, weights, scale)
    return values


@_kernel
def _subtract_background(padded: Floats, spare: Floats, width: int) -> None:
    """Done twice, which cancels the background's curvature too (Tukey, 1977)."""
    for _ in range(2):
        background = padded.copy()
        for _ in range(_BACKGROUND_BLURS):
            _blur(background, spare, width)
        for cell in range(len(padded)):
            padded[cell] -= background[cell]


@_kernel
def contrasts(views: Floats, weights: Floats, bandwidth: float) -> Floats:
    """Per whitened view, the integral of the squared difference of two density estimates."""
    scale = _CELLS_PER_BANDWIDTH / bandwidth
    cells, offsets = np.empty(views.shape[1:], np.int32), np.empty(views.shape[1:])
    values = np.empty(len(views))
    for number in range(len(views)):
        padded, spare, width = _density(views[number], weights, scale, cells, offsets)
        _subtract_background(padded, spare, width)
        total = 0.0
        for cell in range(len(padded)):
            total += padded[cell] ** 2
        values[number] = total * scale**2
        _subtract_background(padded, spare, width)
        _blur(padded, spare, width)
        _gather(cells[0], offsets[0], offsets[1], padded, width)
        _store(views[number], offsets, weights, 2 * scale**3)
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
    for share in sizes:
        pairs += share * (1 - share)
    cells, offsets = np.empty(views.shape[1:], np.int32), np.empty(views.shape[1:])
    first, x, y = cells[0], offsets[0], offsets[1]
    values = np.empty(len(views))
    for number in range(len(views)):
        width, size = _locate(views[number], scale, cells, offsets)
        roots, pooled, spare = np.zeros((len(sizes), size)), np.zeros(size), np.zeros(size)
        for group in range(len(sizes)):
            root, rows = roots[group], slice(ends[group], ends[group + 1])
            _spread(first[rows], x[rows], y[rows], weights[rows], root, width)
            _blur(root, spare, width)
            for cell in range(size):
                root[cell] = np.sqrt(root[cell] + _TINY)
                pooled[cell] += sizes[group] * root[cell]
        shared = 0.0
        for group in range(len(sizes)):
            root, rows = roots[group], slice(ends[group], ends[group + 1])
            for cell in range(size):
                others = sizes[group] * (pooled[cell] - sizes[group] * root[cell]) / pairs
                shared += others * root[cell]
                root[cell] = -others / root[cell]
            _blur(root, spare, width)
            _gather(first[rows], x[rows], y[rows], root, width)
        values[number] = 1 - shared
        _store(views[number], offsets, weights, scale)
    return values
