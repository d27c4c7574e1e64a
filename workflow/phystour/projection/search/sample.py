"""The rows that a search works on, and the coordinates in which it moves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.subsample import subsample
from phystour.projection.indexes.index import GradientsFor, Index
from phystour.projection.indexes.whiten import sparing_far_groups
from phystour.projection.search.ascent import Surface

# A Gaussian row lies beyond the limit for outliers with a chance under exp(−this).
_OUTLIER_SURPRISE = 14.0
_MAX_TRIMMED = 0.1
_MAX_TRIMMING_PASSES = 8


@dataclass(frozen=True)
class Sample:
    table: Floats
    weights: Floats
    groups: Ints | None

    def take(self, rows: Ints) -> "Sample":
        groups = None if self.groups is None else self.groups[rows]
        return Sample(self.table[rows], self.weights[rows], groups)

    def at_most(self, size: int, rng: np.random.Generator) -> "Sample":
        """No more than `size` rows, none without weight, sorted by group."""
        sample = self
        if len(self.weights) > size:
            drawn = subsample(self.table, self._appeal(), size, rng)
            part = self.take(drawn.rows)
            weights = drawn.weights * (part.weights / self._appeal()[drawn.rows])
            sample = Sample(
                part.table, moments.normalised_weights(weights) * len(weights), part.groups
            )
        if not sample.weights.all():
            sample = sample.take(np.flatnonzero(sample.weights))
        if sample.groups is None:
            return sample
        return sample.take(np.argsort(sample.groups, kind="stable"))

    def _appeal(self) -> Floats:
        """Small groups get more than their share of a subsample, so that none is lost."""
        shares = moments.normalised_weights(self.weights)
        if self.groups is None:
            return shares
        return shares / np.sqrt(np.bincount(self.groups, shares).clip(min=1e-300))[self.groups]

    @cached_property
    def core(self) -> "Sample":
        """Without far outliers: they are peeled off by Mahalanobis distance, while they are few."""
        sample, allowed = self, (1 - _MAX_TRIMMED) * self.weights.sum()
        for _ in range(_MAX_TRIMMING_PASSES):
            centred = sample.table - moments.mean(sample.table, sample.weights)
            white = centred @ moments.whitening(centred, sample.weights)
            # The tail bound for χ² of Laurent and Massart (2000).
            limit = np.square(np.sqrt(white.shape[1]) + np.sqrt(_OUTLIER_SURPRISE))
            inside = np.einsum("ij,ij->i", white, white) <= limit + _OUTLIER_SURPRISE
            near = sparing_far_groups(1.0 * inside, sample.weights, sample.groups) > 0
            if near.all() or sample.weights[near].sum() < allowed:
                break
            sample = sample.take(np.flatnonzero(near))
        return sample

    def merit(self, index: Index, plane: Floats) -> float:
        """The index, turned so that high is interesting."""
        return index.sign * index.at(self.table, plane, self.weights, self.groups)

    @cached_property
    def covariance(self) -> Floats:
        return moments.covariance(self.table, self.weights)

    def whitening(self, directions: Floats) -> Floats:
        """Combinations of `directions` with unit covariance. Those without spread are left out."""
        variances, axes = np.linalg.eigh(directions.T @ self.covariance @ directions)
        real = variances > moments.NULL_VARIANCE * variances[-1]
        return directions @ axes[:, real] / np.sqrt(variances[real])

    def directions(self) -> Floats:
        """An orthonormal basis of the directions in which the rows spread."""
        variances, directions = np.linalg.eigh(self.covariance)
        return directions[:, variances > moments.NULL_VARIANCE * variances[-1]]


@dataclass(frozen=True)
class Space:
    """Coordinates for climbing: the sample's table times `basis`."""

    sample: Sample
    basis: Floats
    coordinates: Floats
    """Dimensions × rows."""

    @staticmethod
    def plain(sample: Sample, directions: Floats) -> "Space":
        return Space(sample, directions, directions.T @ sample.table.T)

    @staticmethod
    def whitened(sample: Sample, directions: Floats) -> "Space":
        """Every orthonormal frame in this space gives a whitened view."""
        centred = (sample.table - moments.mean(sample.table, sample.weights)) @ directions
        variances, axes = np.linalg.eigh(moments.covariance(centred, sample.weights))
        # Trimming or subsampling may have taken all the spread of a direction.
        real = variances > moments.NULL_VARIANCE * variances[-1]
        whitening = axes / np.sqrt(np.where(real, variances, 1.0))
        whitening = whitening[:, -max(2, real.sum()) :]
        return Space(sample, directions @ whitening, whitening.T @ centred.T)

    @staticmethod
    def of(index: Index, sample: Sample, directions: Floats) -> "Space":
        sample = sample.core if index.trims else sample
        return (Space.whitened if index.whitens else Space.plain)(sample, directions)

    @property
    def dimensions(self) -> int:
        return len(self.coordinates)

    @property
    def rows(self) -> int:
        return len(self.sample.weights)

    @cached_property
    def inverse(self) -> Floats:
        """Takes a direction of the table to the nearest one here."""
        return np.asarray(np.linalg.pinv(self.basis))

    def frames(self, planes: Floats) -> Floats:
        """Planes of the table as frames here, without what lies outside this space."""
        return orthonormal_frames((self.inverse @ planes).swapaxes(-1, -2))

    def planes(self, frames: Floats) -> Floats:
        return orthonormal_frames(frames @ self.basis.T).swapaxes(-1, -2)

    def surface(self, gradients_for: GradientsFor) -> Surface:
        gradients = gradients_for(self.sample.weights, self.sample.groups)

        def evaluate(frames: Floats) -> tuple[Floats, Floats]:
            views = frames.reshape(-1, self.dimensions) @ self.coordinates
            values = gradients(views.reshape(len(frames), 2, -1))
            return values, (views @ self.coordinates.T).reshape(frames.shape)

        return evaluate


def orthonormal_frames(frames: Floats) -> Floats:
    """Gram–Schmidt on any stack of frames. Parallel or null directions get a stand-in."""
    planes, triangles = np.linalg.qr(frames.swapaxes(-1, -2))
    signs = np.where(np.diagonal(triangles, axis1=-2, axis2=-1) < 0, -1.0, 1.0)
    return np.ascontiguousarray(planes.swapaxes(-1, -2) * signs[..., None])
