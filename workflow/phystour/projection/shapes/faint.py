"""Knots and filaments that hold too few rows for a mixture to come upon them by itself."""

import numpy as np

from phystour.core.arrays import Bools
from phystour.projection.shapes.cloud import Cloud, excess_in_sigmas, turned, unit
from phystour.projection.shapes.gaussians import Gaussians, pruned

_CELLS, _REACH = 128, 3.2
_KNOTS, _FILAMENTS, _ANGLES = (0.035, 0.07, 0.14), ((0.03, 0.2), (0.07, 0.3)), 12
_MIN_SIGMAS, _MAX_SEEDS = 4.5, 12
_MAX_WIDTH_OF_A_RIDGE, _MIN_SIGMAS_OF_A_RIDGE = 0.2, 2.5


def with_faint_features(cloud: Cloud, mixture: Gaussians) -> Gaussians:
    """Seeds components where a matched filter finds more rows than the mixture expects."""
    seeds = _seeds(cloud, mixture)
    if seeds is None:
        return mixture
    richer = pruned((mixture + seeds).refined(cloud, 12), cloud, steps=3)
    return min(mixture, richer, key=lambda one: one.description_length(cloud))


def are_ridges(cloud: Cloud, mixture: Gaussians) -> Bools:
    """The thin components that hold more rows than either flank. Those that only build a wall or
    a plateau do not."""
    widths, lengths, directions = mixture.axes
    found = np.zeros(len(mixture), bool)
    for at in np.flatnonzero(widths < _MAX_WIDTH_OF_A_RIDGE):
        offsets = cloud.points - mixture.means[at]
        is_beside = np.abs(offsets @ directions[at]) < 1.5 * lengths[at]
        across = offsets @ turned(directions[at]) / widths[at]
        crest, *flanks = (
            cloud.count(is_beside & (np.abs(across - side) < 1.25)) for side in (0, -3.5, 3.5)
        )
        is_even = np.ptp(flanks) < crest - max(flanks)
        found[at] = is_even and excess_in_sigmas(crest, max(flanks)) > _MIN_SIGMAS_OF_A_RIDGE
    return found


def _seeds(cloud: Cloud, mixture: Gaussians) -> Gaussians | None:
    cell = 2 * _REACH / _CELLS
    centres = (np.arange(_CELLS) + 0.5) * cell - _REACH
    grid = np.stack(np.meshgrid(centres, centres, indexing="ij"), axis=-1).reshape(-1, 2)
    expected = mixture.density(grid) * cloud.size * cell**2
    counts = cloud.histogram(_CELLS, _REACH)
    spectrum = np.fft.rfft2((counts - expected.reshape(counts.shape)).astype(np.float32))
    across = 2 * np.pi * np.fft.fftfreq(_CELLS, cell).astype(np.float32)[:, None]
    up = 2 * np.pi * np.fft.rfftfreq(_CELLS, cell).astype(np.float32)
    shapes = [size**2 * np.eye(2) for size in _KNOTS] + [
        length**2 * np.outer(along, along) + width**2 * np.outer(turned(along), turned(along))
        for width, length in _FILAMENTS
        for along in unit(np.arange(_ANGLES) * np.pi / _ANGLES)
    ]
    areas = 4 * np.pi * np.sqrt(np.linalg.det(shapes)) / cell**2
    excesses, sigmas = np.empty((2, len(shapes), len(grid)), np.float32)
    for at, ((xx, xy), (_, yy)) in enumerate(np.array(shapes, np.float32)):
        kernel = np.exp(-np.minimum(xx * across**2 + 2 * xy * across * up + yy * up**2, 60) / 2)
        excesses[at] = np.fft.irfft2(spectrum * kernel).ravel() * areas[at]
        # The roots of Poisson counts have unit variance even where few are expected.
        floor = (expected * areas[at] + 1).astype(np.float32)
        sigmas[at] = 2 * (np.sqrt(np.maximum(floor + excesses[at], 0)) - np.sqrt(floor))
    cells = np.flatnonzero(sigmas.max(axis=0) > _MIN_SIGMAS)
    best = sigmas[:, cells].argmax(axis=0)
    left = sigmas[best, cells]
    chosen: list[int] = []
    while left.any() and len(chosen) < _MAX_SEEDS:
        chosen.append(top := int(left.argmax()))
        offsets, shape = grid[cells] - grid[cells[top]], shapes[best[top]] + 0.01 * np.eye(2)
        left[np.sum(offsets @ np.linalg.inv(shape) * offsets, axis=1) < 5] = 0
    if not chosen:
        return None
    shares = excesses[best[chosen], cells[chosen]].astype(np.float64) / cloud.size
    return Gaussians(shares, grid[cells[chosen]], np.array(shapes)[best[chosen]])
