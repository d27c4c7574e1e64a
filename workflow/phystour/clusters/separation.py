"""Along which axes clusters differ."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints

# Shares of the best axis's separation.
_NEW, _COMPARABLE = 0.2, 0.5


def telling_axes(values: Floats, weights: Floats, codes: Ints) -> tuple[list[int], int]:
    """All axes, most telling first, and how many of them matter.

    Axes that tell apart clusters which the earlier ones do not come before those that only
    repeat a difference.
    """
    normalised = moments.normalised_weights(weights)
    members = (codes == np.unique(codes[weights > 0])[:, None]) * normalised
    centres = members @ moments.standardise(values, weights) / np.sqrt(members.sum(axis=1))[:, None]
    between = np.square(centres).sum(axis=0)
    order: list[int] = []
    while (left := np.square(centres).sum(axis=0)).max() > _NEW * between.max() + 1e-12:
        order.append(int(np.argmax(left)))
        told = centres[:, order[-1]]
        centres = centres - np.outer(told, told @ centres) / left.max()
    others = [axis for axis in np.argsort(-between, kind="stable").tolist() if axis not in order]
    comparable = int((between[others] >= _COMPARABLE * between.max()).sum())
    return order + others, len(order) + comparable
