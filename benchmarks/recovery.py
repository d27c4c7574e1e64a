"""How often phystour, with its defaults, finds a plane hidden in simulated tables.

    python benchmarks/recovery.py [--first-seed N] [--seeds N] [--only WORD]

A search succeeds when both principal angles between its first view and the true plane are under
15°. The index `analyse` stands for `phystour.analyse(…).views`, whose time includes reading the
table and the stages that the views need. The exit status is 1 if a target is missed.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import phystour
from phystour.projection.tours.geodesic import principal_angles
from phystour.projection.views import SIGNIFICANCE_LEVEL
from phystour.simulate.planted import SHAPES, Planted, beside_margins, in_a_pair, planted, stream

_FOUND_WITHIN = 15
_TARGETS_OUT_OF = 20


def ring_beside_fluxes(rows: int, columns: int, rng: np.random.Generator) -> Planted:
    table = np.column_stack([*SHAPES["pipe"](rows, rng), rng.standard_normal((rows, 4))])
    rotation = np.linalg.qr(rng.standard_normal((6, 6)))[0]
    table = np.hstack([table @ rotation, rng.lognormal(0, 2, (rows, columns - 6))])
    return table, np.vstack([rotation[:2].T, np.zeros((columns - 6, 2))])


TABLES: dict[str, Callable[[int, int, np.random.Generator], Planted]] = {
    **{shape: partial(planted, shape) for shape in SHAPES},
    "ring beside fluxes": ring_beside_fluxes,
    "eight beside fluxes, flags and counts": partial(beside_margins, "eight"),
    "ring in a pair": partial(in_a_pair, "pipe"),
    "stream of 3%": partial(stream, 0.03),
}


class Problem(NamedTuple):
    name: str
    shape: str
    columns: int
    rows: int
    target: int | None


PROBLEMS = (
    Problem("analyse", "ring beside fluxes", 12, 2_000, 19),
    Problem("entropy", "eight beside fluxes, flags and counts", 16, 2_000, None),
    Problem("analyse", "ring in a pair", 150, 4_000, 19),
    Problem("analyse", "ring in a pair", 1_000, 4_000, 19),
    Problem("analyse", "stream of 3%", 6, 50_000, 16),
    Problem("entropy", "eight", 56, 2_000, 16),
    *(Problem("entropy", "pipe", columns, 1_000, 19) for columns in (6, 12, 20)),
    Problem("entropy", "pipe", 56, 4_000, 16),
    *(Problem("entropy", "pipe", 100, rows, None) for rows in (5_000, 7_000)),
    *(Problem("entropy", "sine", columns, 1_000, 19) for columns in (6, 12, 20, 56)),
    Problem("entropy", "spiral", 6, 1_000, 19),
    Problem("entropy", "spiral", 12, 1_000, 17),
    Problem("entropy", "spiral", 20, 1_000, None),
    Problem("entropy", "spiral", 20, 4_000, 18),
    Problem("entropy", "spiral", 56, 5_000, None),
    *(
        Problem("entropy", shape, 12, 1_000, None)
        for shape in ("wave", "cross", "clusters", "lattice", "parabola")
    ),
    Problem("holes", "pipe", 12, 1_000, 18),
    *(Problem(name, "sine", 12, 1_000, 18) for name in ("splines", "dcor", "tic")),
    Problem("skinny", "spiral", 6, 1_000, 15),
)


def attempt(problem: Problem, seed: int) -> tuple[float, float, float]:
    """The error in degrees, the p-value, and the CPU seconds spent."""
    rng = np.random.default_rng([seed, problem.columns, problem.rows])
    table, truth = TABLES[problem.shape](problem.rows, problem.columns, rng)
    start = time.process_time()
    if problem.name == "analyse":
        first = phystour.analyse(pd.DataFrame(table).add_prefix("p"), seed=seed).views[0]
        basis, p_value = np.array(list(first.basis.values())), first.p_value
    else:
        [view] = phystour.pursue(table, problem.name, seed=seed)
        basis, p_value = view.basis, view.p_value
    return np.degrees(principal_angles(basis, truth).max()), p_value, time.process_time() - start


def main(problems: list[Problem], seeds: range) -> int:
    print("| Index | Shape | Columns | Rows | Found | Target | And significant | Median CPU s |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    any_missed = False
    for problem in problems:
        name, shape, columns, rows, target = problem
        errors, p_values, seconds = np.transpose([attempt(problem, seed) for seed in seeds])
        is_found = errors < _FOUND_WITHIN
        missed = target is not None and is_found.sum() * _TARGETS_OUT_OF < target * len(seeds)
        wanted = "" if target is None else f"{target}/{_TARGETS_OUT_OF}" + " (missed)" * int(missed)
        cells = name, shape, f"{columns:,}", f"{rows:,}", f"{is_found.sum()}/{len(seeds)}", wanted
        passed = np.sum(is_found & (p_values <= SIGNIFICANCE_LEVEL))
        print("|", " | ".join([*cells, str(passed), f"{np.median(seconds):.1f}"]), "|", flush=True)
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
