"""Negentropy of the whitened view (Jones and Sibson, 1987), from a binned density estimate."""

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.indexes.binned import negentropies
from phystour.indexes.index import Slopes
from phystour.indexes.whiten import whitened

# In standard deviations. It is fixed, so that values compare between tables of any size, and wide
# enough that a few hundred rows fill the kernel.
BANDWIDTH = 0.2
# Rows fade out between these radii. Otherwise one far row would shrink the rest to a dot, and a
# dot has the lowest entropy of all.
_FADE_FROM, _FADE_TO = 5.0, 7.0
_MOST_FADING_PASSES = 12
_SETTLED = 1e-3


def entropy(xy: Floats, weights: Floats, groups: Ints | None = None) -> float:
    """0 for a Gaussian, apart from sampling noise; about 1 for a thin ring."""
    axes, all_shares = np.ascontiguousarray(xy.T), moments.shares(weights)
    shares, kept = all_shares, np.ones(len(weights))
    for _ in range(_MOST_FADING_PASSES):
        view = whitened(axes, shares)
        radii = np.sqrt(np.einsum("ij,ij->j", view, view))
        inside = ((_FADE_TO - radii) / (_FADE_TO - _FADE_FROM)).clip(0, 1)
        fading = np.minimum(kept, inside * inside * (3 - 2 * inside))
        if (kept - fading).max() < _SETTLED:
            break
        kept, shares = fading, moments.shares(all_shares * fading)
    else:
        view = whitened(axes, shares)
    if not view.any():
        return 0.0
    return float(negentropies(view[None], shares, BANDWIDTH)[0])


def entropy_slopes(
    weights: Floats, groups: Ints | None = None, bandwidth: float = BANDWIDTH
) -> Slopes:
    shares = moments.shares(weights)
    return lambda views: negentropies(views, shares, bandwidth)
