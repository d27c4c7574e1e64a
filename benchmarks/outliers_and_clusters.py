"""How often planted outliers and clusters are found. All tables are simulated; false_alarms.py
counts what is found where there is nothing.

    python benchmarks/outliers_and_clusters.py [RUNS]
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from phystour.dataset import Account, Dataset
from phystour.findings.clusters.result import Clusters
from phystour.findings.outliers.result import Outliers, Ranking
from phystour.sampling import describe_sampling
from phystour.settings.config import DatasetSettings
from phystour.steps import clusters, outliers, prepare, sample
from phystour.steps.dataset_files import write_dataset
from phystour.steps.job import Job
from phystour.storage import read_result

Table = dict[str, Any]
DEFAULTS = DatasetSettings(source="unused")
PLANTED = 10


def banana(rng: np.random.Generator) -> Table:
    values = rng.standard_normal((1000, 6))
    values[:, 1] = values[:, 0] ** 2 + 0.3 * values[:, 1]
    return {"X": values}


def log_normal(rng: np.random.Generator) -> np.ndarray:
    mixing = rng.standard_normal((6, 6))
    return np.exp(rng.standard_normal((1000, 6)) @ mixing / np.linalg.norm(mixing, axis=0))


def blobs(rng: np.random.Generator) -> Table:
    """Three, with their centres 6 standard deviations apart."""
    centres = np.linalg.qr(rng.standard_normal((6, 6)))[0][:3] * 6 / np.sqrt(2)
    return {"X": rng.standard_normal((1000, 6)) + rng.choice(centres, 1000)}


def two_clouds(rng: np.random.Generator) -> Table:
    """Far apart, and each too far from Gaussian for one component."""
    shapes = [lambda: banana(rng)["X"], lambda: rng.random((1000, 6)), lambda: log_normal(rng)]
    first, second = (shapes[at]() for at in rng.choice(3, 2))
    return {"X": np.vstack([first / first.std(axis=0), second / second.std(axis=0) + 15])}


def planted(distance: float) -> Callable[[np.random.Generator], Table]:
    """The first rows lie along three thin directions, where no pair of columns shows them."""

    def make(rng: np.random.Generator) -> Table:
        scores = rng.standard_normal((5000, 12))
        scores[:PLANTED] /= 2
        thin = scores[:PLANTED, 9:]
        thin *= distance / np.linalg.norm(thin, axis=1, keepdims=True)
        rotation = np.linalg.qr(rng.standard_normal((12, 12)))[0]
        return {"X": scores * np.repeat([1, 0.1], [9, 3]) @ rotation}

    return make


def analyse(table: Table, seed: int) -> tuple[Ranking, int]:
    """The outliers and the number of clusters, by the workflow's own steps and defaults."""
    values = pd.DataFrame(table["X"]).add_prefix("v")
    sampling = describe_sampling(table["X"])
    account = Account("simulated", len(values), len(values))
    with TemporaryDirectory() as folder:
        job = Job(Path(folder), seed)
        write_dataset(job.folder, Dataset(values, sampling, values[[]], account))
        for step in (prepare, sample, outliers, clusters):
            step.run(job, getattr(DEFAULTS, step.__name__.rpartition(".")[2]))
        ranking = read_result(job.folder / "outliers.json", Outliers).rankings[0]
        return ranking, len(read_result(job.folder / "clusters.json", Clusters).clusters)


def main(runs: int) -> None:
    def results(make: Callable[[np.random.Generator], Table]) -> list[tuple[Ranking, int]]:
        return [analyse(make(np.random.default_rng(seed)), seed) for seed in range(runs)]

    for make, wanted in ((blobs, 3), (two_clouds, 2)):
        right = sum(count == wanted for _, count in results(make))
        print(f"\n{make.__name__}: {wanted} clusters in {right} of {runs}.")
    print("\n| Planted at distance | In the top 20 | Beyond the threshold |\n|---|---|---|")
    for distance in (6, 8):
        found = results(planted(distance))
        hits = [row for ranking, _ in found for row in ranking.farthest if row.position < PLANTED]
        beyond = sum(row.stands_out for row in hits)
        print(f"| {distance} | {len(hits)} of {PLANTED * runs} | {beyond} of {PLANTED * runs} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
