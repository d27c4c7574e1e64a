"""Weighted k-means, by scikit-learn, as a mixture of equal spheres."""

import numpy as np

from phystour.clusters.mixture import Mixture
from phystour.core.arrays import Floats

_MIN_RELATIVE_VARIANCE = 1e-8


def kmeans(
    scores: Floats, weights: Floats, k: int, starts: int, rng: np.random.Generator
) -> Mixture:
    """With k centres, or as many as there are distinct rows."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    k = min(k, len(np.unique(scores, axis=0)))
    # Its sums, and so its last digits, depend on the number of threads.
    with threadpool_limits(1):
        found = KMeans(k, n_init=starts, random_state=int(rng.integers(2**32)))
        found.fit(scores, sample_weight=weights)
    dimensions = scores.shape[1]
    variance = max(found.inertia_ / dimensions, _MIN_RELATIVE_VARIANCE * scores.var())
    spheres = np.tile(variance * np.eye(dimensions), (k, 1, 1))
    return Mixture(np.full(k, 1 / k), found.cluster_centers_, spheres)
