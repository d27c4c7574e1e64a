"""A principal curve on a background (Hastie and Stuetzle, 1989; Stanford and Raftery, 2000)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.cloud import (
    MIN_WIDTH,
    Cloud,
    Profile,
    normal,
    quantiles,
    turned,
    unit,
)
from phystour.projection.shapes.gaussians import Gaussians, nearest
from phystour.projection.shapes.paths import Guess

_KNOTS = (4, 6, 9, 13, 19, 28, 42, 64, 96)
_ROWS_PER_WIDTH, _WIDTHS = 50, 6


@dataclass(frozen=True)
class Course:
    """Evenly spaced nodes. A closed course does not repeat its first."""

    nodes: Floats
    closed: bool

    @classmethod
    def along(cls, path: Floats, closed: bool, ends: tuple[float, float] | None = None) -> "Course":
        """`ends` are distances along the path, which is continued straight if they lie beyond."""
        path = np.vstack([path, path[:1]]) if closed else path
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T) + 1e-9))
        start, end = (0, travelled[-1]) if closed or ends is None else ends
        count = 48 * int(np.clip((end - start) / 3, 1, 5))
        places = np.linspace(start, end, count, endpoint=not closed)
        at = (np.searchsorted(travelled, places) - 1).clip(0, len(path) - 2)
        parts = (places - travelled[at]) / np.diff(travelled)[at]
        return cls(path[at] + parts[:, None] * np.diff(path, axis=0)[at], closed)

    @cached_property
    def step(self) -> float:
        return float(np.hypot(*np.diff(self.nodes, axis=0).T).mean() + 1e-9)

    @cached_property
    def tangents(self) -> Floats:
        chords = np.gradient(self.nodes, axis=0)
        if self.closed:
            chords = np.roll(self.nodes, -1, axis=0) - np.roll(self.nodes, 1, axis=0)
        return np.asarray(chords / (np.hypot(*chords.T)[:, None] + 1e-12))

    def locate(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        """Each point's nearest node, its distance along the course, and its offset across."""
        at = nearest(points, self.nodes)
        (x, y), (cosine, sine) = (points - self.nodes[at]).T, self.tangents[at].T
        return at, at * self.step + x * cosine + y * sine, y * cosine - x * sine


@dataclass(frozen=True)
class Strand:
    course: Course
    widths: Floats
    """At each node."""
    profile: Profile
    share: float
    background: Gaussians
    parameters: float

    def density(self, at: Ints, along: Floats, across: Floats) -> Floats:
        return self.share * self.profile.density(along) * normal(across, self.widths[at])


Smoother = Callable[[Course, Floats, Floats, float], tuple[Floats, int] | None]
"""A course, its nodes' targets and their weights, and the cost of a parameter → new nodes, and
their number of parameters."""


def fit_strand(cloud: Cloud, guess: Guess, smoother: Smoother, steps: int) -> Strand | None:
    """None if it loses its rows on the way."""
    course, background = Course.along(guess.path, guess.closed), guess.background
    at, along, across = course.locate(cloud.points)
    width = guess.width or 1.5 * quantiles(np.abs(across), cloud.weights, [0.5])[0] + MIN_WIDTH
    widths, length = np.full(len(course.nodes), width), course.step * len(course.nodes)
    on = max(1 - background.shares.sum(), 0.01) / length * normal(across, width)
    on *= np.abs(along - length / 2) < 0.65 * length
    least = 0.8 * min(background.axes[0].min(), 1)
    for _ in range(steps):
        behind = background.terms(cloud.features)
        total = on + behind.sum(axis=0) + cloud.strays
        background, weights = _background(cloud, behind / total, least), cloud.weights * on / total
        if weights.sum() < 10:
            return None
        counts = np.bincount(at, weights, len(widths))
        shifts = np.bincount(at, weights * across, len(widths)) / (counts + 1e-9)
        targets = course.nodes + shifts[:, None] * turned(course.tangents)
        if not (smoothed := smoother(course, targets, counts / widths**2, np.log(cloud.size))):
            return None
        nodes, parameters = smoothed
        course = Course.along(nodes, course.closed, _ends(course, nodes, along, weights))
        at, along, across = course.locate(cloud.points)
        # The fainter it is, the less its rows tell of its width and of their spread along it.
        telling = weights * weights.sum() / cloud.size
        widths, free_widths = _widths(len(course.nodes), at, across, telling, parameters // 2)
        profile = Profile.fit(along, telling, parameters // 2)
        parameters += free_widths + profile.parameters + background.parameters + 1
        strand = Strand(course, widths, profile, weights.sum() / cloud.size, background, parameters)
        on = strand.density(at, along, across)
    return strand


def _background(cloud: Cloud, members: Floats, least: float) -> Gaussians:
    """It stays broad, or it would take over a part of the curve."""
    fitted = Gaussians.of_members(cloud, members)
    lacking = np.maximum(least**2 - fitted.axes[0] ** 2, 0)[:, None, None]
    return Gaussians(fitted.shares, fitted.means, fitted.covariances + lacking * np.eye(2))


def _ends(old: Course, nodes: Floats, along: Floats, weights: Floats) -> tuple[float, float]:
    start, end = quantiles(along, weights, [0.002, 0.998])
    stretch = np.hypot(*np.diff(nodes, axis=0).T).mean() / old.step
    return start * stretch, max(end, start + old.step) * stretch


def _widths(
    nodes: int, at: Ints, across: Floats, weights: Floats, bends: int
) -> tuple[Floats, int]:
    """Interpolated between stretches that hold equally many rows."""
    counts = np.bincount(at, weights, nodes)
    ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
    free = int(np.clip(counts.sum() / _ROWS_PER_WIDTH, 1, max(_WIDTHS, bends)))
    kernel = np.maximum(1 - np.abs(ranks - (np.arange(free)[:, None] + 0.5) / free) * free, 1e-9)
    variances = kernel @ np.bincount(at, weights * across**2, nodes) / (kernel @ counts)
    return np.sqrt(variances @ kernel / kernel.sum(axis=0) + MIN_WIDTH**2), free


def spline(
    most: int, course: Course, targets: Floats, weights: Floats, cost: float
) -> tuple[Floats, int]:
    """With the number of knots that gives the shortest description."""
    normals, fits = turned(course.tangents), []
    # Where there are no rows, the course keeps its place.
    held = weights + 1e-3 * weights.mean()
    for knots in _KNOTS:
        basis = _cubic_basis(len(targets), knots, course.closed)
        weighted = basis.T * held
        nodes = basis @ np.linalg.solve(weighted @ basis, weighted @ targets)
        misfit = weights @ np.sum((nodes - targets) * normals, axis=1) ** 2
        fits.append((misfit + cost * knots, knots, nodes))
        if 1.5 * knots > min(most, len(targets) / 2) or cost * 1.5 * knots > min(
            fit[0] for fit in fits
        ):
            break
    _, knots, nodes = min(fits, key=lambda fit: fit[0])
    return nodes, knots + 2


@cache
def _cubic_basis(nodes: int, knots: int, closed: bool) -> Floats:
    places = np.linspace(0, knots, nodes, False) if closed else np.linspace(1, knots - 2, nodes)
    apart = np.abs(places[:, None] - np.arange(knots))
    apart = np.minimum(apart, knots - apart) if closed else apart
    return np.asarray(np.maximum(2 - apart, 0) ** 3 - 4 * np.maximum(1 - apart, 0) ** 3) / 6


def ellipse(
    course: Course, targets: Floats, weights: Floats, cost: float
) -> tuple[Floats, int] | None:
    """The conic through the targets, if that is an ellipse."""
    middle = course.nodes.mean(axis=0)
    x, y = (targets - middle).T
    terms = np.stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y])
    xx, xy, yy, *linear = np.linalg.lstsq((terms * weights) @ terms.T, terms @ weights)[0]
    if xx <= 0 or xx * yy - xy**2 < 1e-4 * (xx + yy) ** 2:
        return None
    matrix = np.array([[xx, xy], [xy, yy]])
    centre = -np.linalg.solve(matrix, linear)
    root = np.linalg.cholesky(np.linalg.inv(matrix) * (1 + centre @ matrix @ centre))
    return middle + centre + unit(np.linspace(0, 2 * np.pi, 240, False)) @ root.T, 5
