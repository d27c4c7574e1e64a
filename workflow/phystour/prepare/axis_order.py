"""An order of the columns in which neighbours depend on each other (Hurley, 2004)."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.subsample import subsample

_MAX_ROWS = 3000
_MAX_GROUPS = 12
_NEAR_COPY = 0.95


def axis_order(values: Floats, weights: Floats) -> list[int]:
    """Column numbers along a path whose steps have a high total `dependence`."""
    if values.shape[1] <= 2:
        return list(range(values.shape[1]))
    strength = dependence(values, weights)
    path = _uncrossed(_greedy_path(strength), strength).tolist()
    return path if path[0] < path[-1] else path[::-1]


def telling_columns(values: Floats, weights: Floats, count: int, groups: Ints | None) -> list[int]:
    """Ascending, the `count` columns that depend most on two others or on the groups.

    A near-copy of another column says nothing new, so it comes last and is not counted as one.
    """
    total = values.shape[1]
    if groups is not None:
        largest = np.argsort(-np.bincount(groups), kind="stable")[:_MAX_GROUPS]
        values = np.column_stack([values, groups[:, None] == largest])
    strength = dependence(values, weights)
    among, with_groups = strength[:total, :total], strength[:total, total:]
    copies = np.tril(among > _NEAR_COPY).any(axis=1)
    merit = np.sort(among[:, ~copies], axis=1)[:, -2:].sum(axis=1)
    merit += 3 * with_groups.max(axis=1, initial=0)
    return sorted(np.lexsort((-merit, copies))[:count].tolist())


def dependence(values: Floats, weights: Floats) -> Floats:
    """Columns × columns, from 0 to 1, and 0 on the diagonal.

    The largest correlation among the columns' ranks and their distances from the median rank, so
    that arches and rings count as well as trends.
    """
    drawn = subsample(values, weights, _MAX_ROWS, np.random.default_rng(0))
    normalised = moments.normalised_weights(drawn.weights)
    ranks = np.column_stack(
        [moments.mid_ranks(column, normalised) for column in values[drawn.rows].T]
    )
    # Rounding keeps the two ranks of an evenly split flag equally far from the middle.
    ranks = np.round((ranks - 0.5) * 2**30) / 2**30 + 0.5
    scores = moments.standardise(np.hstack([ranks, np.abs(ranks - 0.5)]), normalised)
    count = values.shape[1]
    correlations = np.abs(moments.covariance(scores, normalised)).reshape(2, count, 2, count)
    return correlations.max(axis=(0, 2)) * (1 - np.eye(count))


def _greedy_path(strength: Floats) -> Ints:
    """Starts from the strongest pair, and adds the best column at either end."""
    path = [int(np.argmax(strength.max(axis=1)))]
    unused = np.arange(len(strength)) != path[0]
    while unused.any():
        offers = np.where(unused, strength[[path[0], path[-1]]], -1)
        end, column = divmod(int(np.argmax(offers)), len(strength))
        path.insert(len(path) if end else 0, column)
        unused[column] = False
    return np.array(path)


def _uncrossed(path: Ints, strength: Floats) -> Ints:
    """Reverses stretches while that helps (2-opt: Croes, 1958)."""
    # A spare column, equally far from all others, closes the path into a loop.
    padded, loop = np.pad(strength, (0, 1)), np.insert(path, 0, len(path))
    improved = True
    while improved:
        improved = False
        for first in range(1, len(path)):
            before, lasts, afters = loop[first - 1], loop[first:], np.roll(loop, -1)[first:]
            gains = padded[before, lasts] + padded[loop[first], afters]
            gains -= padded[before, loop[first]] + padded[lasts, afters]
            if gains.max() > 1e-9:
                stop = first + int(np.argmax(gains)) + 1
                loop[first:stop], improved = loop[first:stop][::-1].copy(), True
    return loop[1:]
