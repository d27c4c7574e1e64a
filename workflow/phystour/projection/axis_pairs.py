"""The best that a corner plot can do: the pair of plain axes that an index scores highest."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.projection.drivers import negligible_change
from phystour.projection.indexes.index import Index
from phystour.projection.search.coordinates import Space
from phystour.projection.search.population import GradientAscent
from phystour.projection.search.sample import Sample
from phystour.projection.tours.geodesic import orthonormal_frames

_MAX_AXES, _MAX_AXES_WITHOUT_GRADIENTS = 40, 16
_SCREENING_ROWS, _FINALISTS = 2_000, 6
SAME_PLANE = 0.95
"""The share of variance from which an axis lies in a view, or two views are one."""


def rival_pair(
    index: Index,
    sample: Sample,
    view: Floats,
    own: Bools,
    searched: Bools,
    *,
    is_first: bool,
    whiten: bool,
    rng: np.random.Generator,
) -> tuple[Ints, float, bool, bool]:
    """The pair to show beside a view, its index, whether it is the best of all the searched axes,
    and whether it matches the view.

    Only the view's `own` axes, and those that lie in it, can match it. A pair of others that
    scores as high shows something else.
    """
    merit = sample.merit_of_view(index, sample.table @ view)
    margin = negligible_change(index, merit)
    inside = _shares_in(sample.covariance, view)
    needs_only_two = own.sum() == 2
    own = own | (inside >= SAME_PLANE)
    best_pairs = partial(_best_pairs, index, sample, inside, whiten, rng)
    merits = best_pairs(own & searched)
    # An axis that was set aside may stand in for those that fix it, but not add its own curve.
    if (own & ~searched).any():
        others = best_pairs(own)
        merits |= {pair: value for pair, value in others.items() if abs(value - merit) <= margin}
    best = max(merits.values())
    if needs_only_two or best >= merit - margin:
        # With a column that is a sum of others, several pairs span one plane.
        level = min(best, max(merit, best) - margin)
        matching = [pair for pair, value in merits.items() if value >= level]
        pair = max(matching, key=lambda one: _likeness(sample.covariance, inside, one))
        return np.array(pair), index.sign * merits[pair], False, True
    of_all = best_pairs(searched) if is_first else {}
    among_all = is_first and max(of_all.values()) < merit - margin
    merits |= of_all if among_all else {}
    pair = max(merits, key=merits.__getitem__)
    return np.array(pair), index.sign * merits[pair], among_all, False


def pair_basis(index: Index, sample: Sample, pair: Ints, whiten: bool) -> Floats:
    """The pair is scaled as the search's views are, or the two could not be compared."""
    if not whiten or index.whitens:
        return np.eye(2)
    xy = sample.table[:, pair]
    matrix = moments.whitening(xy, sample.weights)
    return matrix if matrix.shape[1] == 2 else np.diag(1 / moments.scales(xy, sample.weights))


def shared_variance(covariance: Floats, first: Floats, second: Floats) -> float:
    """The smaller squared canonical correlation of two views: 1 when they are the same plane."""
    across = first.T @ covariance @ second
    within = [np.linalg.pinv(one.T @ covariance @ one) for one in (first, second)]
    return float(np.linalg.eigvals(within[0] @ across @ within[1] @ across.T).real.min())


def _best_pairs(
    index: Index,
    sample: Sample,
    inside: Floats,
    whiten: bool,
    rng: np.random.Generator,
    axes: Bools,
) -> dict[tuple[int, int], float]:
    """A few pairs and their merits, from as many as is affordable of the axes nearest the view."""

    def merit(rows: Sample, pair: tuple[int, int]) -> float:
        xy = rows.table[:, pair] @ pair_basis(index, rows, np.array(pair), whiten)
        return rows.merit_of_view(index, xy)

    most = _MAX_AXES_WITHOUT_GRADIENTS if index.is_derivative_free else _MAX_AXES
    nearest = np.lexsort((-inside, ~axes))[: np.clip(axes.sum(), 2, most)]
    pairs = list(combinations(sorted(nearest), 2))
    if len(pairs) > _FINALISTS:
        few = sample.at_most(min(_SCREENING_ROWS, index.search_rows), rng)
        is_batched = index.whitens and index.gradients and not index.needs_groups
        merits = _at_once(index, few, pairs) if is_batched else [merit(few, one) for one in pairs]
        pairs = [pairs[at] for at in np.argsort(merits, kind="stable")[-_FINALISTS:]]
    return {pair: merit(sample, pair) for pair in pairs}


def _at_once(index: Index, sample: Sample, pairs: list[tuple[int, int]]) -> list[float]:
    """Many times faster than one by one, but far rows are left out of all pairs alike."""
    axes, places = np.unique(pairs, return_inverse=True)
    space = Space.of(index, replace(sample, table=sample.table[:, axes]), np.eye(len(axes)))
    # Where axes are collinear, each has many forms; its covariances pick one that shows it.
    alone = (space.sample.table.T * space.sample.weights) @ space.coordinates.T
    frames = orthonormal_frames(alone[places.reshape(-1, 2)])
    return [one.merit for one in GradientAscent(space, index.gradients[-1], False).scored(frames)]


def _shares_in(covariance: Floats, view: Floats) -> Floats:
    """The share of each axis's variance that the view explains."""
    across = covariance @ view
    explained = np.sum(across @ np.linalg.pinv(view.T @ across) * across, axis=1)
    return explained / np.diag(covariance).clip(min=1e-300)


def _likeness(covariance: Floats, inside: Floats, pair: tuple[int, int]) -> float:
    """Highest for two uncorrelated axes that both lie in the view."""
    (first, across), (_, second) = covariance[np.ix_(pair, pair)]
    return float(inside[list(pair)].sum() - across**2 / max(first * second, 1e-300))
