"""Weighted k-means: Lloyd's (1982) steps from k-means++ starts (Arthur and Vassilvitskii, 2007)."""

import numpy as np

from phystour.arrays import Floats, Ints

_MOST_STEPS = 100
_SETTLED = 1e-5


def nearest(scores: Floats, centres: Floats) -> Ints:
    return np.argmin(np.square(centres).sum(axis=1) - 2 * scores @ centres.T, axis=1)


def kmeans(scores: Floats, shares: Floats, k: int, starts: int, rng: np.random.Generator) -> Floats:
    """The centres of the best start: k of them, or as many as there are distinct rows."""
    results = (_settle(scores, shares, _start(scores, shares, k, rng)) for _ in range(starts))
    return min(results, key=lambda result: result[0])[1]


def _start(scores: Floats, shares: Floats, k: int, rng: np.random.Generator) -> Floats:
    centres = [scores[rng.choice(len(scores), p=shares)]]
    squares = np.square(scores - centres[0]).sum(axis=1)
    while len(centres) < k and (appeal := shares * squares).any():
        # The best of a few draws seldom puts two centres in one cluster.
        drawn = scores[rng.choice(len(scores), size=3, p=appeal / appeal.sum())]
        after = np.minimum(squares, np.square(scores - drawn[:, None]).sum(axis=2))
        best = np.argmin(after @ shares)
        centres.append(drawn[best])
        squares = after[best]
    return np.array(centres)


def _settle(scores: Floats, shares: Floats, centres: Floats) -> tuple[float, Floats]:
    """The weighted mean square distance to the nearest centre, and the centres."""
    total, inertia = shares @ np.square(scores).sum(axis=1), np.inf
    for _ in range(_MOST_STEPS):
        members = (nearest(scores, centres) == np.arange(len(centres))[:, None]) * shares
        masses = members.sum(axis=1)
        filled = masses > 0
        centres[filled] = members[filled] @ scores / masses[filled, None]
        before, inertia = inertia, total - masses @ np.square(centres).sum(axis=1)
        if before - inertia <= _SETTLED * abs(inertia):
            break
    return float(inertia), centres
