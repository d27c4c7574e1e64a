"""The cost of a whole `entropy` search beside mgcv, with two threads, and on large tables.

    python benchmarks/search_speed.py [cost] [threads] [rows]

`cost` needs what index_speed.py needs. `threads` is in wall time, so it needs two idle cores. The
exit status is 1 if a target is missed.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import phystour
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.indexes.registry import get_index
from phystour.projection.search.sample import Sample
from phystour.projection.search.search import search
from phystour.projection.tours.geodesic import principal_angles
from phystour.simulate.planted import planted, stream
from timing import best_seconds

_MAX_EVALUATIONS, _MIN_SPEED_UP = 100, 1.7
Line = tuple[str, str, bool]
"""What was measured, the result, and whether that misses its target."""


def simulated(shape: str, rows: int, columns: int) -> tuple[Floats, Floats]:
    return planted(shape, rows, columns, np.random.default_rng(0))


def cost() -> Iterator[Line]:
    from index_speed import in_r

    problems = [simulated(shape, 1_000, 12) for shape in ("pipe", "sine", "spiral")]
    mgcv = in_r("splines", [table @ plane for table, plane in problems]).seconds
    seconds = max(
        best_seconds(partial(phystour.pursue, table), clock=time.process_time)
        for table, _ in problems
    )
    result = f"{seconds:.2f} CPU s, or {seconds / mgcv:.0f} mgcv evaluations of {1e3 * mgcv:.0f} ms"
    what = "`pursue`, 1,000 × 12, the slowest of three shapes"
    yield what, result, seconds > _MAX_EVALUATIONS * mgcv


def threads() -> Iterator[Line]:
    rng = np.random.default_rng(0)
    tables = {
        "a spiral in 1,000 × 12": simulated("spiral", 1_000, 12)[0],
        "an eight in 2,000 × 56": simulated("eight", 2_000, 56)[0],
        "noise in 4,000 × 20": rng.standard_normal((4_000, 20)),
        "a stream in 50,000 × 6": stream(0.03, 50_000, 6, rng)[0],
    }
    for name, table in tables.items():
        sample = Sample(moments.standardise(table, np.ones(len(table))), np.ones(len(table)), None)
        searched, pursued = (
            partial(search, sample, get_index("entropy")),
            partial(phystour.pursue, table),
        )
        same = np.array_equal(*(pursued(threads=count)[0].basis for count in (1, 2)))
        for what, work in (("The search", searched), ("`pursue`", pursued)):
            one, two = (best_seconds(partial(work, threads=count), repeats=3) for count in (1, 2))
            result = (
                f"{one:.1f} s, {one / two:.2f} times as fast, {'same' if same else 'other'} result"
            )
            yield f"{what} on two threads, {name}", result, one / two < _MIN_SPEED_UP or not same


def rows() -> Iterator[Line]:
    for count in (10_000, 100_000, 1_000_000):
        table, truth = simulated("pipe", count, 30)
        start = time.process_time()
        [view] = phystour.pursue(table)
        seconds = time.process_time() - start
        error = float(np.degrees(principal_angles(view.basis, truth).max()))
        result = f"{seconds:.1f} CPU s, found within {error:.1f}°"
        yield f"`pursue`, a pipe in {count:,} × 30", result, error > 15


def main(names: list[str]) -> int:
    parts = {part.__name__: part for part in (cost, threads, rows)}
    phystour.pursue(simulated("pipe", 100, 3)[0])  # Loads the kernels.
    print("| Measured | Result |\n|---|---|")
    any_missed = False
    for name in names or parts:
        for what, result, missed in parts[name]():
            print(f"| {what} | {result}{' (missed)' * missed} |", flush=True)
            any_missed |= missed
    return int(any_missed)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main(sys.argv[1:]))
