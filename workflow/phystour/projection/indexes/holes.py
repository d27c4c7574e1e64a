"""Holes and central mass (Cook, Buja and Cabrera, 1993), scaled as in tourr.

Both take the view as given, and expect it to be centred and of unit variance.
"""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.index import Gradients, as_batch

_RANGE = 1 - np.exp(-1)


def holes(xy: Floats, weights: Floats, groups: Ints | None = None) -> float:
    """0.79 for a Gaussian, 1 for a thin ring."""
    return float(holes_gradients(weights)(as_batch(xy))[0])


def cmass(xy: Floats, weights: Floats, groups: Ints | None = None) -> float:
    return 1 - holes(xy, weights)


def holes_gradients(weights: Floats, groups: Ints | None = None) -> Gradients:
    normalised = moments.normalised_weights(weights) / _RANGE

    def gradients(views: Floats) -> Floats:
        mass = np.exp(-0.5 * np.einsum("kij,kij->kj", views, views)) * normalised
        views *= mass[:, None]
        return 1 / _RANGE - mass.sum(axis=1)

    return gradients


def cmass_gradients(weights: Floats, groups: Ints | None = None) -> Gradients:
    opposite = holes_gradients(weights)

    def gradients(views: Floats) -> Floats:
        values = 1 - opposite(views)
        views *= -1
        return values

    return gradients
