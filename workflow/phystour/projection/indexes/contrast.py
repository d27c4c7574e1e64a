"""How much of a view is thin: the power in a difference of Gaussians (Marr and Hildreth, 1980).

A smooth background cancels in the difference of a narrow and a wide density estimate, whatever its
shape. What is left are streams, edges and stripes about as wide as the narrow kernel. The default
search judges by this what is too faint or too fine for `entropy`.
"""

from functools import partial

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.binned import contrasts
from phystour.projection.indexes.index import Gradients, Index
from phystour.projection.indexes.whiten import whitened_core

MAX_ROWS = 50_000


def contrast_index(bandwidth: float) -> Index:
    """The bandwidth is in standard deviations."""
    return Index(
        "contrast",
        partial(_contrast, bandwidth=bandwidth),
        rotation_invariant=True,
        whitens=True,
        trims=True,
        bounded=False,
        gradients=(partial(contrast_gradients, bandwidth=bandwidth),),
        search_rows=MAX_ROWS,
        polish_rows=2 * MAX_ROWS,
    )


def judging(index: Index, bandwidth: float | None) -> Index:
    """The index that polishes and tests a view: the one asked for, unless the view is thin."""
    return index if bandwidth is None else contrast_index(bandwidth)


def contrast_gradients(weights: Floats, groups: Ints | None, bandwidth: float) -> Gradients:
    normalised = moments.normalised_weights(weights)
    return lambda views: contrasts(views, normalised, bandwidth)


def _contrast(xy: Floats, weights: Floats, groups: Ints | None, bandwidth: float) -> float:
    view, normalised = whitened_core(xy, weights)
    return float(contrasts(view[None], normalised, bandwidth)[0]) if view.any() else 0.0
