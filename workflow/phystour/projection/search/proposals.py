"""Frames for starts to set out from."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.search.coordinates import Space
from phystour.projection.tours.geodesic import orthonormal_frames

_MAX_PAIRED = 64
# Pairs × rows.
_MAX_PAIRING_WORK = 2.5e6
# Odd, so that no turn is wasted on an index that repeats every quarter or half circle.
_SPINS = 15
_ICA_STEPS = 100
# Steps × cells of the table. The more rows, the fewer steps it takes to converge.
_ICA_WORK = 1.5e7
_ICA_CONVERGED = 1 - 1e-5
_GAUSSIAN_MEAN_BUMP = np.sqrt(0.5)


def random_frames(count: int, dimensions: int, rng: np.random.Generator) -> Floats:
    return orthonormal_frames(rng.standard_normal((count, 2, dimensions)))


def axis_pairs(space: Space, most: int = _MAX_PAIRED) -> Floats:
    """Pairs of the table's own axes: real structure often involves few columns."""
    return pairs(space, space.inverse.T, most)


def independent_pairs(space: Space, rng: np.random.Generator, *, cubic: bool) -> Floats:
    """Pairs of independent components of a whitened space (FastICA: Hyvärinen, 1999).

    Estimating all components at once keeps them apart, so a plane is found even among many
    non-Gaussian columns, on which single starts would be caught.
    """
    table = space.single_coordinates
    weights = moments.normalised_weights(space.sample.weights).astype(table.dtype)
    unmixing = np.linalg.qr(rng.standard_normal((space.dimensions,) * 2))[0]
    for _ in range(min(_ICA_STEPS, int(_ICA_WORK / table.size))):
        sources = unmixing.astype(table.dtype) @ table
        squares = sources * sources
        if cubic:
            pull, stiffness = sources * squares, 3 * squares
        else:
            bump = np.exp(-0.5 * squares)
            pull, stiffness = sources * bump, (1 - squares) * bump
        update = (pull * weights) @ table.T - (stiffness @ weights)[:, None] * unmixing
        left, _, right = np.linalg.svd(update)
        before, unmixing = unmixing, left @ right
        if np.abs(np.einsum("ij,ij->i", before, unmixing)).min() > _ICA_CONVERGED:
            break
    return pairs(space, unmixing)


def offspring(parents: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Frames with one direction from a good plane, and the other from a second or at random.

    In many dimensions a start often finds half of a structure, and seldom all of it.
    """
    chosen = parents[rng.integers(len(parents), size=(count, 2))]
    frames = np.einsum("cpi,cpid->cpd", rng.standard_normal((count, 2, 2)), chosen)
    fresh = (rng.random(count) < 0.5) | (chosen[:, 0] == chosen[:, 1]).all(axis=(1, 2))
    frames[fresh, 1] = rng.standard_normal((fresh.sum(), parents.shape[2]))
    return orthonormal_frames(frames)


def spun(frame: Floats) -> Floats:
    """One plane, turned through a full circle."""
    angles = 2 * np.pi * np.arange(_SPINS) / _SPINS
    cosines, sines = np.cos(angles), np.sin(angles)
    return np.array([[cosines, sines], [-sines, cosines]]).transpose(2, 0, 1) @ frame


def pairs(space: Space, directions: Floats, most: int = _MAX_PAIRED) -> Floats:
    """Every pair among the least Gaussian of the directions."""
    most = min(most, int(np.sqrt(2 * _MAX_PAIRING_WORK / space.rows)))
    if len(directions) > most:
        weights = space.sample.weights
        columns = moments.standardise((directions @ space.coordinates).T, weights)
        bumps = np.exp(-0.5 * columns**2)
        # The two-term approximation of negentropy of Hyvärinen (1998).
        normalised = moments.normalised_weights(weights)
        odd, even = normalised @ (columns * bumps), normalised @ bumps - _GAUSSIAN_MEAN_BUMP
        directions = directions[np.argsort(-7.41 * odd**2 - 33.67 * even**2)[:most]]
    return orthonormal_frames(directions[np.column_stack(np.triu_indices(len(directions), 1))])
