"""Recognises a Markov chain that has no repeated rows: thinned, Hamiltonian, or with weights.

Sorted tables, groups listed in turn and curves also have neighbours that are alike. Only a chain
diffuses: two steps lead further than one, and no step remembers the direction of the last.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phystour.arrays import Floats, Ints
from phystour.read.guesses import is_whole
from phystour.read.table import numbers
from phystour.sampling import autocorrelation_sizes

FEWEST_MIXED_ROWS = 20
"""A chain that is worth fewer rows than this has not come back to where it was."""

_WINDOW, _MOST_COLUMNS = 10_000, 32
_FEWEST_STEPS, _FEWEST_WALKERS = 20, 4
# Groups of m rows add 1 / m to the growth.
_LEAST_GROWTH = 0.04
_MOST_HEADING, _MOST_ALIGNMENT = 0.05, 0.1
_FEWEST_UNMIXED_COLUMNS, _LEAST_UNMIXED_GROWTH = 4, 0.15


def count_wanderers(columns: Sequence[pd.Series], rows: Ints) -> int:
    """How many chains take turns in these rows: 1 for a plain chain, and 0 for no chain."""
    chosen = columns[:: len(columns) // (_MOST_COLUMNS + 1) + 1]
    measured = [one for one in chosen if not is_whole(numbers(one.take(rows[:200])))]
    if not measured or len(rows) < 2 * _FEWEST_STEPS:
        return 0
    ranks = _ranks(measured, rows[:_WINDOW])
    count = ranks.shape[1]
    correlations = np.fft.irfft(np.abs(np.fft.rfft(ranks)) ** 2, count)
    # Cubes let one slow column outweigh the noise of many fast ones.
    walkers = 1 + int(np.argmax((correlations[:, 1 : count // _FEWEST_STEPS + 1] ** 3).sum(axis=0)))
    alike = correlations[:, walkers] > 5 / np.sqrt(count)
    if not alike.any() or not _diffuses(ranks[alike], walkers):
        return 0
    if not (_comes_back(chosen, rows, walkers) or _diffuses_in_every_column(ranks, walkers)):
        return 0
    # One Hamiltonian chain that swings from side to side is most alike two rows apart.
    return walkers if walkers >= _FEWEST_WALKERS else 1


def diffuses(columns: Sequence[pd.Series], rows: Ints) -> bool:
    """Whether these rows, in this order, move as one chain does, mixed or not."""
    enough = len(rows) >= _FEWEST_STEPS
    return enough and _diffuses(_ranks(columns[:_MOST_COLUMNS], rows[:_WINDOW]), 1)


def _ranks(columns: Sequence[pd.Series], rows: Ints) -> Floats:
    """Columns × rows, centred and of unit length."""
    ranks = np.array([np.unique(numbers(c.take(rows)), return_inverse=True)[1] for c in columns])
    return _unit(ranks - ranks.mean(axis=1, keepdims=True), axis=1)


def _unit(vectors: Floats, axis: int) -> Floats:
    lengths = np.linalg.norm(vectors, axis=axis, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _steps(ranks: Floats, lag: int) -> Floats:
    return ranks[:, lag:] - ranks[:, :-lag]


def _diffuses(ranks: Floats, walkers: int) -> bool:
    grows = _growth(ranks, walkers) > _LEAST_GROWTH + 3 / np.sqrt(ranks.shape[1])
    return grows and _alignment(ranks, walkers) < _MOST_ALIGNMENT and not _heads_on(ranks, walkers)


def _growth(ranks: Floats, lag: int) -> float:
    """The share of rows from which two steps lead further than one, less that of the others."""
    one, two = (np.square(_steps(ranks, steps * lag)).sum(axis=0) for steps in (1, 2))
    return float(np.sign(two - one[: len(two)]).mean())


def _alignment(ranks: Floats, lag: int) -> float:
    """How much more nearly parallel close steps are than distant ones, as on a folded grid."""
    directions = _unit(_unit(_steps(ranks, lag), axis=1), axis=0)
    close, distant = (
        np.abs((directions * np.roll(directions, shift, axis=1)).sum(axis=0)).mean()
        for shift in (2 * lag, directions.shape[1] // 2)
    )
    return float(close - distant)


def _heads_on(ranks: Floats, walkers: int) -> bool:
    """Noise hides the heading of a curve from one row to the next, but not over longer strides."""
    lag = walkers
    while ranks.shape[1] >= _FEWEST_STEPS * lag:
        steps = _steps(ranks, lag)
        onward = np.sign((steps[:, lag:] * steps[:, :-lag]).sum(axis=0))
        if onward.mean() > _MOST_HEADING + 2 * np.sqrt(lag / walkers / len(onward)):
            return True
        lag *= 2
    return False


def _comes_back(columns: Sequence[pd.Series], rows: Ints, walkers: int) -> bool:
    """A catalogue in the order of a space-filling curve diffuses too, but never returns."""
    by_step = rows[: len(rows) - len(rows) % walkers].reshape(-1, walkers)
    ranks = _ranks(columns, by_step[:: len(rows) // _WINDOW + 1].ravel())
    count = ranks.shape[1]
    sizes = autocorrelation_sizes(ranks.T, np.ones(count), np.arange(count) % walkers)
    return bool(sizes.min() >= FEWEST_MIXED_ROWS)


def _diffuses_in_every_column(ranks: Floats, walkers: int) -> bool:
    """A chain too short to mix does, and a catalogue does so only in its positions."""
    least = min(_growth(column[None], walkers) for column in ranks)
    return len(ranks) >= _FEWEST_UNMIXED_COLUMNS and least >= _LEAST_UNMIXED_GROWTH
