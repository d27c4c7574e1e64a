"""Fits clusters in a space, with their number given or chosen."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from phystour.clusters.dips import DEEP_DIP, Rows, dip_between
from phystour.clusters.joining import join
from phystour.clusters.kmeans import kmeans
from phystour.clusters.mixture import Mixture, fit_mixture
from phystour.clusters.model import ClusterModel
from phystour.clusters.space import Space
from phystour.clusters.splitting import split_into_pieces
from phystour.core.arrays import Floats, Ints, rows_by_code

MAX_PIECES = 64
_KMEANS_STARTS, _MIXTURE_STARTS = 30, 4
_REFINING_STEPS = 10


@dataclass(frozen=True)
class Clustering:
    model: ClusterModel
    """Its clusters are in no particular order."""
    codes: Ints
    """The cluster of each row of the space."""
    dip: float | None = None
    bic: list[float] = field(default_factory=list)
    capped: bool = False
    """Whether the rows had more valleys than could be cut."""

    @property
    def count(self) -> int:
        return len(np.unique(self.codes))


def by_dips(space: Space) -> Clustering:
    cloud = space.white, space.weights, space.size
    history, capped = split_into_pieces(space.coordinates, *cloud[1:], MAX_PIECES)
    fit = fit_mixture(*cloud, history[-1], steps=_REFINING_STEPS)
    # A component that wins no row would go untested, so it may claim none later.
    used, codes = np.unique(fit.codes, return_inverse=True)
    mixture = fit.mixture.take(used)
    owners, dip = join(space, mixture, codes)
    bic = [fit_mixture(*cloud, pieces, steps=1).bic for pieces in history]
    model = ClusterModel(space.centre, space.whitening, mixture, owners)
    return Clustering(model, owners[codes], dip, bic, capped)


def by_mixture(space: Space, k: int, rng: np.random.Generator) -> Clustering:
    starts = [by_kmeans(space, k, rng, 2).codes for _ in range(_MIXTURE_STARTS)]
    history = split_into_pieces(space.coordinates, space.weights, space.size, k)[0]
    fits = (
        fit_mixture(space.white, space.weights, space.size, start, shared)
        for start in starts + history[k - 1 :]
        for shared in (True, False)
    )
    return _one_cluster_each(space, space.whitening, min(fits, key=lambda fit: fit.bic).mixture)


def by_kmeans(
    space: Space, k: int, rng: np.random.Generator, starts: int = _KMEANS_STARTS
) -> Clustering:
    matrix = space.basis[:, : space.components]
    spheres = kmeans(space.centred @ matrix, space.weights, k, starts, rng)
    return _one_cluster_each(space, matrix, spheres)


def redrawn_by_kmeans(space: Space, found: Clustering, rng: np.random.Generator) -> Clustering:
    """As many clusters. They keep the claim of a dip only if they have one themselves."""
    redrawn = by_kmeans(space, found.count, rng)
    depth = max(_depths(space.points, redrawn.codes), default=1.0)
    return replace(redrawn, dip=depth if depth <= DEEP_DIP else None, bic=found.bic)


def divides_a_source(space: Space, found: Clustering, sources: Ints) -> bool:
    """Whether the rows of some one source have a dip between two of the clusters."""
    return any(
        depth <= DEEP_DIP
        for own in rows_by_code(sources)
        for depth in _depths(space.points.take(own), found.codes[own])
    )


def _depths(rows: Rows, codes: Ints) -> Iterator[float]:
    parts = [rows.take(codes == code) for code in np.unique(codes)]
    return (dip_between(*pair).depth for pair in combinations(parts, 2))


def _one_cluster_each(space: Space, matrix: Floats, mixture: Mixture) -> Clustering:
    model = ClusterModel(space.centre, matrix, mixture, np.arange(len(mixture.masses)))
    return Clustering(model, mixture.memberships(space.centred @ matrix)[0].argmax(axis=0))
