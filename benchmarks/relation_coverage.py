"""How often a relation's 95% intervals cover the true exponents, and how often independent columns
are given a relation. All tables are simulated.

    python benchmarks/relation_coverage.py [RUNS]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from phystour import find_relations
from phystour.core.arrays import Floats

Draws = tuple[Floats, dict[str, Any]]
"""Three independent columns and the noise, and what `find_relations` is told about the rows."""
EXPONENTS = {"a": 1.5, "b": -0.7}


def independent(rows: int) -> Callable[[np.random.Generator], Draws]:
    return lambda rng: (rng.standard_normal((rows, 4)), {})


def uneven_noise(rng: np.random.Generator) -> Draws:
    draws = rng.standard_normal((500, 4))
    draws[:, 3] = rng.standard_t(5, 500) * np.exp(0.5 * draws[:, 0]) / 2
    return draws, {}


def importance(rng: np.random.Generator) -> Draws:
    draws = rng.normal(0, 2, (2000, 4))
    return draws, {"weights": np.exp(-3 / 8 * np.square(draws).sum(axis=1))}


def chain(memory: float) -> Callable[[np.random.Generator], Draws]:
    def draw(rng: np.random.Generator) -> Draws:
        steps = np.sqrt(1 - memory**2) * rng.standard_normal((6000, 4))
        return lfilter([1], [1, -memory], steps, axis=0)[1000:], {"weight_kind": "chain"}

    return draw


SAMPLERS = {
    "40 independent rows": independent(40),
    "1,000 independent rows": independent(1000),
    "500 rows, uneven heavy-tailed noise": uneven_noise,
    "2,000 importance-weighted rows": importance,
    "chain of 5,000, worth about 250": chain(0.9),
    "chain of 5,000, worth about 50": chain(0.98),
}


def covered(draws: Floats, options: dict[str, Any], seed: int) -> list[bool]:
    """For each exponent; a law that is not found with no hints covers nothing."""
    frame = pd.DataFrame(np.exp(0.4 * draws[:, :3]), columns=["a", "b", "unused"])
    frame["y"] = 2 * frame["a"] ** EXPONENTS["a"] * frame["b"] ** EXPONENTS["b"]
    frame["y"] *= np.exp(0.05 * draws[:, 3])
    for law in find_relations(frame, seed=seed, **options):
        if (law.target, law.form, law.terms.keys()) == ("y", "power", EXPONENTS.keys()):
            return [
                abs(law.terms[x] - true) <= 1.96 * law.errors[x] for x, true in EXPONENTS.items()
            ]
    return []


def main(runs: int) -> None:
    print("| Rows | Law found | Exponents covered | Relation in independent columns |")
    print("|---|---|---|---|")
    for name, sampler in SAMPLERS.items():
        found = hits = false = 0
        for seed in range(runs):
            draws, options = sampler(np.random.default_rng(seed))
            outcomes = covered(draws, options, seed)
            found, hits = found + bool(outcomes), hits + sum(outcomes)
            false += bool(
                find_relations(pd.DataFrame(np.exp(0.4 * draws[:, :3])), seed=seed, **options)
            )
        coverage = hits / (runs * len(EXPONENTS))
        print(f"| {name} | {found} of {runs} | {coverage:.1%} | {false} of {runs} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
