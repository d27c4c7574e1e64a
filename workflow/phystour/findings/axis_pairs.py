"""The best that a corner plot can do: the pair of plain axes that an index scores highest."""

from itertools import combinations

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.indexes.index import Index
from phystour.pursuit.sample import Sample

_MOST_AXES, _MOST_AXES_OF_A_ROUGH_INDEX = 40, 16
_SCREENING_ROWS, _FINALISTS = 2_000, 3
# A view is only a pair when the pair holds this share of it and loses this little of the index.
_SHARE_IN_PAIR, _INDEX_LOST = 0.95, 0.1


def best_pair(
    index: Index, sample: Sample, axes: Ints, view: Floats, whiten: bool, rng: np.random.Generator
) -> tuple[Ints, float]:
    """Among `axes`, or as many as is affordable of those that follow the view most closely."""
    most = _MOST_AXES if index.slopes or index.solve else _MOST_AXES_OF_A_ROUGH_INDEX
    closeness = np.square(sample.covariance @ view).sum(axis=1)[axes]
    axes = np.sort(axes[np.argsort(-closeness / np.diag(sample.covariance)[axes])[:most]])
    pairs = np.array(list(combinations(axes, 2)))
    few = sample.at_most(min(_SCREENING_ROWS, index.search_rows), rng)
    screened = [pair_merit(index, few, pair, whiten) for pair in pairs]
    finalists = pairs[np.argsort(screened, kind="stable")[-_FINALISTS:]]
    merits = [pair_merit(index, sample, pair, whiten) for pair in finalists]
    return finalists[np.argmax(merits)], index.sign * max(merits)


def pair_merit(index: Index, sample: Sample, pair: Ints, whiten: bool) -> float:
    """The pair is scaled as the search's views are, or the two could not be compared."""
    xy = sample.table[:, pair]
    if whiten and not index.whitens:
        matrix = moments.whitening(xy, sample.weights)
        xy = xy @ matrix if matrix.shape[1] == 2 else moments.standardise(xy, sample.weights)
    return index.sign * index.score(xy, sample.weights, sample.groups)


def equivalent_pair(index: Index, sample: Sample, view: Floats, whiten: bool) -> Ints | None:
    """The two axes that show all that the view shows, if there are such."""
    loadings = np.linalg.norm(view, axis=1) * np.sqrt(np.diag(sample.covariance))
    pair = np.sort(np.argsort(-loadings, kind="stable")[:2])
    if np.count_nonzero(loadings) == 2:
        return pair
    if shared_variance(sample.covariance, view, np.eye(len(view))[:, pair]) < _SHARE_IN_PAIR:
        return None
    merit = index.sign * index.score(sample.table @ view, sample.weights, sample.groups)
    scale = index.yardstick(merit)
    return pair if pair_merit(index, sample, pair, whiten) >= merit - _INDEX_LOST * scale else None


def shared_variance(covariance: Floats, first: Floats, second: Floats) -> float:
    """The smaller squared canonical correlation of two views: 1 when they are the same plane."""
    across = first.T @ covariance @ second
    within = [np.linalg.pinv(one.T @ covariance @ one) for one in (first, second)]
    return float(np.linalg.eigvals(within[0] @ across @ within[1] @ across.T).real.min())
