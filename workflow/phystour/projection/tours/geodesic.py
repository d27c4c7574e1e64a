"""Planes, and the shortest paths between them (Buja, Cook, Asimov and Hurley, 2005)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from phystour.core.arrays import Floats


def orthonormalise(basis: Floats) -> Floats:
    """Gram–Schmidt, on one basis or a stack of them. The first direction is kept, and parallel
    or null directions get a stand-in."""
    plane, triangle = np.linalg.qr(basis)
    return plane * np.where(np.linalg.diagonal(triangle) < 0, -1.0, 1.0)[..., None, :]


def orthonormal_frames(frames: Floats) -> Floats:
    """The same for transposed planes."""
    return np.ascontiguousarray(orthonormalise(frames.mT).mT)


def random_plane(dimensions: int, rng: np.random.Generator) -> Floats:
    return orthonormalise(rng.standard_normal((dimensions, 2)))


def principal_angles(first: Floats, second: Floats) -> Floats:
    """In radians, smallest first, between the spans of any two bases."""
    cosines = np.linalg.svd(orthonormalise(first).T @ orthonormalise(second), compute_uv=False)
    return np.arccos(cosines.clip(max=1.0))


@dataclass(frozen=True)
class Geodesic:
    """The plane turns through `angles` while the picture spins by `spin` within it."""

    start: Floats
    towards: Floats
    angles: Floats
    unturn: Floats
    spin: float

    @property
    def length(self) -> float:
        return float(np.sqrt(self.angles @ self.angles + self.spin**2))

    def at(self, fraction: float) -> Floats:
        turned = fraction * self.angles
        cosine, sine = np.cos(fraction * self.spin), np.sin(fraction * self.spin)
        plane = self.start * np.cos(turned) + self.towards * np.sin(turned)
        return plane @ self.unturn @ np.array([[cosine, -sine], [sine, cosine]])


def geodesic(first: Floats, second: Floats) -> Geodesic:
    """The path from one orthonormal basis that ends exactly on another."""
    left, cosines, right = np.linalg.svd(first.T @ second)
    if np.linalg.det(left @ right) < 0:
        # No spin makes a mirror image, so the plane turns over, the long way round.
        right[1], cosines[1] = -right[1], -cosines[1]
    start, end = first @ left, second @ right.T
    towards = end - start * cosines
    sines = np.linalg.norm(towards, axis=0)
    towards /= np.where(sines > 1e-9, sines, np.inf)
    if cosines[1] < 0 and sines[1] <= 1e-9 and len(first) > 2:
        towards[:, 1] = np.linalg.qr(start, mode="complete")[0][:, 2]
    spin = left @ right
    angles = np.arctan2(sines, cosines)
    return Geodesic(start, towards, angles, left.T, float(np.arctan2(spin[1, 0], spin[0, 0])))


def without_spin(planes: list[Floats]) -> list[Floats]:
    """The same planes, each turned to face the next. The last is kept as it is."""
    aligned = [planes[-1]]
    for plane in reversed(planes[:-1]):
        left, _, right = np.linalg.svd(plane.T @ aligned[-1])
        aligned.append(plane @ left @ right)
    return aligned[::-1]


def path_length(planes: Floats) -> float:
    return sum(geodesic(first, second).length for first, second in pairwise(planes))


def interpolate(planes: Floats, frames: int) -> Floats:
    """Frames at constant angular speed, from the first plane to exactly the last."""
    legs = [leg for pair in pairwise(planes) if (leg := geodesic(*pair)).length > 1e-9]
    if not legs:
        return np.repeat(planes[-1:], frames, axis=0)
    ends = np.cumsum([leg.length for leg in legs])
    path = []
    for distance in np.linspace(0, ends[-1], frames)[:-1]:
        number = int(np.searchsorted(ends, distance))
        path.append(legs[number].at(1 - (ends[number] - distance) / legs[number].length))
    return np.array([*path, planes[-1]])
