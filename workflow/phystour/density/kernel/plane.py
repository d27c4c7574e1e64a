"""The density of two columns, and the regions that hold a stated share of the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phystour.core import moments
from phystour.core.arrays import Floats, Ints

CELLS = 96
_PADDED_CELLS = 144
# In cells: the narrowest kernel that the grid resolves, and the widest that the padding holds.
_NARROWEST, _WIDEST = 0.7, (_PADDED_CELLS - CELLS) / 4
_PLUG_IN_ROUNDS, _SHAPING_ROUNDS = 3, 2
# Of the width that suits a normal: a spike of equal values would drive it to nothing.
_MIN_WIDTH = 0.25
# Curvature needs more smoothing than the density does, and so does the bias correction.
_PILOT_FACTOR, _FINAL_FACTOR = 1.5, 1.35


@dataclass(frozen=True)
class Regions:
    density: Floats
    """At the centres of CELLS × CELLS cells of the unit square; the first index is x."""
    levels: Floats
    """Per probability, the density above which that share of the weight lies."""
    at_rows: Floats


def highest_density_regions(
    xy: Floats,
    weights: Floats,
    effective_rows: float,
    probabilities: ArrayLike,
    periodic: tuple[bool, bool] = (False, False),
    narrowest: ArrayLike = (0.0, 0.0),
) -> Regions:
    """`xy` is scaled so that the unit square is drawn; its sides may be bounds of the data.

    Levels are quantiles of the density at the rows (Hyndman, 1996), so smoothing changes a
    region's shape but not what it holds. `narrowest` is the least kernel width along each axis.
    """
    normalised = moments.normalised_weights(weights)
    inside = np.all((xy >= 0) & (xy <= 1), axis=1)
    at_rows, density = np.zeros(len(xy)), np.zeros((CELLS, CELLS))
    if normalised[inside].any():
        cells, parts = _corners(xy[inside], periodic)
        binned = np.bincount(cells.ravel(), (parts * normalised[inside]).ravel(), CELLS**2)
        mass = binned.astype(np.float64).reshape(CELLS, CELLS)
        grid = _Grid(mass, periodic, np.asarray(narrowest) * CELLS)
        covariance = moments.covariance(xy[inside] * CELLS, normalised[inside])
        density = grid.estimate(covariance, effective_rows) * CELLS**2
        at_rows[inside] = (density.ravel()[cells] * parts).sum(axis=0)
    levels = moments.quantiles(at_rows, normalised, 1 - np.asarray(probabilities))
    return Regions(density, np.maximum(levels, 1e-6 * density.max()), at_rows)


def _corners(xy: Floats, periodic: tuple[bool, bool]) -> tuple[Ints, Floats]:
    """The four cells around each row, and the row's part in each."""
    cells, parts = [], []
    for column, wraps in zip(xy.T, periodic, strict=True):
        below, fraction = np.divmod(column * CELLS - 0.5, 1)
        pair = below.astype(np.int64) + np.arange(2)[:, None]
        cells.append(pair % CELLS if wraps else pair.clip(0, CELLS - 1))
        parts.append(np.stack([1 - fraction, fraction]))
    flat = cells[0][:, None] * CELLS + cells[1]
    return flat.reshape(4, -1), (parts[0][:, None] * parts[1]).reshape(4, -1)


class _Grid:
    """Binned rows, smoothed by Gaussian kernels that are renormalised at the square's sides."""

    def __init__(self, mass: Floats, periodic: tuple[bool, bool], narrowest: Floats) -> None:
        self.mass = mass
        self.size = tuple(CELLS if wraps else _PADDED_CELLS for wraps in periodic)
        self.floor = np.diag(np.clip(narrowest, _NARROWEST, _WIDEST) ** 2)
        self.spectra = self._transform(np.stack([mass, np.ones_like(mass)]))

    def estimate(self, covariance: Floats, effective_rows: float) -> Floats:
        """The kernel's shape follows the gradients of a pilot estimate, and its size is the
        asymptotically best for the pilot's curvature (Wand and Jones, 1995)."""
        shape, width = covariance, effective_rows ** (-1 / 6)
        for round_ in range(_PLUG_IN_ROUNDS):
            blurred, reach = self._blur(self.spectra, shape * (_PILOT_FACTOR * width) ** 2)
            if round_ < _SHAPING_ROUNDS:
                shape = _along_ridges(blurred / reach, covariance + self.floor)
            area = np.sqrt(np.linalg.det(shape))
            roughness = area * np.sum(_laplacian(blurred / reach, shape) ** 2)
            best = (2 * np.pi * effective_rows * max(roughness, 1e-30)) ** (-1 / 6)
            width = np.clip(best, _MIN_WIDTH * effective_rows ** (-1 / 6), width)
        kernel = shape * (_FINAL_FACTOR * width) ** 2
        blurred, reach = self._blur(self.spectra, kernel)
        plain = (blurred / reach).clip(min=1e-9 * blurred.max())
        # Smoothing the rows' ratio to a first estimate restores peaks and slopes at bounds
        # (Jones, Linton and Nielsen, 1995).
        ratio = self._blur(self._transform(self.mass / plain), kernel) / reach
        density = plain * ratio.clip(min=0)
        return density * (self.mass.sum() / density.sum())

    def _transform(self, cells: Floats) -> np.ndarray:
        return np.fft.rfft2(cells, self.size)

    def _blur(self, spectra: np.ndarray, covariance: Floats) -> Floats:
        shrink = _WIDEST / np.sqrt(np.diag(covariance)).clip(min=_WIDEST)
        (xx, xy), (_, yy) = covariance * np.outer(shrink, shrink) + self.floor
        u = 2 * np.pi * np.fft.fftfreq(self.size[0])[:, None]
        v = 2 * np.pi * np.fft.rfftfreq(self.size[1])
        damping = np.exp(-0.5 * (xx * u * u + 2 * xy * u * v + yy * v * v).clip(max=100))
        return np.fft.irfft2(spectra * damping, self.size)[..., :CELLS, :CELLS]


def _along_ridges(density: Floats, covariance: Floats) -> Floats:
    """A matrix of the same area that is long where the density changes slowly. For a normal
    density it is `covariance` again."""
    gradients = np.reshape(np.gradient(density), (2, -1))
    steepness, precision = gradients @ gradients.T, np.linalg.inv(covariance)
    steepness /= max(np.trace(steepness @ covariance), 1e-300)
    shape = np.linalg.inv(steepness + 0.05 * precision)
    return shape * np.sqrt(np.linalg.det(covariance) / np.linalg.det(shape))


def _laplacian(density: Floats, shape: Floats) -> Floats:
    """In the coordinates in which `shape` is the identity."""
    xx, yy = np.diff(density, 2, axis=0)[:, 1:-1], np.diff(density, 2, axis=1)[1:-1]
    across = np.diff(np.diff(density, axis=0), axis=1)
    # Differencing along the ridge keeps a thin, tilted density from looking rough.
    rising = shape[0, 1] > 0
    xy = across[1:, 1:] + across[:-1, :-1] if rising else across[1:, :-1] + across[:-1, 1:]
    return shape[0, 0] * xx + shape[0, 1] * xy + shape[1, 1] * yy
