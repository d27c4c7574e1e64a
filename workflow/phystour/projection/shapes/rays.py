"""Rays: three or more straight arms from one point, with or without a core around it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    MIN_WIDTH,
    Cloud,
    Profile,
    excess_in_sigmas,
    normal,
    quantiles,
    turned,
    unit,
)
from phystour.projection.shapes.gaussians import Gaussians

_MIN_RAYS, _MAX_RAYS = 3, 12
_SECTORS, _MIN_SIGMAS, _MAX_VALLEY = 120, 3.0, 0.4
_MIN_ELONGATION, _MIN_CONTRAST = 12.0, 3.0


@dataclass(frozen=True)
class _Ray:
    direction: Floats
    share: float
    profile: Profile
    variances: Floats
    """Across, at the origin and per squared distance from it."""

    def width(self, along: Floats) -> Floats:
        return np.asarray(np.sqrt(self.variances[0] + self.variances[1] * along**2))

    def density(self, offsets: Floats) -> Floats:
        along, across = offsets @ self.direction, offsets @ turned(self.direction)
        return self.share * self.profile.density(along) * normal(across, self.width(along))


def rays(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    found = [(origin, _bearings(cloud, origin)) for origin in _origins(cloud, mixture)]
    origin, (angles, _) = max(found, key=lambda one: one[1][1])
    if not _MIN_RAYS <= len(angles) <= _MAX_RAYS:
        return
    origin, arms, background = _fit(cloud, origin, unit(angles))
    borne_out = [arm.direction for arm in arms if _is_borne_out(cloud, origin, arm)]
    if _MIN_RAYS <= len(borne_out) < len(arms):
        origin, arms, background = _fit(cloud, origin, np.array(borne_out))
    if len(arms) < _MIN_RAYS or not all(_is_borne_out(cloud, origin, arm) for arm in arms):
        return
    if any(
        background.radii(at, origin[None]) > 1.5
        for at in np.flatnonzero(background.shares > 0.1).tolist()
    ):
        # What the rays leave over is no core around their origin, but a feature of its own.
        return
    arms.sort(key=lambda arm: -arm.share)

    def terms(points: Floats) -> Floats:
        return np.array(
            [background.density(points), *(arm.density(points - origin) for arm in arms)]
        )

    def part_of(points: Floats) -> Ints:
        return np.asarray(terms(points).argmax(axis=0))

    lines = [origin + np.outer([0, arm.profile.edges[-1]], arm.direction) for arm in arms]
    parameters = 2 + background.parameters + sum(4 + arm.profile.parameters for arm in arms)
    share = sum(arm.share for arm in arms)
    yield Candidate("rays", terms(cloud.points).sum(axis=0), parameters, lines, part_of, share)


def _origins(cloud: Cloud, mixture: Gaussians) -> Iterator[Floats]:
    """The densest place, and where the long components point."""
    yield mixture.means[mixture.density(mixture.means).argmax()]
    widths, lengths, directions = mixture.axes
    weights = mixture.shares * (lengths / widths - 1) ** 2
    origin = _meeting_point(mixture.means, directions, weights)
    for _ in range(5):
        misses = np.sum((origin - mixture.means) * turned(directions), axis=1)
        origin = _meeting_point(mixture.means, directions, weights / (0.01 + misses**2))
    yield origin


def _meeting_point(places: Floats, directions: Floats, weights: Floats) -> Floats:
    normals = turned(directions)
    weighted = normals.T * weights / (weights.sum() + 1e-300)
    levels = np.sum(normals * places, axis=1)
    return np.asarray(np.linalg.solve(weighted @ normals + 1e-6 * np.eye(2), weighted @ levels))


def _bearings(cloud: Cloud, origin: Floats) -> tuple[Floats, float]:
    """The directions in which the outer rows crowd, with valleys on both sides, and how clearly."""
    offsets = cloud.points - origin
    radii, angles = np.hypot(*offsets.T), np.arctan2(offsets[:, 1], offsets[:, 0])
    sectors = (angles / (2 * np.pi) % 1 * _SECTORS).astype(np.int64) % _SECTORS
    best: tuple[Floats, float] = np.zeros(0), 0.0
    for radius in quantiles(radii, cloud.weights, [0.3, 0.6, 0.85]):
        counts = np.bincount(sectors, cloud.weights * (radii > radius), _SECTORS)
        for half in (1, 3):
            windows = np.convolve(np.tile(counts, 3), np.ones(2 * half + 1), "same")
            smooth = np.convolve(windows, [1e-3, 1, 1.1e-3], "same")[_SECTORS:-_SECTORS]
            peaks = _peaks(smooth)
            clarity = len(peaks) + 1 - 1 / (1 + sum(peaks.values()))
            if clarity > best[1]:
                best = (np.array(list(peaks)) + 0.5) * 2 * np.pi / _SECTORS, clarity
    return best


def _peaks(counts: Floats) -> dict[int, float]:
    """Around a circle: place → sigmas above the pass that leads to any higher peak."""
    peaks = {}
    for at in np.flatnonzero((counts > np.roll(counts, 1)) & (counts >= np.roll(counts, -1))):
        if (peak := counts[at]) < _MIN_SIGMAS**2:
            continue
        around = np.concatenate([counts[at + 1 :], counts[:at]])
        higher = np.flatnonzero(around > peak)
        valley = around.min()
        if len(higher):
            valley = max(around[: higher[0] + 1].min(), around[higher[-1] :].min())
        if valley < _MAX_VALLEY * peak and excess_in_sigmas(peak, valley) > _MIN_SIGMAS:
            peaks[int(at)] = excess_in_sigmas(peak, valley)
    return peaks


def _fit(cloud: Cloud, origin: Floats, directions: Floats) -> tuple[Floats, list[_Ray], Gaussians]:
    offsets = cloud.points - origin
    radii = np.hypot(*offsets.T) + 1e-12
    cosines = directions @ offsets.T / radii
    members = 0.9 * (cosines == cosines.max(axis=0)) * (cosines > 0.97)
    inner = radii < quantiles(radii, cloud.weights, [0.5])[0]
    rest = (1 - members.sum(axis=0)) * np.array([inner, ~inner])
    variances = np.tile([0.01, 0.01], (len(directions), 1))
    for _ in range(10):
        background = Gaussians.of_members(cloud, rest)
        kept = members @ cloud.weights > 3
        weights = members[kept] * cloud.weights
        origin, directions, variances = _aligned(
            cloud.points, weights, origin, directions[kept], variances[kept]
        )
        offsets = cloud.points - origin
        arms = [
            _Ray(direction, own.sum() / cloud.size, _profile(offsets @ direction, own), variance)
            for direction, own, variance in zip(directions, weights, variances, strict=True)
        ]
        if len(arms) < _MIN_RAYS:
            break
        members = np.array([arm.density(offsets) for arm in arms])
        rest = background.terms(cloud.features)
        total = members.sum(axis=0) + rest.sum(axis=0) + cloud.strays
        members, rest = members / total, rest / total
    return origin, arms, background


def _profile(along: Floats, weights: Floats) -> Profile:
    # A ray must not grow backwards through the origin into the one opposite.
    own = (weights > 1e-3 * weights.max()) & (along > min(0, along[weights.argmax()]) - 0.1)
    return Profile.fit(along[own], weights[own])


def _aligned(
    points: Floats, weights: Floats, origin: Floats, directions: Floats, variances: Floats
) -> tuple[Floats, Floats, Floats]:
    """One step of weighted least squares for the origin, the directions and the widths."""
    offsets = (points - origin).T
    along, across = directions @ offsets, turned(directions) @ offsets
    squares = along**2
    expected = variances[:, :1] + variances[:, 1:] * squares
    trust = weights / expected

    def line(x: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        total = weights.sum(axis=1) + 1e-300
        mean_x, mean_y = np.sum(weights * x, axis=1) / total, np.sum(weights * y, axis=1) / total
        leverage = weights * (x - mean_x[:, None])
        slope = np.sum(leverage * y, axis=1) / (
            np.sum(leverage * (x - mean_x[:, None]), axis=1) + 1e-9 * total
        )
        return mean_x, mean_y, slope

    middle, shift, slope = line(along, across, trust)
    places = origin + middle[:, None] * directions + shift[:, None] * turned(directions)
    residuals = across - shift[:, None] - slope[:, None] * (along - middle[:, None])
    square, variance, growth = line(squares, residuals**2, trust / expected)
    growth = np.clip(growth, 0, variance / (square + 1e-300))
    variances = np.column_stack([np.maximum(variance - growth * square, MIN_WIDTH**2), growth])
    fitted = directions + slope[:, None] * turned(directions)
    fitted /= np.hypot(*fitted.T)[:, None]
    origin = _meeting_point(places, fitted, weights.sum(axis=1))
    # Each ray runs through the origin, which matters most for its far rows.
    offsets = (points - origin).T
    along, across = fitted @ offsets, turned(fitted) @ offsets
    turn = np.sum(trust * along * across, axis=1) / (np.sum(trust * along**2, axis=1) + 1e-300)
    fitted += turn[:, None] * turned(fitted)
    return origin, fitted / np.hypot(*fitted.T)[:, None], variances


def _is_borne_out(cloud: Cloud, origin: Floats, ray: _Ray) -> bool:
    """It is long and thin, is no cluster at a distance, and over its outer half
    holds several times as many rows as either flank."""
    offsets = cloud.points - origin
    along, across = offsets @ ray.direction, offsets @ turned(ray.direction)
    start, early, middle, late, end = ray.profile.quantiles([0, 0.2, 0.5, 0.95, 1])
    width = ray.width(np.array((start + end) / 2))
    if end - start < _MIN_ELONGATION * width or early > 0.65 * late or late <= 0:
        return False
    own = cloud.weights * (np.abs(across) < 2 * ray.width(along))
    between, outer = np.histogram(along, 2, (0.3 * late, late), weights=own)[0]
    if between < 0.25 * outer:
        return False
    left, ridge, right = (
        cloud.count((along > middle) & (np.abs(across / ray.width(along) - side) < 1.25))
        for side in (-3.5, 0, 3.5)
    )
    flank = max(left, right)
    return ridge > _MIN_CONTRAST * flank and excess_in_sigmas(ridge, flank) > _MIN_SIGMAS
