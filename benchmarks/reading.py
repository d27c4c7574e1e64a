"""Time and memory of phystour.load beside a bare pyarrow read into one array.

    python benchmarks/reading.py [--rows 1000000] [--formats parquet csv txt] [--step]

The tables are simulated. Every figure comes from a fresh process, with its imports done and
pyarrow on one thread. With --step, the workflow's whole read step is measured instead of `load`.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

from phystour import load
from phystour.analysis.analysis import Analysis
from phystour.analysis.stages import analysis_stages
from phystour.settings.config import DatasetSettings
from timing import best_seconds

COLUMNS = 30
ROWS_AT_ONCE = 2**20
DELIMITERS = {".csv": ",", ".txt": " "}


def write_table(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    schema = pa.schema([(f"p{number}", pa.float64()) for number in range(COLUMNS)])
    if path.suffix == ".parquet":
        writer = pq.ParquetWriter(path, schema)
    else:
        options = csv.WriteOptions(delimiter=DELIMITERS[path.suffix])
        writer = csv.CSVWriter(path, schema, write_options=options)
    with writer:
        for start in range(0, rows, ROWS_AT_ONCE):
            columns = rng.normal(size=(COLUMNS, min(ROWS_AT_ONCE, rows - start)))
            writer.write_table(pa.table(list(columns), schema=schema))


def bare_pyarrow(path: Path) -> np.ndarray:
    if path.suffix == ".parquet":
        table = pq.ParquetFile(path).read()
    else:
        table = csv.read_csv(
            path, parse_options=csv.ParseOptions(delimiter=DELIMITERS[path.suffix])
        )
    return table.to_pandas().to_numpy()


def read_step(path: Path) -> None:
    Analysis(analysis_stages(DatasetSettings(source=path))).store("dataset", path.parent / "out")


READERS = {"pyarrow": bare_pyarrow, "load": load, "step": read_step}


def peak_bytes() -> int:
    """Linux's own count. getrusage would include the parent's peak."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def measure(reader: str, path: Path) -> None:
    pa.set_cpu_count(1)
    seconds = best_seconds(lambda: READERS[reader](path), repeats=1, clock=time.process_time)
    print(json.dumps([seconds, peak_bytes()]))


def in_fresh_process(reader: str, path: Path) -> list[float]:
    command = [sys.executable, __file__, "--measure", reader, str(path)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def compare(rows: int, formats: list[str], ours: str, repeats: int) -> None:
    array = rows * COLUMNS * 8
    print(f"{rows:,} × {COLUMNS}; the array takes {array / 1e6:,.0f} MB.\n")
    print(f"| File | pyarrow, CPU s | {ours}, CPU s | Ratio | Peak memory, MB | Peak / array |")
    print("|---|---|---|---|---|---|")
    for name in formats:
        with TemporaryDirectory() as folder:
            path = Path(folder) / f"table.{name}"
            write_table(path, rows)
            runs = [[in_fresh_process(r, path) for r in ("pyarrow", ours)] for _ in range(repeats)]
        (bare, seconds), peak = np.min(runs, axis=0)[:, 0], np.max(runs, axis=0)[1, 1]
        print(
            f"| {name} | {bare:.2f} | {seconds:.2f} | {seconds / bare:.2f} "
            f"| {peak / 1e6:,.0f} | {peak / array:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", default=["parquet", "csv", "txt"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--step", action="store_true")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.measure:
        measure(given.measure[0], Path(given.measure[1]))
    else:
        compare(given.rows, given.formats, "step" if given.step else "load", given.repeats)
