"""The fitted clusters as plain arrays, and any row's probability of each."""

from dataclasses import dataclass, field

import numpy as np

from phystour.clusters.clump import Clump
from phystour.clusters.mixture import Mixture
from phystour.core.arrays import Floats, Ints
from phystour.prepare.preparation import Transforms

_ROWS_PER_CHUNK = 5_000


@dataclass(frozen=True)
class ClusterModel:
    """Gaussians in (transformed columns − centre) @ matrix. Those of k-means are equal spheres,
    so the most probable is the nearest."""

    centre: Floats
    matrix: Floats
    mixture: Mixture
    owners: Ints
    """Each Gaussian's cluster, from 0."""
    clumps: list[Clump] = field(default_factory=list)
    """The overdensities, which are numbered after the other clusters."""


def cluster_probabilities(model: ClusterModel, transforms: Transforms, values: Floats) -> Floats:
    """Rows × clusters, for rows in the input's units with the columns of `transforms`."""
    members = model.owners[:, None] == np.arange(model.owners.max() + 1)
    ordinary = members.shape[1]
    probabilities = np.ones((len(values), ordinary + len(model.clumps)))
    for start in range(0, len(values) if probabilities.shape[1] > 1 else 0, _ROWS_PER_CHUNK):
        chunk = probabilities[start : start + _ROWS_PER_CHUNK]
        transformed = transforms.apply(values[start : start + _ROWS_PER_CHUNK])
        if ordinary > 1:
            points = (transformed - model.centre) @ model.matrix
            chunk[:, :ordinary] = model.mixture.memberships(points)[0].T @ members
        if model.clumps:
            chunk[:, ordinary:] = np.transpose([clump.odds(transformed) for clump in model.clumps])
            chunk /= chunk.sum(axis=1, keepdims=True)
    return probabilities


def assign_clusters(
    model: ClusterModel, transforms: Transforms, values: Floats
) -> tuple[Ints, Floats]:
    """Each row's most probable cluster, from 0, and its probability."""
    chunks = np.array_split(values, len(values) // _ROWS_PER_CHUNK + 1)
    parts = (cluster_probabilities(model, transforms, rows) for rows in chunks)
    codes, highest = zip(*((part.argmax(axis=1), part.max(axis=1)) for part in parts), strict=True)
    return np.concatenate(codes), np.concatenate(highest)
