"""How often the mixture's errors, the KDE and the test for modes are right on simulated columns.

python benchmarks/density_accuracy.py [REPEATS]
"""

import sys

import numpy as np
from scipy import stats

from phystour import fit_mixture
from phystour.core.sampling import describe_sampling, kish_size
from phystour.core.ties import find_ties
from phystour.density.domain import observe
from phystour.density.kernel.smooth import smooth
from phystour.density.modes import find_modes
from phystour.density.support import Support

CIRCLE = Support(-np.pi, np.pi, periodic=True)
TRUTH = np.array([[0.6, 0.0, 0.5], [0.4, 2.0, 0.8]])


def two_normals(y):
    return sum(weight * stats.norm.pdf(y, mean, sd) for weight, mean, sd in TRUTH)


def metropolis(density, steps, chains, rng):
    """Chains × steps, after a warm-up."""
    here, path = np.full(chains, 0.5), []
    for _ in range(steps + 200):
        trial = here + rng.normal(0, 1, chains)
        here = np.where(rng.random(chains) * density(here) < density(trial), trial, here)
        path.append(here)
    return np.array(path[200:]).T


def independent(rng):
    members = (rng.random(2000) > TRUTH[0, 0]).astype(int)
    return rng.normal(TRUTH[members, 1], TRUTH[members, 2]), {}


def reweighted(rng):
    y = rng.normal(0.3, 2, 4000)
    return y, {"weights": two_normals(y) / stats.norm.pdf(y, 0.3, 2)}


def coverage(repeats, rng):
    chains = metropolis(two_normals, 20_000, repeats, rng)
    kinds = {
        "independent rows": [independent(rng) for _ in range(repeats)],
        "importance weights": [reweighted(rng) for _ in range(repeats)],
        "Metropolis chain": [(y, {"weight_kind": "chain"}) for y in chains],
    }
    print("| Two log-normals | Parameters within 1 error | Within 2 |\n|---|---|---|")
    for kind, columns in kinds.items():
        pulls = []
        for y, options in columns:
            found = fit_mixture(np.exp(y), components=2, **options).components
            values = np.array([[one.weight, one.mean, one.sd] for one in found])
            pulls.append(np.abs(values - TRUTH) / [list(one.errors.values()) for one in found])
        within = [np.mean(np.array(pulls) < errors) for errors in (1, 2)]
        print(f"| {kind} | {within[0]:.0%} | {within[1]:.0%} |")


def total_variation(repeats, rng):
    cases = {
        "half-normal": (stats.halfnorm(), stats.halfnorm(scale=1.6), Support(0)),
        "uniform": (stats.uniform(), stats.truncexpon(1), Support(0, 1)),
        "von Mises": (stats.vonmises(2), stats.uniform(-np.pi, 2 * np.pi), CIRCLE),
    }
    print("\n| KDE at 10,000 effective rows | Total variation, median | Largest |\n|---|---|---|")
    for name, (target, proposal, support) in cases.items():
        distances = []
        for _ in range(repeats):
            x = proposal.rvs(30_000, random_state=rng)
            weights = target.pdf(x) / proposal.pdf(x)
            rows = int(len(x) * 10_000 / kish_size(weights))
            column = observe(x[:rows], describe_sampling(x[:rows], weights[:rows]), "x", support)
            curve = smooth(column.distribution, column.effective_rows, support).curve
            overlap = np.trapezoid(np.minimum(curve.density, target.pdf(curve.grid)), curve.grid)
            distances.append(1 - overlap)
        print(f"| {name} | {np.median(distances):.1%} | {max(distances):.1%} |")


def modes(repeats, rng):
    chains = iter(metropolis(lambda y: 1.0 * (np.abs(y) < 3), 5000, repeats, rng))

    def tilted():
        x = rng.random(2000) ** 2
        return x, {"weights": np.sqrt(x)}

    cases = {
        "uniform": lambda: (rng.random(2000), {}),
        "uniform, importance weights": tilted,
        "uniform, Metropolis chain": lambda: (next(chains), {"weight_kind": "chain"}),
        "uniform, rounded to 20 values": lambda: (rng.integers(20, size=2000) / 20, {}),
        "uniform, resampled with repeats": lambda: (rng.choice(rng.random(500), 2000), {}),
        "uniform, periodic": lambda: (rng.uniform(-np.pi, np.pi, 2000), {}),
        "two normals 4 σ apart, 500 rows": lambda: (rng.normal(rng.choice([0, 4], 500)), {}),
    }
    print("\n| Column | Called multimodal at the 1% level |\n|---|---|")
    for name, simulate in cases.items():
        support, count = CIRCLE if "periodic" in name else Support(), 0
        for _ in range(repeats):
            x, options = simulate()
            column = observe(x, describe_sampling(x, **options), "x", support, ties=find_ties(x))
            count += find_modes(name, column, columns_tested=1) is not None
        print(f"| {name} | {count / repeats:.1%} |")


if __name__ == "__main__":
    repeats, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 100, np.random.default_rng(0)
    coverage(repeats, rng)
    total_variation(repeats, rng)
    modes(5 * repeats, np.random.default_rng(0))
