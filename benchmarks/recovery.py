"""How often `phystour.pursue`, with its defaults, finds a plane hidden in simulated tables.

    python benchmarks/recovery.py [--first-seed N] [--seeds N] [--only WORD]

A search succeeds when both principal angles to the true plane are under 15°. The exit status is 1
if a target is missed.
"""

import argparse
import sys
import time
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

import phystour
from phystour.projection.tours.geodesic import principal_angles
from phystour.simulate.planted import planted

_FOUND_WITHIN = 15
_TARGETS_OUT_OF = 20


class Problem(NamedTuple):
    name: str
    shape: str
    columns: int
    rows: int
    target: int | None


PROBLEMS = (
    *(Problem("entropy", "pipe", columns, 1_000, 19) for columns in (6, 12, 20)),
    Problem("entropy", "pipe", 56, 4_000, 16),
    *(Problem("entropy", "sine", columns, 1_000, 19) for columns in (6, 12, 20, 56)),
    Problem("entropy", "spiral", 6, 1_000, 19),
    Problem("entropy", "spiral", 12, 1_000, 17),
    Problem("entropy", "spiral", 20, 1_000, None),
    Problem("entropy", "spiral", 20, 4_000, 18),
    *(
        Problem("entropy", shape, 12, 1_000, None)
        for shape in ("wave", "cross", "clusters", "lattice", "parabola")
    ),
    Problem("holes", "pipe", 12, 1_000, 18),
    *(Problem(name, "sine", 12, 1_000, 18) for name in ("splines", "dcor", "tic")),
    Problem("skinny", "spiral", 6, 1_000, 15),
)


def attempt(problem: Problem, seed: int) -> tuple[float, float]:
    """The error in degrees, and the CPU seconds spent."""
    rng = np.random.default_rng([seed, problem.columns, problem.rows])
    table, truth = planted(problem.shape, problem.rows, problem.columns, rng)
    start = time.process_time()
    [view] = phystour.pursue(table, problem.name, seed=seed)
    return np.degrees(principal_angles(view.basis, truth).max()), time.process_time() - start


def main(problems: list[Problem], seeds: range) -> int:
    print("| Index | Shape | Columns | Rows | Found | Target | Median error | Median CPU s |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    any_missed = False
    for problem in problems:
        name, shape, columns, rows, target = problem
        errors, seconds = np.transpose([attempt(problem, seed) for seed in seeds])
        found = int(np.sum(errors < _FOUND_WITHIN))
        missed = target is not None and found * _TARGETS_OUT_OF < target * len(seeds)
        wanted = "" if target is None else f"{target}/{_TARGETS_OUT_OF}" + " (missed)" * missed
        cells = name, shape, str(columns), f"{rows:,}", f"{found}/{len(seeds)}", wanted
        medians = f"{np.median(errors):.1f}°", f"{np.median(seconds):.1f}"
        print("|", " | ".join([*cells, *medians]), "|", flush=True)
        any_missed |= missed
    return int(any_missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1_000)
    parser.add_argument("--seeds", type=int, default=_TARGETS_OUT_OF)
    parser.add_argument("--only", help="an index or a shape")
    options = parser.parse_args()
    chosen = [one for one in PROBLEMS if options.only in (None, one.name, one.shape)]
    if not chosen:
        parser.error(f"No problem has the index or shape '{options.only}'.")
    with threadpool_limits(1):
        sys.exit(main(chosen, range(options.first_seed, options.first_seed + options.seeds)))
