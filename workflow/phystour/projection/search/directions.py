"""Single directions that are far from Gaussian, from many random starts.

With few rows for its columns, ICA is caught by the spikes that single rows make. Starts that seek
flat, skewed and peaked directions separately are not, and a direction costs far less than a plane.
The contrasts are those of Hyvärinen (1998); the ascent has momentum (Polyak, 1964).
"""

from typing import Literal

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.search.coordinates import Space

Kind = Literal["flat", "skewed", "peaked"]

_STEPS, _RATE, _MOMENTUM = 60, 0.3, 0.85
_SAME_DIRECTION = 0.8
_VALUES_PER_BATCH = 100_000
# The contrasts' standard deviations, for a Gaussian.
_EVEN_SPREAD, _ODD_SPREAD = 0.122, 0.26


def least_gaussian_directions(
    space: Space, kind: Kind, starts: int, most: int, rng: np.random.Generator
) -> Floats:
    """Distinct unit vectors of a whitened space, the least Gaussian first."""
    frames = rng.standard_normal((starts, space.dimensions)).astype(space.single_coordinates.dtype)
    weights = moments.normalised_weights(space.sample.weights).astype(np.float32)
    weighted = (space.single_coordinates * weights).T
    batches = np.array_split(frames, min(starts, -(-starts * space.rows // _VALUES_PER_BATCH)))
    directions = np.vstack([_ascend(space, weighted, kind, batch) for batch in batches])
    values = directions @ space.single_coordinates
    bumps = np.exp(-0.5 * values**2)
    merits = {"flat": -bumps, "skewed": values * bumps, "peaked": bumps}[kind] @ weights
    kept: list[Floats] = []
    for direction in directions[np.argsort(-merits, kind="stable")]:
        if len(kept) < most and all(abs(direction @ one) < _SAME_DIRECTION for one in kept):
            kept.append(direction)
    return np.array(kept, np.float64)


def _ascend(space: Space, weighted: Floats, kind: Kind, directions: Floats) -> Floats:
    velocity = np.zeros_like(directions)
    for _ in range(_STEPS):
        directions = directions + velocity
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        gradients = _slopes(directions @ space.single_coordinates, kind) @ weighted
        gradients -= directions * np.sum(gradients * directions, axis=1, keepdims=True)
        velocity = _MOMENTUM * velocity + _RATE * gradients
    return directions


def _slopes(values: Floats, kind: Kind) -> Floats:
    """Of the contrast at each value. Constant and linear terms add nothing in a whitened space."""
    squares = values * values
    bumps = np.exp(-0.5 * squares)
    if kind == "skewed":
        return bumps * (1 - squares) * (1 / _ODD_SPREAD)
    return bumps * values * ((1 if kind == "flat" else -1) / _EVEN_SPREAD)
