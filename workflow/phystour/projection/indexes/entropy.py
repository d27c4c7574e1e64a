"""Negentropy of the whitened view (Jones and Sibson, 1987), from a binned density estimate."""

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.binned import negentropies
from phystour.projection.indexes.index import Gradients
from phystour.projection.indexes.whiten import whitened_core

# In standard deviations. It is fixed, so that values compare between tables of any size, and wide
# enough that a few hundred rows fill the kernel.
BANDWIDTH = 0.2


def entropy(xy: Floats, weights: Floats, groups: Ints | None = None) -> float:
    """0 for a Gaussian, apart from sampling noise; about 1 for a thin ring."""
    view, normalised = whitened_core(xy, weights)
    if not view.any():
        return 0.0
    return float(negentropies(view[None], normalised, BANDWIDTH)[0])


def entropy_gradients(
    weights: Floats, groups: Ints | None = None, bandwidth: float = BANDWIDTH
) -> Gradients:
    normalised = moments.normalised_weights(weights)
    return lambda views: negentropies(views, normalised, bandwidth)
