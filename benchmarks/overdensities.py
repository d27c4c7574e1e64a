"""How often the search finds a planted overdensity, and how often it reports one in a smooth
field. All tables are simulated.

    python benchmarks/overdensities.py [--tables 25] [--only planted|fields|nulls]
"""

import argparse
import time

import numpy as np
import pandas as pd

import phystour
from nulls import NULLS
from phystour.clusters.overdensities import find_overdensities
from phystour.prepare.preparation import Transforms


def correlated(rng, rows=5_000, columns=5):
    mixing = rng.standard_normal((columns, columns))
    return rng.standard_normal((rows, columns)) @ (mixing / np.linalg.norm(mixing, axis=0))


def curved(rng):
    along = rng.standard_normal(5_000)
    path = np.column_stack([along, along**2, np.sin(3 * along), np.cos(2 * along)])
    return path + rng.normal(0, 10 ** rng.uniform(-2.5, -0.5), path.shape)


FIELDS = {
    "skewed": lambda rng: np.exp(correlated(rng)),
    "heavy-tailed": lambda rng: correlated(rng) / np.sqrt(rng.chisquare(2, (5_000, 1))),
    "cusped": lambda rng: correlated(rng) * rng.lognormal(0, 1.5, (5_000, 1)),
    "bounded": lambda rng: rng.dirichlet(np.full(6, rng.uniform(0.3, 2)), 5_000)[:, :5],
    "clipped": lambda rng: correlated(rng).clip(-1, 1.5),
    "rounded": lambda rng: np.round(correlated(rng) * rng.uniform(2, 10)),
    "tightly correlated": lambda rng: rng.gamma(2, size=(5_000, 1)) + 0.03 * correlated(rng),
    "curved": curved,
}


def search(frame, seed):
    """Each overdensity's members, and the CPU seconds."""
    dataset, start = phystour.load(frame), time.process_time()
    hosts, rng = np.zeros(len(dataset.values), int), np.random.default_rng(seed)
    found = find_overdensities(dataset, Transforms(dataset.columns), hosts, rng)
    seconds = time.process_time() - start
    return [clump.probabilities(dataset.values.to_numpy()) > 0.5 for clump, _ in found], seconds


def planted(width, seed):
    """Precision, recall and seconds, for 200 of 20,000 rows that are compact in 3 of 10 columns."""
    rng = np.random.default_rng([seed, 4])
    values, is_member = rng.standard_normal((20_000, 10)), rng.permutation(20_000) < 200
    compact = np.ix_(is_member, rng.choice(10, 3, replace=False))
    values[compact] = rng.normal(rng.uniform(-1.5, 1.5, 3), width, (200, 3))
    found, seconds = search(pd.DataFrame(values).add_prefix("p"), seed)
    if len(found) != 1:
        return 0, 0, seconds
    return is_member[found[0]].mean(), found[0][is_member].mean(), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=25, help="of each field and null")
    parser.add_argument("--only", choices=["planted", "fields", "nulls"])
    options = parser.parse_args()
    if options.only in (None, "planted"):
        print("| Width | Found of 20 | Both above 0.8 | Precision | Recall | Seconds |")
        for width in (0.05, 0.1, 0.15):
            scores = np.array([planted(width, seed) for seed in range(20)])
            found, good = (scores[:, 0] > 0).sum(), (scores[:, :2] > 0.8).all(axis=1).sum()
            medians = " | ".join(f"{median:.2f}" for median in np.median(scores, axis=0))
            print(f"| {width} | {found} | {good} | {medians} |", flush=True)
    tables = {}
    if options.only in (None, "fields"):
        for name, draw in FIELDS.items():
            tables[name] = lambda rng, draw=draw: pd.DataFrame(draw(rng)).add_prefix("p")
    if options.only in (None, "nulls"):
        for name, draw in NULLS.items():
            tables[name] = lambda rng, draw=draw: draw(rng).table
    if tables:
        print(f"\n| Field | False alarms of {options.tables} | Seconds |")
    for name, draw in tables.items():
        seeds = range(options.tables)
        found, seconds = zip(
            *(search(draw(np.random.default_rng([seed, 2])), seed) for seed in seeds), strict=True
        )
        print(f"| {name} | {sum(map(bool, found))} | {np.median(seconds):.2f} |", flush=True)


if __name__ == "__main__":
    main()
