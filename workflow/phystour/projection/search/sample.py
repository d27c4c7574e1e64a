"""The rows that a search works on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.subsample import subsample
from phystour.projection.indexes.index import Index
from phystour.projection.indexes.whiten import sparing_far_groups
from phystour.projection.tours.geodesic import orthonormalise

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
            sample = replace(part, weights=moments.normalised_weights(weights) * len(weights))
        if not sample.weights.all():
            sample = sample.take(np.flatnonzero(sample.weights))
        if sample.groups is None:
            return sample
        return sample.take(np.argsort(sample.groups, kind="stable"))

    def _appeal(self) -> Floats:
        """Small groups get more than their share of a subsample, so that none is lost."""
        normalised = moments.normalised_weights(self.weights)
        if self.groups is None:
            return normalised
        return (
            normalised / np.sqrt(np.bincount(self.groups, normalised).clip(min=1e-300))[self.groups]
        )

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

    def merit_of_view(self, index: Index, xy: Floats) -> float:
        return index.sign * index.score(xy, self.weights, self.groups)

    def solved(self, index: Index, directions: Floats) -> Floats:
        """The best plane among the directions, for an index that has it in closed form."""
        assert index.solve is not None
        within = index.solve(self.table @ directions, self.weights, self.groups)
        return orthonormalise(directions @ within)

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
