"""Each experiment's and point's share of the Fisher information, direction by direction.

With residuals in units of their errors, the information is SᵀS for the slopes S, and it is a sum
over points. An experiment's own combinations diagonalise its part and the whole together, as in
Pumplin's data set diagonalisation (arXiv:0904.2425).
"""

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.wording import counted, listed
from phystour.outliers.naming import make_namer
from phystour.residuals.directions import find_directions, slopes_along
from phystour.residuals.experiments import experiment_labels
from phystour.residuals.result import Direction, Experiment, Point, Ranking, Residuals

_POINTS_PER_DIRECTION = 10
# A share must beat this many shuffles of the labels, which chance does once in 200 times.
_RANDOM_SETS = 199
_TIE = 1e-9
# Below this part of the largest singular value, a combination holds only the file's rounding.
_MIN_SINGULAR_VALUE = 1e-4


def rank_residuals(dataset: Dataset, seed: int) -> Residuals:
    if dataset.kind != "residuals":
        return Residuals([])
    directions = find_directions(dataset.values)
    slopes = slopes_along(directions, dataset.values) * np.sqrt(dataset.weights)[:, None]
    lengths = np.maximum(np.linalg.norm(slopes, axis=0), np.finfo(float).tiny)
    unit = slopes / lengths
    left, singular, right = np.linalg.svd(unit, full_matrices=False)
    kept = singular > _MIN_SINGULAR_VALUE * singular[0]
    whitened, to_directions = left[:, kept], right[kept] / singular[kept, None] / lengths
    shares, rng = unit**2, np.random.default_rng(seed)
    rankings = [
        _rank(groups, shares, whitened, to_directions, rng) for groups in experiment_labels(dataset)
    ]
    namer, rows = make_namer(dataset, []), dataset.values.index
    points = [
        [
            Point(int(rows[at]), namer.name(at), float(along[at]))
            for at in np.argsort(-along, kind="stable")[:_POINTS_PER_DIRECTION]
        ]
        for along in shares.T
    ]
    return Residuals(_notes(directions, rankings), directions, rankings, points)


def _rank(
    groups: Groups,
    shares: Floats,
    whitened: Floats,
    to_directions: Floats,
    rng: np.random.Generator,
) -> Ranking:
    experiments = []
    for code in np.unique(groups.codes):
        members = groups.codes == code
        own = whitened[members]
        values, vectors = np.linalg.eigh(own.T @ own)
        values, best = values[::-1].clip(0, 1), vectors.T[::-1][:2] @ to_directions
        best /= np.linalg.norm(best, axis=1, keepdims=True)
        best *= np.sign(np.take_along_axis(best, np.abs(best).argmax(axis=1)[:, None], axis=1))
        dominated = _count_dominated(values, len(own), whitened, rng)
        along = shares[members].sum(axis=0)
        experiments.append(
            Experiment(groups.names[code], len(own), along, best, values[:2], dominated)
        )
    experiments.sort(key=lambda one: -one.shares.mean())
    bar = _excess_by_chance(shares, np.array([one.points for one in experiments]), rng)
    leading = []
    for at in range(shares.shape[1]):
        first = experiments[int(np.argmax([one.shares[at] for one in experiments]))]
        leading.append(first.name if first.shares[at] - first.points / len(shares) > bar else None)
    return Ranking(groups.title, experiments, leading)


def _excess_by_chance(shares: Floats, sizes: Ints, rng: np.random.Generator) -> float:
    """The most by which any share exceeds that of the points, when the labels are shuffled."""
    starts, expected = sizes.cumsum() - sizes, sizes[:, None] / len(shares)
    shuffled = (np.add.reduceat(rng.permutation(shares), starts) for _ in range(_RANDOM_SETS))
    return max(float((one - expected).max()) for one in shuffled) + _TIE


def _count_dominated(
    shares: Floats, points: int, whitened: Floats, rng: np.random.Generator
) -> int:
    """The shares above a half, and above the best that as many points reach if drawn at random."""
    bar = 0.5
    for _ in range(_RANDOM_SETS):
        if shares[0] <= bar:
            break
        some = whitened[rng.choice(len(whitened), points, replace=False)]
        gram = some.T @ some if points > some.shape[1] else some @ some.T
        bar = max(bar, np.linalg.eigvalsh(gram)[-1] + _TIE)
    return int(np.count_nonzero(shares > bar))


def _notes(directions: list[Direction], rankings: list[Ranking]) -> list[str]:
    alone = [one.name for one in directions if len(one.columns) == 1]
    if pairs := len(directions) - len(alone):
        notes = [
            f"{2 * pairs} columns are the two ends of {counted(pairs, 'eigenvector')}. "
            "A point's shift along one is half the difference of its ends."
        ]
        if alone:
            notes.append(f"Without an opposite column, and so taken alone: {listed(alone)}.")
    else:
        notes = ["No two columns are opposite, so each is a direction by itself."]
    if bent := [one.name for one in directions if not one.is_linear]:
        notes.append(
            f"The two ends of {listed(bent)} move the residuals more alike than oppositely. They "
            "are paired by their place among the columns, and only their linear part is ranked."
        )
    if not rankings:
        notes.append("No label names the experiments. To rank them, name that column as 'group'.")
    return notes
