"""The default analysis of a simulated ring hidden among 30 columns, as the rows grow.

python benchmarks/scale.py [ROWS ...]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from phystour.projection.tours.geodesic import principal_angles
from phystour.simulate.planted import planted
from usage import PHYSTOUR, measure


def write_table(path, rows):
    table, plane = planted("pipe", rows, 30, np.random.default_rng(rows))
    pd.DataFrame(table).add_prefix("x").to_parquet(path)
    return plane


def main(sizes):
    print("| Rows | Seconds | Memory, GB | Angle to the ring | p |\n|--:|--:|--:|--:|--:|")
    for rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            plane = write_table(Path(folder, "ring.parquet"), rows)
            seconds, memory = measure(*PHYSTOUR, "run", "ring.parquet", cwd=folder)
            view = json.loads(Path(folder, "results/ring/summary.json").read_text())["views"][0]
        angle = np.degrees(principal_angles(np.array(list(view["basis"].values())), plane)).max()
        cells = f"{rows:,} | {seconds:.0f} | {memory:.2f} | {angle:.2f}° | {view['p_value']}"
        print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main([int(float(rows)) for rows in sys.argv[1:]] or [10_000, 100_000, 1_000_000])
