"""The two ends of each Hessian eigenvector, recognised as one direction."""

import re

import numpy as np
import pandas as pd

from phystour.core.arrays import Bools, Floats
from phystour.residuals.result import Direction

# Cosines between columns. A pair that no regular layout supports needs stronger evidence.
_MAX_COSINE_IN_A_LAYOUT, _MAX_COSINE_ALONE = -0.7, -0.95

Pair = tuple[int, int]


def find_directions(values: pd.DataFrame) -> list[Direction]:
    names, shifts = list(values.columns), values.to_numpy()
    unit = shifts / np.maximum(np.linalg.norm(shifts, axis=0), np.finfo(float).tiny)
    cosines = unit.T @ unit
    opposite = cosines.argmin(axis=1).tolist()
    mutual = [(a, b) for a, b in enumerate(opposite) if a < b and opposite[b] == a]
    pairs = _layout(cosines < _MAX_COSINE_IN_A_LAYOUT, opposite, names)
    taken = {end for pair in pairs for end in pair}
    pairs += [one for one in mutual if cosines[one] < _MAX_COSINE_ALONE and taken.isdisjoint(one)]
    taken = {end for pair in pairs for end in pair}
    found = {at: Direction(name, (name,)) for at, name in enumerate(names) if at not in taken}
    for a, b in pairs:
        ends = names[a], names[b]
        found[a] = Direction(_name(ends, names), ends, bool(cosines[a, b] < 0))
    return [found[at] for at in sorted(found)]


def slopes_along(directions: list[Direction], values: pd.DataFrame) -> Floats:
    """Points × directions. Half the difference of two ends cancels the quadratic term."""
    ends = (values[list(one.columns)].to_numpy() for one in directions)
    return np.column_stack([one @ [0.5, -0.5] if one.shape[1] == 2 else one for one in ends])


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


def _name(ends: tuple[str, str], names: list[str]) -> str:
    """`e1` for `e1_up` and `e1_down`, but `X11/X12`."""
    stem = re.sub(r"\D*$", "", ends[0])
    sharing = [name for name in names if re.sub(r"\D*$", "", name) == stem]
    return stem if stem and sharing == list(ends) else "/".join(ends)
