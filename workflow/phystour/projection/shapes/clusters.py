"""Clusters: compact groups with a valley between each pair."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import add

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import Cloud, excess_in_sigmas, stray_density
from phystour.projection.shapes.gaussians import Gaussians

_MAX_VALLEY = 0.55
"""Of the lower peak. Two equal Gaussians reach it at 3.2σ apart."""
_MIN_SIGMAS = 3.0
_MIN_SHARE = 0.01


def clusters(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    is_behind = _is_background(mixture)
    front, background = mixture[~is_behind], mixture[is_behind].as_background()
    hills = _hills(front)
    groups = [front[hills == hill] for hill in np.unique(hills)]
    groups = [group for group in groups if group.shares.sum() >= _MIN_SHARE]
    groups.sort(key=lambda group: -group.shares.sum())
    if len(groups) < 2 or not all(map(_is_solid, groups)):
        return
    owners = np.argmax([group.density(cloud.points) for group in groups], axis=0)
    cores = reduce(add, map(_core, groups))
    if any(np.count_nonzero(cores.radii(at, cores.means) < 2) > 1 for at in range(len(cores))):
        return
    for pair in combinations(range(len(groups)), 2):
        if not _has_valley(cloud, cores[list(pair)], np.isin(owners, pair)):
            return

    def part_of(points: Floats) -> Ints:
        behind = background.density(points) + stray_density(points) / 100
        return np.asarray(np.argmax([behind, *(one.density(points) for one in groups)], axis=0))

    # Two components follow a skewed cluster, or one with a halo, but not a long bent one.
    model = reduce(add, (group.reduced(2) for group in groups), background)
    lines, share = [cores.outline(at) for at in range(len(cores))], 1 - background.shares.sum()
    yield Candidate(
        "clusters", model.density(cloud.points), model.parameters, lines, part_of, share
    )


def _is_background(mixture: Gaussians) -> Bools:
    """The components that are about as wide as the view, and lie far below two others."""
    is_low = np.count_nonzero(mixture.peaks > 3 * mixture.peaks[:, None], axis=1) >= 2
    return np.asarray(is_low & (mixture.axes[0] > 0.6))


def _hills(mixture: Gaussians) -> Ints:
    """Joins components from the highest pass down, unless it lies well below both summits
    (persistence, as in Chazal et al., 2013)."""
    first, second = np.triu_indices(len(mixture), 1)
    # Every summit and pass of two components lies on their ridgeline (Ray and Lindsay, 2005).
    precisions = np.linalg.inv(mixture.covariances)
    pulls = precisions @ mixture.means[:, :, None]
    mix = (1 / (1 + np.exp(np.linspace(-6, 6, 25))))[:, None, None, None]
    ridges = np.linalg.solve(
        mix * precisions[first] + (1 - mix) * precisions[second],
        mix * pulls[first] + (1 - mix) * pulls[second],
    )
    passes = mixture.density(ridges.reshape(-1, 2)).reshape(ridges.shape[:2]).min(axis=0)
    hills, summits = np.arange(len(mixture)), mixture.density(mixture.means)
    for at in np.argsort(-passes):
        low, high = sorted((hills[first[at]], hills[second[at]]), key=summits.__getitem__)
        if passes[at] > _MAX_VALLEY * summits[low]:
            hills[hills == low] = high
    return hills


def _core(group: Gaussians) -> Gaussians:
    """Without any halo or background that has joined it."""
    return group[group.peaks > 0.1 * group.peaks.max()].pooled()


def _is_solid(group: Gaussians) -> bool:
    """An arc or a ring is empty at its own centre."""
    return bool(group.density(_core(group).means)[0] > 0.25 * group.density(group.means).max())


def _has_valley(cloud: Cloud, pair: Gaussians, rows: Bools) -> bool:
    """Counted along Fisher's discriminant, since a mixture also ripples where the rows do not."""
    direction = np.linalg.solve(pair.covariances.sum(axis=0), pair.means[1] - pair.means[0])
    start, end = pair.means @ direction
    places = (cloud.points[rows] @ direction - start) / (end - start)
    counts = np.histogram(places, 36, (-0.4, 1.4), weights=cloud.weights[rows])[0]
    for bins in (3, 6):
        windows = np.convolve(counts, np.ones(bins), "valid")
        peaks = np.minimum(
            np.maximum.accumulate(windows), np.maximum.accumulate(windows[::-1])[::-1]
        )
        for peak, valley in zip(peaks[6:-6], windows[6:-6], strict=True):
            if valley < _MAX_VALLEY * peak and excess_in_sigmas(peak, valley) > _MIN_SIGMAS:
                return True
    return False
