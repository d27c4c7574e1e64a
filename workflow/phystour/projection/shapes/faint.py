"""Knots and filaments that hold too few rows for a mixture to come upon them by itself."""

import numpy as np

from phystour.projection.shapes.cloud import Cloud, turned, unit
from phystour.projection.shapes.gaussians import Gaussians, pruned

_CELLS, _REACH = 128, 3.2
_KNOTS, _FILAMENTS, _ANGLES = (0.035, 0.07, 0.14), ((0.03, 0.2), (0.07, 0.3)), 12
_MIN_SIGMAS, _MAX_SEEDS = 4.5, 12


def with_faint_features(cloud: Cloud, mixture: Gaussians) -> Gaussians:
    """Seeds components where a matched filter finds more rows than the mixture expects."""
    seeds = _seeds(cloud, mixture)
    if seeds is None:
        return mixture
    richer = pruned((mixture + seeds).refined(cloud, 12), cloud, steps=3)
    return min(mixture, richer, key=lambda one: one.description_length(cloud))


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
