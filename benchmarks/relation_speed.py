"""The CPU time of the search for relations, as a simulated table grows wider.

    python benchmarks/relation_speed.py [COLUMNS ...]

Each table has 2,000 rows of positive columns, and one planted power law that must be found. In the
second kind, all columns also share ten hidden factors. The peer is the least that any such search
must do: the correlation matrix, whose cost is quadratic in the columns.
"""

import sys
import time

import numpy as np
import pandas as pd

import phystour
from timing import best_seconds

ROWS, FACTORS = 2_000, 10


def simulated(columns, correlated):
    rng = np.random.default_rng(columns)
    logs = rng.standard_normal((ROWS, columns))
    if correlated:
        logs += rng.standard_normal((ROWS, FACTORS)) @ rng.normal(0, 0.4, (FACTORS, columns))
    logs[:, -1] = 1.5 * logs[:, 3] - logs[:, 7] + 0.05 * rng.standard_normal(ROWS)
    return pd.DataFrame(np.exp(0.3 * logs)).add_prefix("x")


def measured(frame):
    start = time.process_time()
    found = phystour.find_relations(frame)
    seconds, columns = time.process_time() - start, frame.shape[1]
    is_found = any({*one.columns} == {"x3", "x7", frame.columns[-1]} for one in found)
    peer = best_seconds(lambda: np.corrcoef(frame.T), clock=time.process_time)
    return f"{seconds:.2f} | {1000 * seconds / columns:.1f} | {peer:.3f} | {is_found}"


def main(widths):
    phystour.find_relations(simulated(10, correlated=False))
    print("| Table | Columns | CPU seconds | ms per column | np.corrcoef, s | Law found |")
    print("|---|--:|--:|--:|--:|---|")
    for kind in ("independent", "correlated"):
        for columns in widths:
            cells = measured(simulated(columns, kind == "correlated"))
            print(f"| {kind} | {columns:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [100, 300, 1_000, 2_000])
