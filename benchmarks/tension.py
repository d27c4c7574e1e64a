"""The tension between simulated posteriors against its exact value.

python benchmarks/tension.py [accuracy] [bounds] [consistent] [derived]
"""

import sys
import time
from itertools import cycle, islice, product

import numpy as np
import pandas as pd

import phystour
from phystour.posterior.tension import compare_runs
from phystour.simulate.tension import Pair

PARAMETERS = (2, 5, 10, 20)
DRAWN = ("independent", "chain", "weighted")
ROWS, ROWS_OF_CONSISTENT_PAIRS = 20_000, 2_000


def with_derived(runs, rng):
    """Eight more columns, each a smooth function of two parameters, as a sampler derives them."""
    first = next(iter(runs.values())).drop(columns=["weight", "chain"], errors="ignore")
    centre, spread = first.mean(), first.std()
    mixes = [(rng.choice(first.columns, 2, replace=False), rng.normal(size=2)) for _ in range(8)]

    def derived(run):
        standard = (run[first.columns] - centre) / spread
        return {f"d{k}": np.exp(0.05 * standard[two] @ mix) for k, (two, mix) in enumerate(mixes)}

    return {name: run.assign(**derived(run)) for name, run in runs.items()}


def measure(parameters, curved, drawn, sigma, rows, seed, derive=False):
    """Without a `sigma`, the runs are consistent and differ by chance."""
    rng, pair = np.random.default_rng(seed), Pair(parameters, curved)
    shift = pair.chance_shift(rng) if sigma is None else pair.shift_of(sigma, rng)
    runs = pair.samples(shift, rows, drawn, rng)
    dataset = phystour.load(with_derived(runs, rng) if derive else runs, kind="posterior")
    start = time.process_time()
    [found] = compare_runs(dataset, seed).pairs
    return {
        "parameters": parameters,
        "shape": "curved" if curved else "Gaussian",
        "drawn": drawn,
        "exact": round(pair.sigma(shift), 2),
        "found": found.sigma,
        "error": found.error,
        "is_bound": found.is_bound,
        "seconds": time.process_time() - start,
    }


def accuracy():
    cases = product(PARAMETERS, (False, True), DRAWN[1:], (2, 3, 4))
    table = pd.DataFrame(measure(*case, ROWS, seed) for seed, case in enumerate(cases))
    table["miss"] = table.found - table.exact
    for key in ("exact", "parameters", "drawn"):
        misses = table.groupby(["shape", key]).miss
        print(misses.agg(mean="mean", largest=lambda miss: miss.abs().max()).round(2), "\n")
    far = table[(table.miss.abs() > 0.25) | table.is_bound]
    print(f"{len(far)} of {len(table)} miss by more than 0.25σ or are bounds\n{far.round(2)}")
    print(f"Within two stated errors: {(table.miss.abs() < 2 * table.error).mean():.0%}")
    print(f"CPU seconds for a pair: {table.seconds.mean():.1f}, at most {table.seconds.max():.1f}")


def bounds():
    cases = product((2, 10), (False, True), ["chain"], [6], (2_000, ROWS))
    table = pd.DataFrame(measure(*case, seed) for seed, case in enumerate(cases))
    true = table.is_bound & (table.found < table.exact)
    print(f"{true.sum()} of {len(table)} pairs at 6σ get a true bound,", end=" ")
    print(f"from {table.found.min():.1f}σ to {table.found.max():.1f}σ")


def consistent(derive=False):
    cases = islice(cycle(product(PARAMETERS, (False, True), DRAWN)), 200)
    table = pd.DataFrame(
        measure(*case, None, ROWS_OF_CONSISTENT_PAIRS, 1000 + seed, derive)
        for seed, case in enumerate(cases)
    )
    for sigma in (1, 2, 3):
        found, exact = ((table[key] > sigma).sum() for key in ("found", "exact"))
        print(f"Of {len(table)} consistent pairs, {found} exceed {sigma}σ; by exact values {exact}")


def derived():
    consistent(derive=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, bounds, consistent, derived)}
    for name in sys.argv[1:] or parts:
        parts[name]()
