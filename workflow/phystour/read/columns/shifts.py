"""The columns of a table of residuals, which hold shifts at the two ends of each eigenvector."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.opposites import cosines_between, opposite_pairs
from phystour.read.columns.guesses import COORDINATE, Guess
from phystour.read.table import Columns, numbers

_MIN_PAIRS, _MAX_COLUMNS, _MAX_ROWS = 3, 2000, 5000
_MIN_ROWS = 20
# Some pairs must be mirror images in size too. A posterior's anticorrelated parameters are not.
_MAX_EVEN_PART = 0.2
_MAX_RATIO_OF_LENGTHS = 10
_KINEMATICS = Guess("label", "describes the points, as it is unlike their shifts", firm=False)


def holds_shifts(columns: Columns, guesses: dict[str, Guess]) -> bool:
    """Whether most columns come in opposite pairs of both signs, which few other tables have."""
    names, values, ends = _with_ends(columns, guesses)
    signed = [at for at in ends if _has_both_signs(values[:, at])]
    if len(signed) < 2 * _MIN_PAIRS or 2 * len(signed) <= len(names):
        return False
    up, down = values[:, ends[::2]], values[:, ends[1::2]]
    even, odd = (np.linalg.norm(part, axis=0) for part in (up + down, up - down))
    return bool(np.count_nonzero(even < _MAX_EVEN_PART * odd) >= _MIN_PAIRS)


def kinematics(columns: Columns, guesses: dict[str, Guess]) -> dict[str, Guess]:
    """Beside such pairs, the single columns that keep one sign or are far larger than any shift."""
    if not holds_shifts(columns, guesses):
        return {}
    names, values, ends = _with_ends(columns, guesses)
    lengths = np.linalg.norm(values, axis=0)
    longest = _MAX_RATIO_OF_LENGTHS * lengths[ends].max()
    return {
        name: _KINEMATICS
        for at, name in enumerate(names)
        if at not in ends and (lengths[at] > longest or not _has_both_signs(values[:, at]))
    }


def _with_ends(columns: Columns, guesses: dict[str, Guess]) -> tuple[list[str], Floats, list[int]]:
    names = [name for name, guess in guesses.items() if guess is COORDINATE]
    if not 2 * _MIN_PAIRS <= len(names) <= _MAX_COLUMNS or len(columns[names[0]]) < _MIN_ROWS:
        return names, np.empty((0, 0)), []
    step = len(columns[names[0]]) // _MAX_ROWS + 1
    values = np.column_stack([numbers(columns[name].iloc[::step]) for name in names])
    values[~np.isfinite(values)] = 0
    pairs = opposite_pairs(cosines_between(values), names)
    return names, values, [end for pair in pairs for end in pair]


def _has_both_signs(values: Floats) -> bool:
    return bool(values.min() < 0 < values.max())
