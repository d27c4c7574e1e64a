"""How far apart the groups' means lie: lda (Lee, Cook, Klinke and Lumley, 2005) and pda, its
penalised form for many columns and few rows (Lee and Cook, 2010).

Both are 1 − |T − B| / |T|, where B is the covariance of the groups' means and T the total. pda
shrinks both, and adds the identity to T.
"""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints

PDA_PENALTY = 0.2
_TIE_BREAK = 1e-9


def discriminant(xy: Floats, weights: Floats, groups: Ints | None, penalty: float) -> float:
    between, _ = _whitened_between(xy, weights, groups, penalty)
    return float(np.clip(1 - np.linalg.det(np.eye(len(between)) - between), 0, 1))


def best_plane(table: Floats, weights: Floats, groups: Ints | None, penalty: float) -> Floats:
    """The two leading discriminant directions, which span the optimum."""
    assert groups is not None
    between, whitening = _whitened_between(table, weights, groups, penalty)
    # Two groups fix one direction only. The other is where the largest group's spread stands out.
    members = groups == np.argmax(np.bincount(groups, weights))
    spread = moments.covariance(table[members], weights[members])
    excess = whitening.T @ (spread - moments.covariance(table, weights)) @ whitening
    directions = np.linalg.eigh(between + _TIE_BREAK * excess @ excess)[1]
    return whitening @ directions[:, :-3:-1]


def _whitened_between(
    table: Floats, weights: Floats, groups: Ints | None, penalty: float
) -> tuple[Floats, Floats]:
    """B in coordinates where T is the identity, and the map into those."""
    assert groups is not None
    if penalty == 0:
        whitening = moments.whitening(table, weights)
    else:
        total = (1 - penalty) * moments.covariance(table, weights)
        variances, directions = np.linalg.eigh(total)
        whitening = directions / np.sqrt(variances.clip(min=0) + penalty)
    normalised = moments.normalised_weights(weights)
    sizes = np.bincount(groups, normalised)
    centred = table - moments.mean(table, weights)
    sums = moments.column_totals(groups, centred, normalised)
    scaled = sums[sizes > 0] @ whitening / np.sqrt(sizes[sizes > 0, None])
    return (1 - penalty) * scaled.T @ scaled, whitening
