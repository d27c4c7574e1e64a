"""Pairs of columns that are nearly opposite, as the two ends of a Hessian eigenvector are."""

import re

import numpy as np

from phystour.core.arrays import Bools, Floats

# Cosines between columns. A pair that no regular layout supports needs stronger evidence.
_MAX_COSINE_IN_A_LAYOUT, _MAX_COSINE_ALONE = -0.7, -0.95

Pair = tuple[int, int]


def cosines_between(columns: Floats) -> Floats:
    unit = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    return unit.T @ unit


def opposite_pairs(cosines: Floats, names: list[str]) -> list[Pair]:
    opposite = cosines.argmin(axis=1).tolist()
    mutual = [(a, b) for a, b in enumerate(opposite) if a < b and opposite[b] == a]
    pairs = _layout(cosines < _MAX_COSINE_IN_A_LAYOUT, opposite, names)
    taken = {end for pair in pairs for end in pair}
    pairs += [one for one in mutual if cosines[one] < _MAX_COSINE_ALONE and taken.isdisjoint(one)]
    return pairs


def _layout(is_opposite: Bools, partners: list[int], names: list[str]) -> list[Pair]:
    """Pairs that are placed and named alike, hold most columns, and are mostly opposite.

    Along a fit's least quadratic eigenvectors, the values alone do not show the two ends.
    """
    patterns = [re.sub(r"\d+", "0", name) for name in names]
    suggested = (sorted(pair) for pair in enumerate(partners) if is_opposite[pair])
    best: list[Pair] = []
    most = 1
    for step, *form in sorted({(b - a, patterns[a], patterns[b]) for a, b in suggested}):
        firsts: dict[int, int] = {}
        for a in range(len(names) - step):
            if a not in firsts and [patterns[a], patterns[a + step]] == form:
                firsts[a + step] = a
        pairs = [(a, b) for b, a in firsts.items()]
        count = sum(is_opposite[pair] for pair in pairs)
        if count > max(most, len(pairs) / 2) and 2 * len(pairs) > len(names) / 2:
            best, most = pairs, count
    return best
