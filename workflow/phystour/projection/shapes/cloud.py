"""A view's points in standard coordinates, and what a description of them costs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

MIN_WIDTH = 0.003
"""Nothing counts as thinner than this, in units of the view's own spread."""
# Every description leaves a little room for stray rows, so that none is judged by them.
_STRAYS, _STRAY_SCALE = 0.005, 3.0
_TAIL = 0.002


@dataclass(frozen=True)
class Cloud:
    points: Floats
    """Rows × 2, whitened, so that no name depends on units or orientation."""
    weights: Floats
    """They sum to the number of independent rows, so a sum of them is a count."""

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def features(self) -> Floats:
        return quadratic_features(self.points)

    @cached_property
    def strays(self) -> Floats:
        return stray_density(self.points)

    def without_strays(self, density: Floats) -> "Cloud":
        return Cloud(self.points, self.weights * (density + 1e-12) / (density + self.strays))

    def log_likelihood(self, density: Floats) -> float:
        return float(self.weights @ np.log((1 - _STRAYS) * density + self.strays))

    def description_length(self, density: Floats, parameters: float) -> float:
        """In nats (Rissanen, 1978; Schwarz, 1978)."""
        return parameters / 2 * math.log(self.size) - self.log_likelihood(density)

    def count(self, chosen: Bools) -> float:
        return float(self.weights @ chosen)

    def histogram(self, cells: int, reach: float) -> Floats:
        """Cells × cells, within ± `reach`."""
        inside = np.abs(self.points).max(axis=1) < reach
        across, up = ((self.points[inside] / reach + 1) * cells / 2).astype(np.int64).T
        counts = np.bincount(across * cells + up, self.weights[inside], cells**2)
        return np.asarray(counts[: cells**2].reshape(cells, cells), np.float64)


def stray_density(points: Floats) -> Floats:
    squares = np.sum(points**2, axis=1) / _STRAY_SCALE**2
    return np.asarray(_STRAYS / (2 * np.pi * _STRAY_SCALE**2) * (1 + squares) ** -1.5)


def quadratic_features(points: Floats) -> Floats:
    """6 × rows."""
    x, y = points.T
    return np.stack([np.ones(len(x)), x, y, x * x, x * y, y * y])


def excess_in_sigmas(count: float, other: float) -> float:
    """By how much one Poisson count exceeds another of the same exposure."""
    return (count - other) / math.sqrt(count + other + 1)


def rises_from_a_floor(peak: float, near: float, far: float) -> bool:
    """Whether counts in equal areas fall steeply and then level off. Around a cusp they keep
    falling. A few rows are added to the outer two, which may be next to empty."""
    return peak / (near + 1) > max((near + 2) / (far + 2), 1) ** 3


def totals(codes: Ints, weights: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(codes, weights, count), np.float64)


def normal(offsets: Floats, width: Floats | float) -> Floats:
    return np.asarray(np.exp(-0.5 * np.minimum((offsets / width) ** 2, 200)) / (2.5066283 * width))


def unit(angle: Floats | float) -> Floats:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def turned(vectors: Floats) -> Floats:
    """By a quarter turn, anticlockwise."""
    return np.asarray(vectors[..., ::-1] * [-1, 1])


def quantiles(values: Floats, weights: Floats, levels: Floats | list[float]) -> Floats:
    """Interpolated, so that they move smoothly with the weights."""
    order = np.argsort(values)
    sorted_weights = weights[order]
    below = np.cumsum(sorted_weights) - sorted_weights / 2
    return np.interp(np.multiply(levels, sorted_weights.sum()), below, values[order])


@dataclass(frozen=True)
class Profile:
    """A free density of one variable: a histogram between quantiles, with exponential tails."""

    edges: Floats
    heights: Floats

    @classmethod
    def fit(cls, values: Floats, weights: Floats, min_bins: int = 3) -> "Profile":
        bins = max(int(min(weights.sum() ** (1 / 3), 16)), min_bins, 3)
        # Closer levels at the ends follow both a long tail and a sharp stop.
        levels = 0.5 - (0.5 - _TAIL) * np.cos(np.linspace(0, np.pi, bins + 1))
        edges = quantiles(values, weights, levels)
        edges += (MIN_WIDTH / 10 + 1e-9 * np.abs(edges).max()) * np.arange(bins + 1)
        return cls(edges, np.diff(levels) / np.diff(edges))

    @property
    def parameters(self) -> int:
        return len(self.edges)

    def quantiles(self, levels: list[float]) -> Floats:
        below = np.append(0, np.cumsum(self.heights * np.diff(self.edges)))
        return np.interp(levels, below, self.edges)

    @property
    def entropy(self) -> float:
        return float(-(self.heights * np.diff(self.edges)) @ np.log(self.heights))

    def density(self, values: Floats) -> Floats:
        inside = np.clip(values, self.edges[0], self.edges[-1])
        heights = self.heights[np.searchsorted(self.edges[1:-1], inside)]
        return np.asarray(
            heights * np.exp(-np.minimum(np.abs(values - inside) * heights / _TAIL, 100))
        )
