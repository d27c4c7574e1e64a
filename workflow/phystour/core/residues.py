"""Values such as 1e-15 that arithmetic left in place of a zero."""

import numpy as np

from phystour.core.arrays import Floats

_RESIDUE_RATIO = 1e-12
_EMPTY_DECADES = 6
# With fewer rows than this above a gap, they are the oddities and not the rows below it.
_MIN_SHARE_ABOVE_RESIDUES = 0.05


def largest_residue(x: Floats) -> float:
    """The size up to which values are rounding noise about zero; 0 if there is none."""
    positive = x[(x > 0) & (x < np.inf)]
    if len(positive) == 0 or positive.min() >= _RESIDUE_RATIO * positive.max():
        return 0.0
    positive.sort()
    powers = np.log10(positive)
    for gap in np.flatnonzero(np.diff(powers) >= _EMPTY_DECADES)[::-1]:
        rest = positive[gap + 1 :]
        # A thin tail, as of p-values, has wide gaps too, but the values above them are as sparse.
        lowest = powers[gap + 1 :][: min(10, 1 + len(rest) // 2)]
        if lowest[0] - powers[gap] < 2 * np.ptp(lowest):
            continue
        is_bulk = len(rest) >= _MIN_SHARE_ABOVE_RESIDUES * len(positive) and rest[0] < rest[-1]
        if is_bulk and positive[gap] < _RESIDUE_RATIO * np.median(rest):
            return float(positive[gap])
    return 0.0
