"""Which directions of a view the groups differ along. Two groups often need only one, and the
view's other axis is then arbitrary."""

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.sampling import kish_size


def separating_axes(xy: Floats, weights: Floats, groups: Ints) -> Floats:
    """Directions of the view as columns, each as long as the groups' means and spreads differ
    along it: the kernels of sliced inverse regression and of its second-moment form (Li, 1991)."""
    whitening, shares = moments.whitening(xy, weights), moments.shares(weights)
    white = (xy - moments.mean(xy, shares)) @ whitening
    members = [groups == code for code in np.unique(groups)]
    totals = np.array([shares[rows].sum() for rows in members])
    means = np.array([moments.mean(white[rows], shares[rows]) for rows in members])
    spreads = np.array([moments.covariance(white[rows], shares[rows]) for rows in members])
    spreads -= np.tensordot(totals, spreads, axes=1)
    kernel = (means.T * totals) @ means + np.tensordot(totals, spreads @ spreads, axes=1) / 2
    sizes, directions = np.linalg.eigh(kernel)
    # Where the groups differ only in finer ways, chance must not favour a direction.
    by_chance = 2 * len(members) / kish_size(weights)
    return whitening @ directions * np.sqrt(sizes.clip(min=0) + by_chance)
