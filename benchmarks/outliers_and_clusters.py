"""How often planted outliers and clusters are found. All tables are simulated; false_alarms.py
counts what is found where there is nothing.

    python benchmarks/outliers_and_clusters.py [RUNS]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from phystour.analysis.analysis import Analysis
from phystour.analysis.stages import analysis_stages
from phystour.clusters.clustering import find_clusters
from phystour.core.dataset import Account, Dataset
from phystour.core.sampling import describe_sampling
from phystour.outliers.result import Outliers, Ranking
from phystour.prepare.fit import fit_preparation
from phystour.read.from_arrays import dataset_from_arrays
from phystour.settings.config import DatasetSettings

Table = np.ndarray
Maker = Callable[[np.random.Generator], Table]
DEFAULTS = DatasetSettings(source="unused")
PLANTED, ROWS = 10, 3000
COUNTS = (2, 3, 5, 8, 13, 20)


def banana(rng: np.random.Generator) -> Table:
    values = rng.standard_normal((1000, 6))
    values[:, 1] = values[:, 0] ** 2 + 0.3 * values[:, 1]
    return values


def log_normal(rng: np.random.Generator) -> np.ndarray:
    mixing = rng.standard_normal((6, 6))
    return np.exp(rng.standard_normal((1000, 6)) @ mixing / np.linalg.norm(mixing, axis=0))


def blobs(rng: np.random.Generator) -> Table:
    """Three, with their centres 6 standard deviations apart."""
    centres = np.linalg.qr(rng.standard_normal((6, 6)))[0][:3] * 6 / np.sqrt(2)
    return rng.standard_normal((1000, 6)) + rng.choice(centres, 1000)


def two_clouds(rng: np.random.Generator) -> Table:
    """Far apart, and each too far from Gaussian for one component."""
    shapes = [lambda: banana(rng), lambda: rng.random((1000, 6)), lambda: log_normal(rng)]
    first, second = (shapes[at]() for at in rng.choice(3, 2))
    return np.vstack([first / first.std(axis=0), second / second.std(axis=0) + 15])


def in_a_row(count: int, rng: np.random.Generator) -> Table:
    """Ten standard deviations apart, along a column or along a random direction."""
    values = rng.standard_normal((ROWS, 5))
    values[:, 0] += 10 * rng.integers(count, size=ROWS)
    return values @ np.linalg.qr(rng.standard_normal((5, 5)))[0] if rng.integers(2) else values


def at_random(count: int, rng: np.random.Generator, unequal: bool = False) -> Table:
    """In 2 to 8 columns. Unequal blobs differ tenfold in rows and threefold in width."""
    columns, centres = rng.integers(2, 9), []
    while len(centres) < count:
        centre = rng.uniform(-50, 50, columns)
        if all(np.linalg.norm(centre - other) > 12 for other in centres):
            centres.append(centre)
    sizes = np.geomspace(1, 10 if unequal else 1, count)
    widths = rng.uniform(0.5, 1.5, (count, columns)) if unequal else np.ones((count, 1))
    members = rng.choice(count, ROWS, p=sizes / sizes.sum())
    return rng.normal(np.array(centres)[members], widths[members])


def curve(rng: np.random.Generator) -> Table:
    """A helix, a spiral, a ring or a wave, of any thickness, beside up to three noise columns."""
    along = rng.random(rng.integers(500, ROWS))
    angle = 2 * np.pi * rng.integers(1, 6) * along
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    helix = np.column_stack([circle, angle / 5])
    shape = [helix, circle * along[:, None], circle, helix[:, 1:]][rng.integers(4)]
    noise = rng.standard_normal((len(along), rng.integers(4)))
    return np.hstack([rng.normal(shape, rng.uniform(0.01, 0.1)), noise])


def planted(distance: float) -> Maker:
    """The first rows lie along three thin directions, where no pair of columns shows them."""

    def make(rng: np.random.Generator) -> Table:
        scores = rng.standard_normal((5000, 12))
        scores[:PLANTED] /= 2
        thin = scores[:PLANTED, 9:]
        thin *= distance / np.linalg.norm(thin, axis=1, keepdims=True)
        rotation = np.linalg.qr(rng.standard_normal((12, 12)))[0]
        return scores * np.repeat([1, 0.1], [9, 3]) @ rotation

    return make


def counted_rightly(make: Maker, wanted: int, runs: int) -> int:
    right = 0
    for seed in range(runs):
        dataset = dataset_from_arrays(make(np.random.default_rng(seed)))
        preparation = fit_preparation(dataset, DEFAULTS.prepare)
        found = find_clusters(dataset, preparation, DEFAULTS.clusters, seed)[0]
        right += len(found.clusters) == wanted
    return right


def rank_outliers(table: Table, seed: int) -> Ranking:
    """By the workflow's own stages and defaults."""
    values = pd.DataFrame(table).add_prefix("v")
    sampling = describe_sampling(table)
    account = Account("simulated", len(values), len(values))
    dataset = Dataset(values, sampling, values[[]], account)
    analysis = Analysis(analysis_stages(DEFAULTS), seed, outputs={"dataset": dataset})
    return analysis.result("outliers", Outliers).rankings[0]


def count_clusters(runs: int) -> None:
    print(f"| Right of {runs}, for this many blobs |", *(f"{count} |" for count in COUNTS))
    print("|---" * (len(COUNTS) + 1) + "|")
    layouts = {
        "In a row": in_a_row,
        "At random": at_random,
        "Of unequal sizes": partial(at_random, unequal=True),
    }
    for name, layout in layouts.items():
        cells = (counted_rightly(partial(layout, count), count, runs) for count in COUNTS)
        print(f"| {name} |", *(f"{one} |" for one in cells), flush=True)
    for make, wanted in ((blobs, 3), (two_clouds, 2), (curve, 1)):
        right = counted_rightly(make, wanted, 2 * runs)
        print(f"\n{make.__name__}: {wanted} in {right} of {2 * runs}.")


def count_outliers(runs: int) -> None:
    print("\n| Planted at distance | In the top 20 | Beyond the threshold |\n|---|---|---|")
    for distance in (6, 8):
        make = planted(distance)
        found = [rank_outliers(make(np.random.default_rng(seed)), seed) for seed in range(runs)]
        hits = [row for ranking in found for row in ranking.farthest if row.position < PLANTED]
        beyond = sum(row.stands_out for row in hits)
        print(f"| {distance} | {len(hits)} of {PLANTED * runs} | {beyond} of {PLANTED * runs} |")


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    count_clusters(repeats)
    count_outliers(2 * repeats)
