"""Limits that nobody declared, such as a survey's flux limit, as a truncation of the mixture."""

import math
from dataclasses import dataclass, replace

import numpy as np

from phystour.density.domain import Observations
from phystour.density.mixtures.search import Fit
from phystour.density.support import Support

# A mixture that is right expects about one row beyond the last.
_MISSING_ROWS = 3
# A difference in BIC that is very strong evidence (Kass and Raftery, 1995).
_DECISIVE = 10


@dataclass(frozen=True)
class SharpEnds:
    observations: Observations
    """With their support cut at those ends."""
    penalty: float
    """By how much the truncation must lower BIC."""
    note: str


def sharp_ends(fit: Fit, observations: Observations) -> SharpEnds | None:
    """The ends of the column beyond which a fit expects rows, and there are none."""
    column, support = observations.distribution, observations.support
    rows = observations.effective_rows
    # Half a gap beyond the outermost values, which may be rounded.
    ends = column.values[[0, -1]] + (column.values[[0, -1]] - column.values[[1, -2]]) / 2
    below = fit.model.cumulative(fit.parameters[None], ends)[0]
    row_shares = np.full(2, 1 / rows)
    if observations.importance:
        row_shares = row_shares.clip(min=(column.squares / column.shares)[[0, -1]])
    sharp = np.array([below[0], 1 - below[1]]) > _MISSING_ROWS * row_shares
    # Rows piled up on a limit were clipped to it, not lost.
    sharp &= (column.without_spikes(rows) == column.shares)[[0, -1]]
    if not sharp.any():
        return None
    support = Support(*np.where(sharp, ends, [support.lower, support.upper]).tolist())
    bounds = support.exponential() if observations.measure == "ln x" else support
    places = np.array([bounds.lower, bounds.upper])[sharp]
    named = " and ".join(f"{place:.6g}" for place in places)
    return SharpEnds(
        replace(observations, support=support, bounds=bounds),
        (len(places) * math.log(rows) + _DECISIVE) * rows * row_shares[sharp].max(),
        f"The rows stop abruptly at {named}, so every component is truncated there.",
    )
