"""Clusters of weighted scores, with their number given or chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.findings.clusters import dips
from phystour.findings.clusters.kmeans import kmeans, nearest
from phystour.findings.clusters.mixture import Fit, Mixture, fit_mixture
from phystour.findings.clusters.result import Method
from phystour.findings.clusters.seams import Seam, facing_pairs

_MOST_COMPONENTS = 12
_KMEANS_STARTS, _MIXTURE_STARTS = 30, 4
_PATIENCE, _SHARED_TRIES = 2, 4


@dataclass(frozen=True)
class Clustering:
    assign: Callable[[Floats], Ints]
    """From scores to cluster numbers, which are in no particular order."""
    bic: list[float]
    dip: float | None


def find_clusters(
    scores: Floats,
    weights: Floats,
    size: float,
    method: Method,
    k: int | None,
    seams: Sequence[Seam],
    seed: int,
) -> Clustering:
    """`size` is the effective number of rows."""
    rng = np.random.default_rng(seed)
    scores, shares = scores[weights > 0], moments.shares(weights[weights > 0])
    centre, whitening = moments.mean(scores, shares), moments.whitening(scores, shares)
    white = (scores - centre) @ whitening

    def fit(count: int, starts: int, sharing: tuple[bool, ...] = (True, False)) -> Fit:
        first = (nearest(scores, kmeans(scores, shares, count, 2, rng)) for _ in range(starts))
        fits = (
            fit_mixture(white, shares, size, one, shared) for one in first for shared in sharing
        )
        return min(fits, key=lambda one: one.bic)

    def by_mixture(mixture: Mixture, owners: Ints) -> Callable[[Floats], Ints]:
        def assign(rows: Floats) -> Ints:
            memberships = mixture.memberships((rows - centre) @ whitening)[0]
            return np.argmax((owners == np.unique(owners)[:, None]) @ memberships, axis=0)

        return assign

    def by_kmeans(count: int) -> Callable[[Floats], Ints]:
        centres = kmeans(scores, shares, count, _KMEANS_STARTS, rng)
        return lambda rows: nearest(rows, centres)

    if k is not None and method == "kmeans":
        return Clustering(by_kmeans(k), [], None)
    if k is not None:
        mixture = fit(k, _MIXTURE_STARTS).mixture
        return Clustering(by_mixture(mixture, np.arange(len(mixture.masses))), [], None)

    fits = [fit(1, 1)]
    while len(fits) < _MOST_COMPONENTS and len(fits) - _best(fits) <= _PATIENCE:
        # Once shapes of their own have won this often, one shared shape is not worth its time.
        settled = len(fits) > _SHARED_TRIES and not any(one.shared for one in fits[-_SHARED_TRIES:])
        fits.append(fit(len(fits) + 1, 1, (False,) if settled else (True, False)))
    mixture = fits[_best(fits)].mixture
    components = mixture.log_densities(white).argmax(axis=0)
    seams = [Seam(seam.phases[weights > 0], seam.turn @ whitening) for seam in seams]
    facing = facing_pairs(seams, size * shares, components)
    owners = dips.join_along_ridges(mixture, white, shares, size, components, facing)
    owners, dip = dips.join_without_dips(white, shares, size, components, owners)
    # A component that wins no row went untested, so it may claim none later.
    used = np.unique(components)
    mixture = Mixture(mixture.masses[used], mixture.means[used], mixture.covariances[used])
    count = len(np.unique(owners[used]))
    assign = by_kmeans(count) if method == "kmeans" else by_mixture(mixture, owners[used])
    return Clustering(assign, [float(one.bic) for one in fits], dip)


def _best(fits: list[Fit]) -> int:
    return int(np.argmin([fit.bic for fit in fits]))
