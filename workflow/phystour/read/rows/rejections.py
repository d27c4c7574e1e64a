"""Whether the rows of a bare table are a sampler's, which stays where it is after a rejection."""

import numpy as np

from phystour.chains.dependence import find_dependence
from phystour.core.copies import find_copies
from phystour.read.columns.guesses import COORDINATE, Guess, is_whole
from phystour.read.table import Columns, numbers

_MAX_ROWS, _MAX_COLUMNS = 20_000, 20
_MIN_REJECTED_SHARE = 0.1


def has_rejected_steps(columns: Columns, guesses: dict[str, Guess]) -> bool:
    """A time series depends on its past too, but does not repeat all its digits."""
    names = [name for name, guess in guesses.items() if guess is COORDINATE][:_MAX_COLUMNS]
    values = [numbers(columns[name].iloc[-_MAX_ROWS:]) for name in names]
    if sum(not is_whole(one) for one in values) < 2:
        return False
    if find_copies(values) is None or (found := find_dependence(values)) is None:
        return False
    stays = np.all([one[found.walkers :] == one[: -found.walkers] for one in values], axis=0)
    return bool(stays.mean() > _MIN_REJECTED_SHARE)
