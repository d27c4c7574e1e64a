"""The fitted clusters as plain arrays, and any row's probability of each."""

from dataclasses import dataclass

import numpy as np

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


def cluster_probabilities(model: ClusterModel, transforms: Transforms, values: Floats) -> Floats:
    """Rows × clusters, for rows in the input's units with the columns of `transforms`."""
    members = model.owners[:, None] == np.arange(model.owners.max() + 1)
    probabilities = np.ones((len(values), members.shape[1]))
    for start in range(0, len(values) if members.shape[1] > 1 else 0, _ROWS_PER_CHUNK):
        rows = slice(start, start + _ROWS_PER_CHUNK)
        points = (transforms.apply(values[rows]) - model.centre) @ model.matrix
        probabilities[rows] = model.mixture.memberships(points)[0].T @ members
    return probabilities


def assign_clusters(model: ClusterModel, transforms: Transforms, values: Floats) -> Ints:
    """Each row's most probable cluster, from 0."""
    chunks = np.array_split(values, len(values) // _ROWS_PER_CHUNK + 1)
    return np.concatenate(
        [cluster_probabilities(model, transforms, rows).argmax(axis=1) for rows in chunks]
    )
