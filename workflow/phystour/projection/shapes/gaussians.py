"""Gaussian mixtures in the plane: the nameless description that every name is measured against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.projection.shapes.cloud import MIN_WIDTH, Cloud, quadratic_features, unit

_MAX_COMPONENTS, _ROWS_PER_COMPONENT = 36, 12
_OUTLINE_SIGMAS = 2.0
_MAX_BACKGROUND_COMPONENTS = 12


@dataclass(frozen=True)
class Gaussians:
    shares: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def broad(cls, share: float = 1.0, width: float = 1.0) -> "Gaussians":
        return cls(np.array([share]), np.zeros((1, 2)), width**2 * np.eye(2)[None])

    @classmethod
    def of_members(cls, cloud: Cloud, members: Floats) -> "Gaussians":
        """`members` is components × rows. A component with next to no rows is dropped."""
        sums = members @ (cloud.features * cloud.weights).T
        sums = sums[sums[:, 0] >= min(0.5, sums[:, 0].max())] + [1e-12, 0, 0, 0, 0, 0]
        counts, moments = sums[:, 0], sums / sums[:, :1]
        means = moments[:, 1:3]
        covariances = moments[:, [[3, 4], [4, 5]]] - means[:, :, None] * means[:, None]
        # A few rows that happen to line up must not make a needle.
        blur = 0.1 * np.trace(covariances, axis1=1, axis2=2) / counts**1.5 + MIN_WIDTH**2
        blur += 0.1 / counts**3
        return cls(counts / cloud.size, means, covariances + blur[:, None, None] * np.eye(2))

    def __len__(self) -> int:
        return len(self.shares)

    def __getitem__(self, chosen: Ints | Bools | list[int]) -> "Gaussians":
        return Gaussians(self.shares[chosen], self.means[chosen], self.covariances[chosen])

    def __add__(self, other: "Gaussians") -> "Gaussians":
        return Gaussians(
            np.concatenate([self.shares, other.shares]),
            np.concatenate([self.means, other.means]),
            np.concatenate([self.covariances, other.covariances]),
        )

    @property
    def parameters(self) -> int:
        return 6 * len(self) - 1

    @cached_property
    def axes(self) -> tuple[Floats, Floats, Floats]:
        """Each component's width, its length, and the direction of that."""
        variances, directions = np.linalg.eigh(self.covariances)
        return np.sqrt(variances[:, 0]), np.sqrt(variances[:, 1]), directions[:, :, 1]

    @cached_property
    def _coefficients(self) -> Floats:
        (a, b), (_, c) = self.covariances.transpose(1, 2, 0)
        determinant = a * c - b * b
        xx, xy, yy = c / determinant, -b / determinant, a / determinant
        x, y = self.means.T
        along_x, along_y = xx * x + xy * y, xy * x + yy * y
        peak = np.log(self.shares / (2 * np.pi * np.sqrt(determinant)))
        constant = peak - (along_x * x + along_y * y) / 2
        return np.column_stack([constant, along_x, along_y, -xx / 2, -xy, -yy / 2])

    def terms(self, features: Floats) -> Floats:
        """Components × rows: each one's part of the density."""
        exponents = self._coefficients @ features
        # Single precision is several times as fast, as long as nothing underflows.
        return np.asarray(np.exp(np.maximum(exponents, -60, dtype=np.float32)))

    def density(self, points: Floats) -> Floats:
        return np.asarray(self.terms(quadratic_features(points)).sum(axis=0), np.float64)

    def refined(self, cloud: Cloud, steps: int) -> "Gaussians":
        """By expectation–maximisation (Dempster, Laird and Rubin, 1977)."""
        mixture, strays = self, cloud.strays.astype(np.float32)
        for _ in range(steps):
            terms = mixture.terms(cloud.features)
            terms /= terms.sum(axis=0) + strays
            mixture = Gaussians.of_members(cloud, terms)
        return mixture

    def description_length(self, cloud: Cloud) -> float:
        return cloud.description_length(self.terms(cloud.features).sum(axis=0), self.parameters)

    def pooled(self) -> "Gaussians":
        """One component with the same moments."""
        shares = self.shares / self.shares.sum()
        offsets = self.means - (mean := shares @ self.means)
        covariance = np.tensordot(shares, self.covariances, 1) + (offsets.T * shares) @ offsets
        return Gaussians(self.shares.sum(keepdims=True), mean[None], covariance[None])

    def reduced(self, count: int) -> "Gaussians":
        """Merges the pairs that cost the least information (Runnalls, 2007)."""
        mixture = self
        while len(mixture) > count:
            first, second = np.triu_indices(len(mixture), 1)
            shares, spreads = mixture.shares, mixture.covariances
            total = shares[first] + shares[second]
            part = (shares[first] / total)[:, None, None]
            apart = mixture.means[first] - mixture.means[second]
            merged = part * spreads[first] + (1 - part) * spreads[second]
            merged += part * (1 - part) * apart[:, :, None] * apart[:, None]
            own = shares * _log_determinants(spreads)
            best = np.argmin(total * _log_determinants(merged) - own[first] - own[second])
            pair = np.zeros(len(mixture), bool)
            pair[[first[best], second[best]]] = True
            mixture = mixture[~pair] + mixture[pair].pooled()
        return mixture

    def as_background(self) -> "Gaussians":
        return self.reduced(_MAX_BACKGROUND_COMPONENTS)

    def standardised(self, component: int, points: Floats) -> Floats:
        root = np.linalg.cholesky(np.linalg.inv(self.covariances[component]))
        return np.asarray((points - self.means[component]) @ root)

    def radii(self, component: int, points: Floats) -> Floats:
        return np.asarray(np.hypot(*self.standardised(component, points).T))

    @property
    def peaks(self) -> Floats:
        return np.asarray(self.shares / (2 * np.pi * self.axes[0] * self.axes[1]))

    def outline(self, component: int) -> Floats:
        circle = _OUTLINE_SIGMAS * unit(np.linspace(0, 2 * np.pi, 49))
        root = np.linalg.cholesky(self.covariances[component])
        return np.asarray(self.means[component] + circle @ root.T)


def _log_determinants(matrices: Floats) -> Floats:
    return np.asarray(np.log(matrices[:, 0, 0] * matrices[:, 1, 1] - matrices[:, 0, 1] ** 2))


def shortest_mixture(cloud: Cloud, rng: np.random.Generator) -> Gaussians:
    """From many components down to one, keeping the best (after Figueiredo and Jain, 2002)."""
    count = int(np.clip(cloud.size / _ROWS_PER_COMPONENT, 2, _MAX_COMPONENTS))
    cells = nearest(cloud.points, spread_centres(cloud, count, rng))
    start = Gaussians.of_members(cloud, (cells == np.arange(count)[:, None]).astype(np.float64))
    tried = [(start + Gaussians.broad(0.05)).refined(cloud, 12)]
    while len(tried[-1]) > 1:
        tried.append(tried[-1].reduced(int(0.78 * len(tried[-1]))).refined(cloud, 6))
    best = min(tried, key=lambda mixture: mixture.description_length(cloud))
    return pruned(best.refined(cloud, 15), cloud)


def pruned(mixture: Gaussians, cloud: Cloud, steps: int = 8) -> Gaussians:
    length = mixture.description_length(cloud)
    while len(mixture) > 1:
        fewer = mixture.reduced(len(mixture) - 1).refined(cloud, steps)
        if (shorter := fewer.description_length(cloud)) > length:
            break
        mixture, length = fewer, shorter
    return mixture


def spread_centres(cloud: Cloud, count: int, rng: np.random.Generator) -> Floats:
    """Rows that cover the cloud, seeded as by k-means++ (Arthur and Vassilvitskii, 2007)."""
    (x, y), distances = cloud.points.T.copy(), np.full(len(cloud.points), 4.0)
    chosen = []
    for draw in rng.random(count):
        chances = np.cumsum(cloud.weights * distances)
        chosen.append(at := np.searchsorted(chances, draw * chances[-1]))
        distances = np.minimum(distances, (x - x[at]) ** 2 + (y - y[at]) ** 2)
    return cloud.points[chosen]


def nearest(points: Floats, centres: Floats) -> Ints:
    rows = np.column_stack([points, np.ones(len(points))]).astype(np.float32)
    columns = np.vstack([centres.T, -np.sum(centres**2, axis=1) / 2]).astype(np.float32)
    return np.asarray(np.argmax(rows @ columns, axis=1))
