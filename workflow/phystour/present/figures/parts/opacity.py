"""How weights show, in figures, animations and the player alike."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Groups

# The extreme rows of a subsample weigh little beside the rest, and must still be seen.
_FAINTEST, _INVISIBLE_BELOW = 0.08, 1e-4


def opacity(weights: Floats, groups: Groups | None, typical: float) -> Floats:
    """A row of weight 3 is as dark as three typical rows on top of each other.

    What is typical is judged within each of the user's groups, so a light group shows too.
    """
    share = moments.normalised_weights(weights)
    codes = groups.codes if groups and not groups.derived else np.zeros(len(weights), np.int64)
    usual = moments.totals(codes, share**2) / moments.totals(codes, share).clip(min=1e-300)
    relative = share / usual[codes].clip(min=1e-300)
    return np.maximum(1 - (1 - typical) ** relative, _FAINTEST * (relative > _INVISIBLE_BELOW))
