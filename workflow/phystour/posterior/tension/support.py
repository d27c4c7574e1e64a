"""Whether the samples bear out the fitted density of the differences at zero.

Gaussians fill in the hollow of a curved posterior. Where zero lies there, beyond every difference
that is counted, only a kernel estimate from all pairs of samples can show it.
"""

from dataclasses import replace

import numpy as np

from phystour.core import moments
from phystour.posterior.tension.mixture import Mixture, least_gaussian_plane
from phystour.posterior.tension.samples import Samples

# In standard deviations of the differences.
_BANDWIDTH, _BIN, _REACH = 0.15, 0.1, 12.0


def support_at_zero(differences: Mixture, first: Samples, second: Samples) -> float:
    """The samples' density over the model's, both smoothed, in the least Gaussian plane."""
    plane = least_gaussian_plane(differences)
    size = plane.shape[1]
    edges = np.arange(-_REACH, _REACH, _BIN)
    middle = (first.mean + second.mean) / 2
    one, other = (
        np.histogramdd(
            (run.values - middle) @ plane,
            [edges] * size,
            weights=moments.normalised_weights(run.weights),
        )[0]
        for run in (first, second)
    )
    steps = (edges[1:, None] - edges[1:]) / _BANDWIDTH
    kernel = np.exp(-(steps**2) / 2) / (_BANDWIDTH * np.sqrt(2 * np.pi))
    for _ in range(size):
        other = (kernel @ other).T
    flat = differences.mapped(plane)
    blur = (_BANDWIDTH**2 + _BIN**2 / 6) * np.eye(size)
    fitted = replace(flat, covariances=flat.covariances + blur).log_density(np.zeros((1, size)))
    return float(np.sum(one * other) / max(np.exp(fitted[0]), 1e-300))
