"""How well a view tells groups apart, in terms that need no index."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.subsample import subsample
from phystour.prepare.preparation import Preparation
from phystour.projection.search.stored import Search

_ROWS, _MIN_TEST_ROWS = 2_000, 20


def told_apart(
    dataset: Dataset,
    preparation: Preparation,
    groups: Groups,
    search: Search,
    rng: np.random.Generator,
) -> list[float] | None:
    """The share of held-out rows whose nearest neighbours give their group (Cover and Hart, 1967),
    and that of guessing. Every group counts alike, and the plane is the one that was tested."""
    if len(search.test_rows) < _MIN_TEST_ROWS:
        return None
    values, basis = dataset.values.to_numpy(), preparation.in_columns(search.space)

    def few(rows: Ints, weights: Floats) -> tuple[Floats, Ints, Floats]:
        part = subsample(
            rows[:, None].astype(np.float64), weights, _ROWS, rng, groups=groups.codes[rows]
        )
        rows, weights = rows[part.rows], part.weights + 1e-300
        points = preparation.project(values[rows], basis @ search.found[0].tested)
        codes = groups.codes[rows]
        return points, codes, weights / np.bincount(codes, weights)[codes]

    others = np.setdiff1d(np.flatnonzero(dataset.weights), search.test_rows)
    known, codes, votes = few(others, dataset.weights[others])
    points, truths, weights = few(search.test_rows, np.ones(len(search.test_rows)))
    whitening = moments.whitening(known, votes)
    known, points = known @ whitening, points @ whitening
    count = int(np.sqrt(len(known) / len(groups.names))) + 1
    distances = np.sum(known**2, axis=1) - 2 * points @ known.T
    neighbours = np.argpartition(distances, count - 1, axis=1)[:, :count]
    tally = np.zeros((len(points), len(groups.names)))
    np.add.at(tally, (np.arange(len(points))[:, None], codes[neighbours]), votes[neighbours])
    right = np.average(tally.argmax(axis=1) == truths, weights=weights)
    return [float(right), 1 / len(np.unique(truths))]
