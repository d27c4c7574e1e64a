"""The columns whose values span a grid, each combination once."""

import math

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.read.columns.guesses import CODE, COORDINATE, LIKELIHOOD, Guess, is_whole
from phystour.read.table import Columns, numbers

_SCREENED_ROWS = 3000
_MIN_POINTS = 9
_MIN_LEVELS = 3
_MAX_COUNT_SPREAD = 0.25
# Points fail or are cut away, as where one mass must exceed another.
_MIN_FILLED_SHARE = 0.4
# The chance that independent rows would all fall on different points.
_MAX_CHANCE = 1e-3
_MIN_OBJECTS, _MAX_COMPARED = 10, 20


def grid_axes(columns: Columns, guesses: dict[str, Guess]) -> list[str]:
    """Empty unless something was computed on the grid. One axis needs a likelihood beside it, or
    every time series would be a scan."""
    # Beside many observables, or with two values, a parameter passes for a label.
    names = [
        name
        for name, guess in guesses.items()
        if guess is COORDINATE or (guess.role == "label" and not guess.firm and guess is not CODE)
    ]
    has_likelihood = LIKELIHOOD in guesses.values()
    if not names or len(columns[names[0]]) < _MIN_POINTS:
        return []
    axes = _crossed(columns, names)
    if not axes and has_likelihood:
        axes = [name for name in names[:1] if _is_one_axis(numbers(columns[name]))]
    if has_likelihood:
        return axes
    others = [name for name in names if name not in axes]
    return axes if others and not any(_numbers_objects(columns, x, others) for x in axes) else []


def _numbers_objects(columns: Columns, axis: str, others: list[str]) -> bool:
    """As the stars do in a table of stars × epochs. Along a parameter, neighbours are alike."""
    values = numbers(columns[axis])
    if not is_whole(values) or len(np.unique(values)) < _MIN_OBJECTS:
        return False
    table = pd.DataFrame({name: numbers(columns[name]) for name in others[:_MAX_COMPARED]}).rank()
    means = table.groupby(values).mean()
    # von Neumann's ratio, which is 2 for independent values.
    ratios = ((means.diff() ** 2).mean() / means.var())[means.std() > 1e-9 * len(table)]
    return bool(len(ratios) and ratios.median() > 1)


def _crossed(columns: Columns, names: list[str]) -> list[str]:
    rows = len(columns[names[0]])
    # Steps of the golden ratio fall in with no axis's period.
    spread = (np.arange(_SCREENED_ROWS) * (math.sqrt(5) - 1) / 2 % 1 * rows).astype(np.int64)
    screened = np.unique(spread) if rows > _SCREENED_ROWS else np.arange(rows)
    seen = {name: np.unique(numbers(columns[name].take(screened))) for name in names}
    few = [name for name in names if 1 < len(seen[name]) <= len(screened) / 2]
    if math.prod(len(seen[name]) for name in few) < rows / 2:
        return []
    few.sort(key=lambda name: _unlike_an_axis(numbers(columns[name].take(screened))))
    axes, point, points, cells = dict[str, int](), np.zeros(rows, np.int64), 1, 1
    for name in few:
        if _MIN_FILLED_SHARE * cells * len(seen[name]) > rows:
            continue
        codes, levels = pd.factorize(columns[name], use_na_sentinel=False)
        crossed, distinct = pd.factorize(point * len(levels) + codes)
        if len(distinct) > points and len(distinct) >= _MIN_FILLED_SHARE * cells * len(levels):
            axes[name] = len(levels)
            point, points, cells = crossed, len(distinct), cells * len(levels)
        if points == rows:
            by_chance = np.log1p(-np.arange(rows) / cells).sum() > math.log(_MAX_CHANCE)
            is_grid = sum(count >= _MIN_LEVELS for count in axes.values()) >= 2 and not by_chance
            return [name for name in names if name in axes] * is_grid
    return []


def _unlike_an_axis(values: Floats) -> tuple[bool, bool, bool]:
    """Predictions and verdicts can have as few values as a parameter, but seldom evenly spaced
    and equally often."""
    levels, counts = np.unique(values, return_counts=True)
    is_uneven = bool(counts.std() > _MAX_COUNT_SPREAD * counts.mean())
    return len(levels) < _MIN_LEVELS, is_uneven, not _is_evenly_spaced(levels)


def _is_one_axis(values: Floats) -> bool:
    return bool(values[0] != values[1]) and _is_evenly_spaced(values)


def _is_evenly_spaced(levels: Floats) -> bool:
    """Linearly or in the logarithm, as far as printed digits allow."""
    with np.errstate(all="ignore"):
        return any(
            np.ptp(steps) < 0.05 * abs(steps[0])
            for steps in (np.diff(levels), np.diff(np.log(abs(levels))))
        )
