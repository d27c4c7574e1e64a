"""Which columns may be functions of which others. A polynomial tells that in milliseconds, so a
table with no tight relation is never searched."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations.sums.angles import window_of
from phystour.relations.sums.neighbours import ranks
from phystour.relations.sums.rows import Rows

_MAX_INPUTS, _ROWS_PER_COEFFICIENT = 10, 3
_MAX_CUBIC_INPUTS, _MAX_ANGLES, _MIN_ROWS_FOR_MORE = 5, 3, 400
_COSINES, _TARGET_COSINES = 4, 2
# The sum of a target's squared correlations with the others, below which it follows from none.
_MIN_DEPENDENCE = 0.1
_MIN_STANDARD_ERRORS = 4.0
_RIDGE = 1e-9


def dependence(rows: Rows, columns: Ints) -> Floats:
    """Targets × columns: squared correlations between cosines of their ranks, less chance. These
    also show that the spread of a b depends on a."""
    angles = np.pi * (0.5 + ranks(rows.table.values[np.ix_(rows.positions, columns)]) / 12**0.5)
    waves = np.cos(angles[:, None] * np.arange(1, _COSINES + 1)[:, None]).reshape(len(angles), -1)
    waves = (waves - rows.shares @ waves) * np.sqrt(rows.shares)[:, None]
    waves /= np.linalg.norm(waves, axis=0).clip(min=1e-9)
    squares = np.square(waves[:, : _TARGET_COSINES * len(columns)].T @ waves)
    total = squares.reshape(_TARGET_COSINES, len(columns), _COSINES, -1).sum(axis=(0, 2))
    np.fill_diagonal(total, 0)
    count = _COSINES * _TARGET_COSINES
    return total - count / rows.size


def likely_inputs(rows: Rows, strengths: Floats) -> Ints:
    """From one row of `dependence`, the strongest first; none if the target stands alone."""
    chance = _MIN_STANDARD_ERRORS * math.sqrt(2 * _COSINES * _TARGET_COSINES) / rows.size
    if strengths[strengths > chance].sum() < _MIN_DEPENDENCE:
        return np.empty(0, dtype=np.int64)
    return np.argsort(-strengths, kind="stable")


def most_inputs(rows: Rows) -> int:
    room = len(rows.shares) / _ROWS_PER_COEFFICIENT
    return max(count for count in range(_MAX_INPUTS + 1) if count < 3 or _width(count) <= room)


def _width(inputs: int) -> int:
    return math.comb(inputs + 2, 2) + 3 * inputs


@dataclass(frozen=True)
class Outlook:
    inputs: list[int]
    """Those that the target cannot do without."""
    unexplained: float
    residual: Floats


class Polynomial:
    """A quadratic or cubic in some columns, or in their logarithms where they have any."""

    def __init__(self, rows: Rows, inputs: list[int]) -> None:
        self._rows, self._inputs = rows, inputs
        values, uses = zip(*_features(rows, inputs), strict=True)
        self._uses = np.array([[at in used for at in range(len(inputs))] for used in uses])
        self._roots = np.sqrt(rows.shares)[:, None]
        design = np.array(values).T * self._roots
        self._design = design / np.linalg.norm(design, axis=0).clip(min=1e-9)
        self._gram = self._design.T @ self._design + _RIDGE * np.eye(len(values))

    def unexplained(self, targets: Floats) -> Floats:
        """Of each target's spread, as it would be on other rows."""
        return self._fit(targets, np.ones(len(self._gram), dtype=bool))[0]

    def outlook(self, targets: Floats) -> Outlook:
        """For the best-described of several versions of a target. An input is dropped if it helps
        none of them."""
        kept = np.ones(len(self._inputs), dtype=bool)
        while True:
            terms = self._uses[:, ~kept].sum(axis=1) == 0
            left, residuals, coefficients, inverse = self._fit(targets, terms)
            evidence = np.full(len(kept), np.inf)
            for at in np.flatnonzero(kept):
                own = self._uses[terms, at]
                wald = coefficients[own] * np.linalg.solve(inverse[own][:, own], coefficients[own])
                excess = self._rows.size * wald.sum(axis=0) / left**2 - own.sum()
                evidence[at] = excess.max() / math.sqrt(2 * own.sum())
            if evidence.min() > _MIN_STANDARD_ERRORS or kept.sum() == 1:
                inputs, best = sorted(np.array(self._inputs)[kept].tolist()), np.argmin(left)
                return Outlook(inputs, float(left[best]), (residuals / self._roots)[:, best])
            kept[np.argmin(evidence)] = False

    def _fit(self, targets: Floats, terms: Bools) -> tuple[Floats, Floats, Floats, Floats]:
        targets = moments.standardise(targets, self._rows.shares) * self._roots
        design, inverse = self._design[:, terms], np.linalg.inv(self._gram[terms][:, terms])
        coefficients = inverse @ (design.T @ targets)
        residuals = targets - design @ coefficients
        freedom = max(1 - terms.sum() / len(design), 0.01)
        left = np.linalg.norm(residuals, axis=0).clip(min=1e-7) / freedom
        return left, residuals, coefficients, inverse


def versions(target: Floats) -> Floats:
    """As it is, with its tails drawn in, and as the logarithm of its size."""
    typical = np.median(np.abs(target[target != 0]))
    scaled = target / typical
    return np.column_stack([scaled, np.arcsinh(2 * scaled), np.log(np.abs(scaled) + 0.02)])


def _features(rows: Rows, inputs: list[int]) -> Iterator[tuple[Floats, tuple[int, ...]]]:
    """With the positions of the inputs that each is made of."""
    columns = np.column_stack([*map(rows.column, inputs)])
    sizes = np.log(np.abs(columns) + 0.02 * np.abs(columns).mean(axis=0) + 1e-300)
    positive, positions = columns.min(axis=0) > 0, range(len(inputs))
    bases = moments.standardise(np.where(positive, sizes, columns), rows.shares).T.copy()
    has_room = len(columns) > _MIN_ROWS_FOR_MORE
    degree = 3 if has_room and len(inputs) <= _MAX_CUBIC_INPUTS else 2
    for count in range(5):
        for used in combinations_with_replacement(positions, count):
            # The fourth power of one column follows a cosine through a turn.
            if count <= degree or used[0] == used[-1]:
                yield bases[list(used)].prod(axis=0), used
    # A factor of either sign adds ln |x| to ln |target|.
    others = moments.standardise(np.where(positive, columns, sizes), rows.shares)
    yield from ((others[:, at], (at,)) for at in positions)
    windows = {at: window for at in positions if (window := window_of(rows, inputs[at]))}
    phases = {at: columns[:, at] * math.tau / windows[at][1] for at in list(windows)[:_MAX_ANGLES]}
    for wave in (np.cos, np.sin) if has_room else ():
        for a, values in zip(phases, map(wave, phases.values()), strict=True):
            yield from ((values * bases[at], (a, at)) for at in positions if at != a)
        for a, b in combinations(phases, 2):
            yield from ((wave(phases[a] + sign * phases[b]), (a, b)) for sign in (1, -1))
