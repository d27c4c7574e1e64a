"""The coordinates in which the starts of one search move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample
from phystour.projection.tours.geodesic import orthonormal_frames


@dataclass(frozen=True)
class Space:
    """The sample's table times `basis`."""

    sample: Sample
    basis: Floats
    coordinates: Floats
    """Dimensions × rows."""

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
        if index.whitens:
            return Space.whitened(sample, directions)
        return Space(sample, directions, directions.T @ sample.table.T)

    @property
    def dimensions(self) -> int:
        return len(self.coordinates)

    @property
    def rows(self) -> int:
        return len(self.sample.weights)

    @cached_property
    def single_coordinates(self) -> Floats:
        """In single precision, which is enough to find a hill and twice as fast."""
        return self.coordinates.astype(np.float32)

    @cached_property
    def inverse(self) -> Floats:
        """Takes a direction of the table to the nearest one here."""
        return np.asarray(np.linalg.pinv(self.basis))

    def frames(self, planes: Floats) -> Floats:
        """Planes of the table as frames here, without what lies outside this space."""
        return orthonormal_frames((self.inverse @ planes).mT)

    def planes(self, frames: Floats) -> Floats:
        return orthonormal_frames(frames @ self.basis.T).mT
