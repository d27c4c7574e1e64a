"""A plane that may become a view, and the coordinates in which the default search finds one."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.search.pruning import is_pruned
from phystour.projection.search.sample import Sample
from phystour.projection.search.view import Standing
from phystour.projection.tours.geodesic import orthonormalise


@dataclass(frozen=True)
class Candidate:
    path: Floats
    """The planes of the winning start. The last is the result."""
    ends: Floats
    """The plane at which each start was left."""
    standing: Standing = field(default_factory=Standing)

    @property
    def plane(self) -> Floats:
        return self.path[-1]

    def marked(self, **standing: Any) -> "Candidate":
        return replace(self, standing=replace(self.standing, **standing))

    def then(self, *planes: Floats) -> "Candidate":
        return replace(self, path=np.concatenate([self.path, planes]))


@dataclass(frozen=True)
class Columns:
    """Standardised columns, and the table that is searched: `values.table @ loadings`."""

    values: Sample
    loadings: Floats
    groups_are_sources: bool = False
    """Then they matter only to the margins, which each source has for itself."""

    @cached_property
    def searched(self) -> Sample:
        groups = None if self.groups_are_sources else self.values.groups
        return Sample(self.values.table @ self.loadings, self.values.weights, groups)

    def used_by(self, plane: Floats) -> list[int]:
        return np.flatnonzero(~is_pruned(self.loadings @ plane)).tolist()

    def directions(self, used: list[int]) -> Floats:
        """An orthonormal basis of the directions whose views combine only these columns."""
        vectors, sizes, _ = np.linalg.svd(self.inverse[:, used], full_matrices=False)
        return vectors[:, sizes > 1e-9 * sizes.max()]

    def own_directions(self, plane: Floats) -> Floats:
        return self.directions(self.used_by(plane))

    def nearest(self, other: "Columns", plane: Floats) -> Floats:
        """The plane, in the same columns, that shows most nearly what `plane` shows in `other`."""
        directions = self.own_directions(plane)
        both = np.hstack([other.searched.table @ plane, self.searched.table @ directions])
        covariance = replace(self.values, table=both).core.covariance
        fit = np.linalg.lstsq(covariance[2:, 2:], covariance[2:, :2])[0]
        return orthonormalise(directions @ fit)

    @cached_property
    def inverse(self) -> Floats:
        """Takes loadings on the columns to the direction that shows them."""
        return np.asarray(np.linalg.pinv(self.loadings))
