"""One evaluation of each compiled index beside its peers, in CPU time on one core.

    python benchmarks/index_speed.py [ROWS ...]

Needs R with mgcv, energy and minerva (Debian's r-cran-*), and PyPI's dcor. Ours are timed through
`phystour.score`, with its checks of the input. The exit status is 1 if a target is missed.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import dcor
import numpy as np
from scipy.spatial import Delaunay
from threadpoolctl import threadpool_limits

import phystour
from phystour.core.arrays import Floats
from phystour.simulate.planted import planted
from timing import best_seconds

# Ours are timed on many different views: a processor learns the branches of one repeated sort.
_COPIES = 10
_SHAPES = ("pipe", "sine", "spiral")
_TRIANGULATED_POINTS = 250
# The least speed-up over each peer.
_R_PEERS = (
    ("splines", "mgcv, both directions", 100),
    ("dcor", "energy `dcor2d`", None),
    ("mic", "minerva", 5),
    ("tic", "minerva", 5),
)


@dataclass(frozen=True)
class Timed:
    seconds: float
    values: Floats


@dataclass(frozen=True)
class Comparison:
    index: str
    peer: str
    ours: float
    theirs: float
    target: float | None
    difference: float | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and self.theirs / self.ours < self.target


def simulated_views(rows: int) -> list[Floats]:
    """Over and again: the three shapes of Laa and Cook, and a cloud without structure."""
    rng, views = np.random.default_rng(0), []
    for _ in range(_COPIES):
        for shape in _SHAPES:
            table, plane = planted(shape, rows, 2, rng)
            views.append(table @ plane)
        views.append(rng.standard_normal((rows, 2)))
    return views


def in_python(function: Callable[[Floats], float], views: list[Floats]) -> Timed:
    values = np.array([function(view) for view in views])
    seconds = best_seconds(lambda: list(map(function, views)), clock=time.process_time)
    return Timed(seconds / len(views), values)


def in_r(index: str, views: list[Floats]) -> Timed:
    with tempfile.NamedTemporaryFile() as file:
        np.swapaxes(views, 1, 2).tofile(file.name)
        script = Path(__file__).with_name("index_peers.R")
        command = ["Rscript", script, index, str(len(views[0])), file.name]
        *values, seconds = map(float, subprocess.check_output(command).split())
    return Timed(seconds, np.array(values))


def pypi_dcor(xy: Floats, method: str) -> float:
    return dcor.distance_correlation(xy[:, 0], xy[:, 1], method=method)


def compare(rows: int) -> Iterator[Comparison]:
    views = simulated_views(rows)
    one_of_each = views[: len(_SHAPES) + 1]

    def beside(index: str, peer: str, theirs: Timed, target: float | None) -> Comparison:
        # The information coefficients are slow enough to time on a few views.
        few = index in ("mic", "tic")
        ours = in_python(partial(phystour.score, index=index), one_of_each if few else views)
        difference = np.abs(ours.values[: len(theirs.values)] - theirs.values).max()
        return Comparison(index, peer, ours.seconds, theirs.seconds, target, difference)

    for index, peer, target in _R_PEERS:
        yield beside(index, peer, in_r(index, one_of_each), target)
    methods = {
        how: in_python(partial(pypi_dcor, method=how), views) for how in ("avl", "mergesort")
    }
    faster = min(methods, key=lambda method: methods[method].seconds)
    yield beside("dcor", f"PyPI dcor, {faster}", methods[faster], 3)
    # Scoring one scagnostic computes all nine.
    nine = in_python(partial(phystour.score, index="skinny"), views)
    points = list(np.random.default_rng(0).random((len(views), _TRIANGULATED_POINTS, 2)))
    delaunay = in_python(lambda xy: Delaunay(xy).nsimplex, points)
    peer = f"SciPy Delaunay, {_TRIANGULATED_POINTS} points"
    yield Comparison("nine scagnostics", peer, nine.seconds, delaunay.seconds, 1 / 5)


def main(sizes: list[int]) -> int:
    print("| Index | Rows | ms | Peer | Peer's ms | Speed-up | Target | Largest difference |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    missed = False
    for rows in sizes:
        for one in compare(rows):
            target = "" if one.target is None else f"{one.target:g}" + " (missed)" * one.missed
            difference = "" if one.difference is None else f"{one.difference:.0e}"
            ours, theirs = f"{1e3 * one.ours:.3g}", f"{1e3 * one.theirs:,.2f}"
            cells = one.index, f"{rows:,}", ours, one.peer, theirs, f"{one.theirs / one.ours:.1f}"
            print("|", " | ".join([*cells, target, difference]), "|", flush=True)
            missed |= one.missed
    return int(missed)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main([int(rows) for rows in sys.argv[1:]] or [1_000, 10_000]))
