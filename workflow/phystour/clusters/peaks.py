"""Places where far more rows lie than their surroundings explain, in two or three columns.

All is measured in whitened normal scores, where skewed, bounded and correlated fields are round.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import comb

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp, xlogy

from phystour.core.arrays import Bools, Floats, Ints

MIN_MEMBERS = 15
# After multiplying by the number of centres, sizes and sets of columns (Bonferroni).
_MAX_P_VALUE = 0.001
# With more columns than this, only the most promising pairs are given a third.
_MAX_COLUMNS_FOR_ALL_TRIPLES, _PAIRS_EXTENDED = 12, 6
_FINEST_CELL, _GRID_CELLS, _GRID_LEVELS = 0.1, 72, 3
# The top of a Gaussian field exceeds the largest boxes beside it by less than this factor.
_FALL_OF_A_FIELD = 1.5
_MIN_PROMISE, _MAX_CANDIDATES = 0.25, 40
_MIN_VARIANCE = 1e-4
_RADII = 0.025 * 2 ** (np.arange(24) / 3)
# Steps along the radii to the ends of a core, a gap and two shells. A sparse field needs wide ones.
_SHELLS = [core + np.array([0, 2, 4, last]) for core in range(16) for last in (6, 8)]
# A ball must hold this many times the rows of any beside it, which a stretch of a curve does not.
_MIN_CONTRAST, _NEIGHBOURS_TRIED = 2.0, 150


@dataclass(frozen=True)
class Peak:
    core: Ints
    """The rows at its centre."""
    significance: float
    """In standard deviations of a Gaussian, after allowing for the search."""


@dataclass(frozen=True)
class Candidate:
    promise: float
    columns: tuple[int, ...]
    centre: Floats
    radius: float


@dataclass(frozen=True)
class Scores:
    values: Floats
    """Columns × rows."""

    @cached_property
    def correlation(self) -> Floats:
        return np.asarray(np.corrcoef(self.values))

    def white(self, columns: tuple[int, ...]) -> Floats | None:
        """None if one of the columns follows from the others."""
        variances, axes = np.linalg.eigh(self.correlation[np.ix_(columns, columns)])
        if variances[0] < _MIN_VARIANCE:
            return None
        return np.asarray((axes / np.sqrt(variances)) @ axes.T @ self.values[list(columns)])


def normal_scores(values: Floats, rng: np.random.Generator) -> Scores:
    """Equal values take their ranks at random."""
    levels = ndtri((np.arange(len(values)) + 0.5) / len(values))
    scores = np.empty(values.shape[::-1])
    for score, column in zip(scores, values.T, strict=True):
        shuffled = rng.permutation(len(column))
        score[shuffled[np.argsort(column[shuffled], kind="stable")]] = levels
    return Scores(scores)


def candidates_in(scores: Scores) -> list[Candidate]:
    """The most promising first."""
    every = range(len(scores.values))
    found = [one for pair in combinations(every, 2) for one in _fullest_boxes(scores, pair)]
    if len(every) <= _MAX_COLUMNS_FOR_ALL_TRIPLES:
        triples: list[tuple[int, ...]] = list(combinations(every, 3))
    else:
        pairs = dict.fromkeys(one.columns for one in sorted(found, key=lambda one: -one.promise))
        wider = product(list(pairs)[:_PAIRS_EXTENDED], every)
        triples = sorted({tuple(sorted((*pair, new))) for pair, new in wider if new not in pair})
    found += [one for triple in triples for one in _fullest_boxes(scores, triple)]
    promising = (one for one in found if one.promise > _MIN_PROMISE)
    return sorted(promising, key=lambda one: -one.promise)[:_MAX_CANDIDATES]


def _fullest_boxes(scores: Scores, columns: tuple[int, ...]) -> list[Candidate]:
    """At each of a few sizes, the box of two cells a side that most exceeds all that touch it."""
    if (points := scores.white(columns)) is None:
        return []
    finest = np.floor(points / _FINEST_CELL).astype(np.int64) + _GRID_CELLS // 2
    finest = finest[:, ((finest >= 0) & (finest < _GRID_CELLS)).all(axis=0)]
    around = np.array([step for step in product((-2, 0, 2), repeat=len(columns)) if any(step)])
    found = []
    for level in range(_GRID_LEVELS):
        # With an empty margin, steps in the flattened grid never wrap around.
        side, cell = (_GRID_CELLS >> level) + 6, _FINEST_CELL * 2**level
        strides = side ** np.arange(len(columns))[::-1]
        boxes = np.bincount(strides @ ((finest >> level) + 3), minlength=side * strides[0])
        boxes = boxes.astype(np.int32)
        for stride in strides:
            boxes = boxes[:-stride] + boxes[stride:]
        full = np.flatnonzero(boxes >= MIN_MEMBERS * 2 // 3)
        if not len(full):
            continue
        beside = boxes.take((around @ strides)[:, None] + full, mode="clip").max(axis=0)
        promise = np.sqrt(boxes[full]) - np.sqrt(_FALL_OF_A_FIELD * beside)
        corner = full[promise.argmax()] // strides % side
        centre = (corner - 2) * cell - _FINEST_CELL * _GRID_CELLS / 2
        found.append(Candidate(float(promise.max()), columns, centre, 1.2 * cell))
    return found


def peak_at(candidate: Candidate, scores: Scores, present: Bools) -> Peak | None:
    """Among the rows `present`, if it is significant and falls off on every side."""
    points = scores.white(candidate.columns)
    assert points is not None
    rows = np.flatnonzero(present)
    points, centre = points[:, rows], candidate.centre
    near = points[:, _distances(points, centre) < 3 * candidate.radius]
    for _ in range(8):
        inside = _distances(near, centre) < candidate.radius
        if not inside.any():
            return None
        centre = near[:, inside].mean(axis=1)
    distances = _distances(points, centre)
    within = np.sort(distances).searchsorted(_RADII)
    excess = np.array([_excess(within[ends], _RADII[ends], len(points)) for ends in _SHELLS])
    # Bonferroni's bound, as if every row had been tried as a centre in every pair and triple.
    columns, centres = scores.values.shape
    trials = (comb(columns, 2) + comb(columns, 3)) * centres * len(_SHELLS)
    log_p = log_ndtr(-excess) + np.log(trials)
    for best in np.argsort(log_p)[: np.count_nonzero(log_p < np.log(_MAX_P_VALUE))]:
        if _is_compact(points, distances, radius := _RADII[_SHELLS[best][0]]):
            core = rows[distances < radius]
            return Peak(core, float(-ndtri_exp(log_p[best])))
    return None


def _distances(points: Floats, centre: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(points - centre[:, None]).sum(axis=0)))


def _excess(within: Ints, radii: Floats, dimensions: int) -> float:
    """Of the core over its shells, in standard deviations, by a likelihood ratio of counts.

    It is Li and Ma's (1983) test with a background of N(< r) ∝ r^D for any D from 1 up, so the
    top of a broad peak, a cusp, a sheet and a filament are all background.
    """
    counts = np.array([within[0], *np.diff(within[1:])])
    enclosed = (radii / radii[0]) ** np.linspace(1, dimensions, 40)[:, None]
    volumes = np.column_stack([enclosed[:, 0], np.diff(enclosed[:, 1:])])
    # Without a field that goes on outwards, the core is the whole cloud.
    if counts[0] < MIN_MEMBERS or counts[2] <= counts[1] * volumes[0, 2] / volumes[0, 1]:
        return 0.0

    def deviances(counts: Ints, volumes: Floats) -> Floats:
        expected = counts.sum() * volumes / volumes.sum(axis=1, keepdims=True)
        return np.asarray(2 * xlogy(counts, counts / expected).sum(axis=1))

    shells = deviances(counts[1:], volumes[:, 1:])
    if counts[0] <= counts[1:].sum() / volumes[shells.argmin(), 1:].sum():
        return 0.0
    return float(np.sqrt(max(deviances(counts, volumes).min() - shells.min(), 0)))


def _is_compact(points: Floats, distances: Floats, radius: float) -> bool:
    """Whether balls around nearby rows hold far fewer, as they do not along a curve or an edge."""
    near = points[:, distances < 5 * radius]

    core = np.sum(distances < radius)

    def too_full(inner: float, outer: float) -> Iterator[bool]:
        centres = points[:, (distances > inner * radius) & (distances < outer * radius)]
        centres = centres[:, :: centres.shape[1] // _NEIGHBOURS_TRIED + 1]
        for centre in centres.T:
            count = np.sum(_distances(near, centre) < radius)
            yield bool(_MIN_CONTRAST * count + np.sqrt(count) >= core)

    # Farther out, one full ball may be another overdensity.
    return not any(too_full(2, 3)) and bool(np.mean([False, *too_full(3, 4)]) < 0.5)
