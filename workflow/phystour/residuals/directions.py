"""The two ends of each Hessian eigenvector, recognised as one direction."""

import re

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.opposites import cosines_between, opposite_pairs
from phystour.residuals.result import Direction


def find_directions(values: pd.DataFrame) -> list[Direction]:
    names, cosines = list(values.columns), cosines_between(values.to_numpy())
    pairs = opposite_pairs(cosines, names)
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


def _name(ends: tuple[str, str], names: list[str]) -> str:
    """`e1` for `e1_up` and `e1_down`, but `X11/X12`."""
    stem = re.sub(r"\D*$", "", ends[0])
    sharing = [name for name in names if re.sub(r"\D*$", "", name) == stem]
    return stem if stem and sharing == list(ends) else "/".join(ends)
