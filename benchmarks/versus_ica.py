"""The rows and the time that phystour and three kinds of ICA need to find a hidden plane.

    pip install python-picard icspylab
    python benchmarks/versus_ica.py [--seeds N] [--first-seed N] [--columns 12 20 56] [--shapes …]

All get the same simulated tables. phystour gives its first view, with default settings. Each peer
gives all its components, and the truth picks the best pair. ICS gets the better of cov–cov4 and, on
small tables, tcov–cov. A plane is found if both principal angles are under 15°. The rows are the
fewest, on a ladder of factors √2, at which a method finds 90% of the planes. The times are CPU
medians at the rows that Picard needs; phystour's is that of its search, without the test.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import takewhile

import numpy as np
from icspylab import ICS
from picard import picard
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

from phystour.core.arrays import Floats
from phystour.prepare.fit import fit_preparation
from phystour.projection.indexes.registry import get_index
from phystour.projection.search_index import search_index
from phystour.projection.tours.geodesic import principal_angles
from phystour.read.from_arrays import dataset_from_arrays
from phystour.settings.prepare import PrepareSettings
from phystour.simulate.planted import planted

SHAPES = ("pipe", "eight", "lattice", "moons", "clusters", "cross", "parabola", "spiral")
_LADDER = [round(125 * 2 ** (step / 2)) for step in range(-2, 15)]
_FOUND_WITHIN, _SHARE_FOUND = 15, 0.9
# A peer is followed up to so many times phystour's rows.
_MAX_LEAD = 6
# tcov's time grows with the square of the cells.
_MAX_CELLS_FOR_TCOV = 30_000
Method = Callable[[Floats, int], list[Floats]]
"""A table and a seed to sets of directions, each of shape (count, columns)."""


def by_phystour(table: Floats, seed: int) -> list[Floats]:
    """`phystour.pursue` up to its test: the search on 70% of the rows, and the polish on all."""
    data = dataset_from_arrays(table, None, None, None, None, None)
    preparation = fit_preparation(data, PrepareSettings(), reduce=False)
    search = search_index(data, preparation, None, get_index("entropy"), {}, 1, 1.0, seed, 1)
    return [preparation.in_columns(search.found[0].basis).T]


def by_picard(table: Floats, seed: int) -> list[Floats]:
    whitening, unmixing, _ = picard(table.T, random_state=seed)
    return [unmixing @ whitening]


def by_fastica(table: Floats, seed: int) -> list[Floats]:
    return [FastICA(random_state=seed).fit(table).components_]


def by_ics(table: Floats, seed: int) -> list[Floats]:
    scatters = [("cov", "cov4"), ("tcov", "cov")][: 1 + (table.size <= _MAX_CELLS_FOR_TCOV)]
    return [ICS(S1=one, S2=other).fit(table).components_ for one, other in scatters]


METHODS = {"phystour": by_phystour, "Picard": by_picard, "FastICA": by_fastica, "ICS": by_ics}


def best_pair_error(directions: Floats, truth: Floats) -> float:
    inside = np.linalg.norm(directions @ truth, axis=1) / np.linalg.norm(directions, axis=1)
    nearest = directions[np.argsort(-inside)[:4]]
    pairs = np.column_stack(np.triu_indices(len(nearest), 1))
    return min(np.degrees(principal_angles(nearest[pair].T, truth).max()) for pair in pairs)


def attempt(method: Method, shape: str, rows: int, columns: int, seed: int) -> tuple[bool, float]:
    table, truth = planted(shape, rows, columns, np.random.default_rng([seed, columns, rows]))
    start = time.process_time()
    found = method(table, seed)
    seconds = time.process_time() - start
    return min(best_pair_error(one, truth) for one in found) < _FOUND_WITHIN, seconds


def succeeds(method: Method, shape: str, rows: int, columns: int, seeds: range) -> bool:
    misses = 0
    for seed in seeds:
        misses += not attempt(method, shape, rows, columns, seed)[0]
        if misses > round((1 - _SHARE_FOUND) * len(seeds)):
            return False
    return True


def rows_needed(succeeds_with: Callable[[int], bool], first: int, most: int) -> int | None:
    """Up the ladder from `first` rows, or down it if those are enough."""
    if not succeeds_with(first):
        return next(filter(succeeds_with, (rows for rows in _LADDER if first < rows <= most)), None)
    fewer = takewhile(succeeds_with, (rows for rows in _LADDER[::-1] if rows < first))
    return min(fewer, default=first)


def line(shape: str, columns: int, seeds: range) -> list[str]:
    needed, cells = {}, [shape, str(columns)]
    first, most = next(rows for rows in _LADDER if rows >= columns**2 / 5), _LADDER[-1]
    for name, method in METHODS.items():
        tried = partial(succeeds, method, shape, columns=columns, seeds=seeds)
        needed[name] = rows_needed(tried, first, most)
        cells.append(f"{needed[name]:,}" if needed[name] else f"> {most:,}")
        if name == "phystour":
            first = needed[name] or most
            most = max(rows for rows in _LADDER if rows <= _MAX_LEAD * first)
    if not (rows := needed["Picard"]):
        return [*cells, ""]
    ours, theirs = (
        np.median([attempt(one, shape, rows, columns, seed)[1] for seed in seeds[:5]])
        for one in (by_phystour, by_picard)
    )
    return [*cells, f"{ours / theirs:.1f}"]


def main(shapes: list[str], widths: list[int], seeds: range) -> None:
    for method in METHODS.values():
        attempt(method, "pipe", 100, 30, 0)  # Loads the kernels.
    print("| Shape | Columns |", " | ".join(METHODS), "| Time, over Picard's |")
    print("|---|" + "--:|" * (len(METHODS) + 2))
    for columns in widths:
        for shape in shapes:
            print("|", " | ".join(line(shape, columns, seeds)), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1_000)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--columns", type=int, nargs="+", default=[12, 20, 56])
    parser.add_argument("--shapes", nargs="+", default=SHAPES)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # The peers warn when they do not converge.
    with threadpool_limits(1):
        main(
            options.shapes,
            options.columns,
            range(options.first_seed, options.first_seed + options.seeds),
        )
