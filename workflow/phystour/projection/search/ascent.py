"""Quasi-Newton ascent (L-BFGS: Liu and Nocedal, 1989) over orthonormal frames.

A frame is a transposed plane, of shape (2, dimensions). Several climb in step, so that one matrix
product projects the table for all of them, and Python holds its lock only briefly.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints

Surface = Callable[[Floats], tuple[Floats, Floats]]
"""Frames to their values and their gradients."""

_MEMORY = 6
_FIRST_STEP = 0.3
_LONGEST_STEP = 0.7
_BACKTRACK = 0.3
# The vectors kept for each start: three, then its last moves, then the changes of gradient in them.
_FRAME, _GRADIENT, _STEP, _MOVES, _CHANGES = 0, 1, 2, 3, 3 + _MEMORY

_kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


def ascend(
    surface: Surface, frames: Floats, steps: int, tolerance: float, spins: bool
) -> tuple[Floats, Floats]:
    """Each frame's path, of shape (count, length, 2, dimensions), and its last value.

    A start stops when its step is under `tolerance` radians. It turns within its plane only
    if `spins`.
    """
    count, _, dimensions = frames.shape
    trials = np.array(frames, order="C")
    state = np.zeros((count, _CHANGES + _MEMORY, 2 * dimensions))
    best, remembered = np.full(count, -np.inf), np.zeros(count, np.int64)
    active = np.arange(count)
    paths = np.empty((steps + 1, count, 2 * dimensions))
    state[:, _FRAME] = trials.reshape(count, -1)
    for step in range(steps + 1):
        values, gradients = surface(trials)
        left = _advance(
            trials,
            values,
            gradients,
            active,
            state,
            best,
            remembered,
            paths[step],
            tolerance,
            spins,
        )
        trials, active = trials[:left], active[:left]
        if not left:
            break
    return paths[: step + 1].reshape(-1, count, 2, dimensions).swapaxes(0, 1), best


@_kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@_kernel
def _combine(target: Floats, a: float, first: Floats, b: float, second: Floats) -> None:
    for k in range(len(target)):
        target[k] = a * first[k] + b * second[k]


@_kernel
def _make_tangent(vector: Floats, frame: Floats, spins: bool) -> None:
    half = len(frame) // 2
    u, v, x, y = vector[:half], vector[half:], frame[:half], frame[half:]
    ux, uy, vx, vy = _dot(u, x), _dot(u, y), _dot(v, x), _dot(v, y)
    if spins:
        uy = vx = (uy + vx) / 2
    for k in range(half):
        u[k] -= ux * x[k] + uy * y[k]
        v[k] -= vx * x[k] + vy * y[k]


@_kernel
def _orthonormalise(x: Floats, y: Floats) -> None:
    _combine(x, 1 / np.sqrt(_dot(x, x)), x, 0.0, x)
    _combine(y, 1.0, y, -_dot(x, y), x)
    _combine(y, 1 / np.sqrt(_dot(y, y)), y, 0.0, y)


@_kernel
def _newton_step(own: Floats, remembered: int) -> None:
    """The two-loop recursion: the gradient times the inverse curvature seen in the last moves."""
    step, parts = own[_STEP], np.empty(_MEMORY)
    oldest = max(0, remembered - _MEMORY)
    _combine(step, 1.0, own[_GRADIENT], 0.0, step)
    for age in range(remembered - 1, oldest - 1, -1):
        move, change = own[_MOVES + age % _MEMORY], own[_CHANGES + age % _MEMORY]
        parts[age % _MEMORY] = _dot(move, step) / _dot(move, change)
        _combine(step, 1.0, step, -parts[age % _MEMORY], change)
    for age in range(oldest, remembered):
        move, change = own[_MOVES + age % _MEMORY], own[_CHANGES + age % _MEMORY]
        if age == oldest:
            last = (remembered - 1) % _MEMORY
            newest = own[_CHANGES + last]
            _combine(step, _dot(own[_MOVES + last], newest) / _dot(newest, newest), step, 0.0, step)
        part = parts[age % _MEMORY] - _dot(change, step) / _dot(move, change)
        _combine(step, 1.0, step, part, move)


@_kernel
def _advance(
    trials: Floats,
    values: Floats,
    gradients: Floats,
    active: Ints,
    state: Floats,
    best: Floats,
    remembered: Ints,
    reached: Floats,
    tolerance: float,
    spins: bool,
) -> int:
    """Accept or refuse each trial and propose the next. Returns how many starts go on.

    Those are moved to the front of `trials` and `active`.
    """
    left = 0
    for slot in range(len(active)):
        start = active[slot]
        own, trial, gradient = state[start], trials[slot].ravel(), gradients[slot].ravel()
        frame, step = own[_FRAME], own[_STEP]
        length = _BACKTRACK * np.sqrt(_dot(step, step))
        if values[slot] > best[start]:
            _make_tangent(gradient, trial, spins)
            place = remembered[start] % _MEMORY
            move, change = own[_MOVES + place], own[_CHANGES + place]
            _combine(move, 1.0, trial, -1.0, frame)
            _combine(change, 1.0, own[_GRADIENT], -1.0, gradient)
            moved = np.sqrt(_dot(move, move))
            concave = _dot(move, change) > 1e-8 * moved * np.sqrt(_dot(change, change))
            remembered[start] = remembered[start] + 1 if concave else 0
            best[start] = values[slot]
            _combine(frame, 1.0, trial, 0.0, trial)
            _combine(own[_GRADIENT], 1.0, gradient, 0.0, gradient)
            _newton_step(own, remembered[start])
            _make_tangent(step, frame, spins)
            blind = 2 * moved if moved > 0 else _FIRST_STEP
            length = min(np.sqrt(_dot(step, step)) if concave else blind, _LONGEST_STEP)
        norm = np.sqrt(_dot(step, step))
        if length > tolerance and norm > 0:
            _combine(step, length / norm, step, 0.0, step)
            _combine(trials[left].ravel(), 1.0, frame, 1.0, step)
            _orthonormalise(trials[left, 0], trials[left, 1])
            active[left] = start
            left += 1
    for start in range(len(state)):
        for k in range(state.shape[2]):
            reached[start, k] = state[start, _FRAME, k]
    return left
