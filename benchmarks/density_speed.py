"""The KDE beside SciPy's gaussian_kde, and the mixture fit beside GaussianMixture.

    python benchmarks/density_speed.py [ROWS]

The column is simulated: three overlapping log-normals. Times are CPU seconds on one thread.
"""

import sys
import time

import numpy as np
from scipy.stats import gaussian_kde
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from phystour import fit_mixture
from phystour.density.distribution import weighted_distribution
from phystour.density.kernel.kde import kde
from phystour.density.kernel.smooth import smooth
from phystour.density.support import Support
from timing import best_seconds

GRID_POINTS = 1000
WEIGHTS, MEANS, SDS = np.array([[0.5, 0.3, 0.2], [0.0, 2.0, 5.0], [0.6, 0.8, 1.3]])


def timed(work, repeats=1):
    results = []
    seconds = best_seconds(lambda: results.append(work()), repeats, time.process_time)
    return seconds, results[-1]


def row(task, peer, ours, theirs, agreement):
    print(f"| {task} | {peer} | {ours:.3f} | {theirs:.2f} | {theirs / ours:,.1f} | {agreement} |")


def compare_kde(values):
    weights, grid = np.ones(len(values)), np.linspace(values.min(), values.max(), GRID_POINTS)
    choosing, curve = timed(
        lambda: smooth(weighted_distribution(values, weights), len(values), Support()).curve, 3
    )
    bandwidth = curve.bandwidth
    ours, found = timed(lambda: kde(values, weights, bandwidth, Support()).at(grid), 5)
    theirs, exact = timed(lambda: gaussian_kde(values, bandwidth / values.std(ddof=1))(grid))
    agreement = f"largest difference {np.abs(found - exact).max() / exact.max():.1e} of the peak"
    row("KDE", "gaussian_kde", ours, theirs, agreement)
    row("KDE, choosing the bandwidth too", "gaussian_kde", choosing, theirs, "")


def compare_mixture(values):
    x, column = np.exp(values), values[:, None]
    ours, mixture = timed(lambda: fit_mixture(x, components=3), 3)
    for tolerance in (1e-3, 1e-7):
        peer = GaussianMixture(3, tol=tolerance, max_iter=1000, random_state=0)
        theirs, _ = timed(lambda peer=peer: peer.fit(column))
        lead = mixture.log_likelihood - peer.score(column) * len(values)
        name = f"GaussianMixture, tol {tolerance:g}"
        row("3 log-normals", name, ours, theirs, f"our ln L is higher by {lead:,.2f}")


def main(rows):
    rng = np.random.default_rng(0)
    members = rng.choice(len(WEIGHTS), rows, p=WEIGHTS)
    values = rng.normal(MEANS[members], SDS[members])
    print(f"| {rows:,} rows | Peer | phystour [s] | Peer [s] | Times faster | Agreement |")
    print("|---|---|---|---|---|---|")
    with threadpool_limits(1):
        compare_kde(values)
        compare_mixture(values)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
