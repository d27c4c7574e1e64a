"""Clusters of weighted scores, with their number given or chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phystour import moments
from phystour.arrays import Bools, Floats, Ints
from phystour.findings.clusters import dips
from phystour.findings.clusters.kmeans import kmeans, nearest
from phystour.findings.clusters.mixture import Fit, Mixture, fit_mixture
from phystour.findings.clusters.result import Method
from phystour.findings.clusters.seams import Seam, facing_pairs

_MOST_COMPONENTS = 12
_KMEANS_STARTS, _MIXTURE_STARTS = 30, 4
_PATIENCE, _SHARED_TRIES = 2, 4
_FEWEST_ROWS_DIVIDED_AGAIN = 200

Assign = Callable[[Floats], Ints]


@dataclass(frozen=True)
class Clustering:
    assign: Assign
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
    used, rng = weights > 0, np.random.default_rng(seed)
    seams = [seam.take(used) for seam in seams]
    cloud = _Cloud(scores[used], moments.shares(weights[used]), size, seams, rng)
    if k is not None and method == "kmeans":
        return Clustering(cloud.by_kmeans(k), [], None)
    if k is not None:
        mixture = cloud.fit(k, _MIXTURE_STARTS).mixture
        return Clustering(cloud.by_mixture(mixture, np.arange(len(mixture.masses))), [], None)
    found, components_of = cloud.divided_at_dips()
    if len(components_of) > 1:
        found = _divided_again(cloud, found, components_of)
    if method == "kmeans":
        return replace(found, assign=cloud.by_kmeans(len(np.unique(found.assign(cloud.scores)))))
    return found


def _divided_again(cloud: "_Cloud", first: Clustering, components_of: Ints) -> Clustering:
    """With few Gaussians for each cluster, one of them can straddle a dip and hide it."""
    codes = first.assign(cloud.scores)
    sizes = cloud.size * np.bincount(codes, cloud.shares, len(components_of))
    parts = {
        code: cloud.take(codes == code).divided_at_dips()[0]
        for code in np.flatnonzero((components_of > 1) & (sizes >= _FEWEST_ROWS_DIVIDED_AGAIN))
    }

    def assign(rows: Floats) -> Ints:
        outer = first.assign(rows)
        both = outer * _MOST_COMPONENTS
        for code, part in parts.items():
            both[outer == code] += part.assign(rows[outer == code])
        return both

    depths = [one.dip for one in (first, *parts.values()) if one.dip is not None]
    return Clustering(assign, first.bic, max(depths))


class _Cloud:
    def __init__(
        self,
        scores: Floats,
        shares: Floats,
        size: float,
        seams: Sequence[Seam],
        rng: np.random.Generator,
    ) -> None:
        self.scores, self.shares, self.size, self.seams, self.rng = scores, shares, size, seams, rng
        self.centre = moments.mean(scores, shares)
        self.whitening = moments.whitening(scores, shares)
        self.white = (scores - self.centre) @ self.whitening

    def take(self, rows: Bools) -> "_Cloud":
        share, seams = self.shares[rows].sum(), [seam.take(rows) for seam in self.seams]
        return _Cloud(
            self.scores[rows], self.shares[rows] / share, self.size * share, seams, self.rng
        )

    def fit(self, count: int, starts: int, sharing: tuple[bool, ...] = (True, False)) -> Fit:
        scores, shares = self.scores, self.shares
        first = (nearest(scores, kmeans(scores, shares, count, 2, self.rng)) for _ in range(starts))
        fits = (
            fit_mixture(self.white, shares, self.size, one, shared)
            for one in first
            for shared in sharing
        )
        return min(fits, key=lambda one: one.bic)

    def by_mixture(self, mixture: Mixture, owners: Ints) -> Assign:
        def assign(rows: Floats) -> Ints:
            memberships = mixture.memberships((rows - self.centre) @ self.whitening)[0]
            return np.argmax((owners == np.unique(owners)[:, None]) @ memberships, axis=0)

        return assign

    def by_kmeans(self, count: int) -> Assign:
        centres = kmeans(self.scores, self.shares, count, _KMEANS_STARTS, self.rng)
        return lambda rows: nearest(rows, centres)

    def divided_at_dips(self) -> tuple[Clustering, Ints]:
        """Also, of how many Gaussians each cluster is made."""
        fits = [self.fit(1, 1)]
        while len(fits) < _MOST_COMPONENTS and len(fits) - _best(fits) <= _PATIENCE:
            # Once shapes of their own have won this often, one shared shape is not worth its time.
            recent = fits[-_SHARED_TRIES:]
            settled = len(fits) > _SHARED_TRIES and not any(one.shared for one in recent)
            fits.append(self.fit(len(fits) + 1, 1, (False,) if settled else (True, False)))
        mixture = fits[_best(fits)].mixture
        components = mixture.log_densities(self.white).argmax(axis=0)
        seams = [Seam(seam.phases, seam.turn @ self.whitening) for seam in self.seams]
        facing = facing_pairs(seams, self.size * self.shares, components)
        rows = self.white, self.shares, self.size, components
        owners, dip = dips.join_without_dips(*rows, dips.join_along_ridges(mixture, *rows, facing))
        # A component that wins no row went untested, so it may claim none later.
        used = np.unique(components)
        mixture = Mixture(mixture.masses[used], mixture.means[used], mixture.covariances[used])
        bic = [float(one.bic) for one in fits]
        found = Clustering(self.by_mixture(mixture, owners[used]), bic, dip)
        return found, np.unique(owners[used], return_counts=True)[1]


def _best(fits: list[Fit]) -> int:
    return int(np.argmin([fit.bic for fit in fits]))
