"""A beam search over sums of products whose exponents are multiples of a half.

A step multiplies one term, or all of them, by a power of one or two operands; or it adds or drops
a term. The coefficients are linear, so a few matrix products score every step from a formula, as
in stepwise regression with replacement (Miller, 2002).
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from phystour.core.arrays import Bools, Floats
from phystour.relations.sums import length
from phystour.relations.sums.form import EXPONENTIAL
from phystour.relations.sums.problem import Problem
from phystour.relations.sums.relaxation import relaxed

Halves = NDArray[np.int8]
"""Terms × operands: twice the exponents."""
Terms = tuple[bytes, ...]

_MAX_HALVES, _MAX_HALVES_OF_A_FUNCTION = 24, 4
_SINGLE_STEPS = (2, -2, 4, -4, 1, -1)
_DOUBLE_STEPS = (*product((2, -2, 4, -4), repeat=2), *product((1, -1), repeat=2))
_WIDTH, _OFFSPRING, _MAX_EXPANSIONS = 3, 4, 12
# In rows. What a wrong formula leaves is no noise, and with more, any factor would pay for itself.
_MAX_EVIDENCE = 60
# Sums of squares that are differences of others resolve no less.
_RESOLUTION = 1e-13


class Steps:
    """Every factor by which a step may multiply a term."""

    def __init__(self, problem: Problem, usable: Bools) -> None:
        self.problem, self.usable = problem, usable
        operands, plain = np.flatnonzero(usable), np.flatnonzero(usable & problem.plain)
        steps = [(one, halves, one, 0) for one in operands for halves in _SINGLE_STEPS]
        steps = [one for one in steps if one[1] % 2 == 0 or problem.has_root[one[0]]]
        self.singles = len(steps)
        for a, b in combinations(plain, 2):
            roots = problem.has_root[a] and problem.has_root[b]
            steps += [(a, i, b, j) for i, j in _DOUBLE_STEPS if roots or i % 2 == 0]
        for one in operands[~problem.plain[operands]]:
            # A column gives way to an operand that holds it: x to sin x, or to x + z.
            operand = problem.operands[one]
            held = [at for at in plain if problem.operands[at].left in operand.columns]
            steps += [(one, i, at, -i) for at in held for i in (2, -2, 4)]
            if operand.function and not operand.operation:
                # Of two factors of either sign, neither shows without the other.
                steps += [(one, 2, at, 2) for at in plain if not problem.positive[at]]
        self._first, self._first_halves, self._second, self._second_halves = np.array(steps).T
        self.halves = np.zeros((len(steps), len(usable)), dtype=np.int8)
        self.halves[np.arange(len(steps)), self._second] = self._second_halves
        self.halves[np.arange(len(steps)), self._first] = self._first_halves
        self.values = problem.products(self.halves / 2)
        self.squares = self.values**2
        self._lengths = _factor_lengths(problem)

    def length(self, halves: Halves) -> Floats:
        """Of each term."""
        return self._lengths[np.arange(halves.shape[1]), halves].sum(axis=1)

    def lengths_after(self, halves: Halves) -> Floats:
        """Terms × steps. Infinite where the power cannot be taken."""
        after = self.length(halves)[:, None]
        for at, step in ((self._first, self._first_halves), (self._second, self._second_halves)):
            before = halves[:, at]
            after = after + self._lengths[at, before + step] - self._lengths[at, before]
        return after


def _factor_lengths(problem: Problem) -> Floats:
    """Operands × twice the exponent, which counts from the end when it is negative."""
    reach = _MAX_HALVES + max(_SINGLE_STEPS)
    halves = np.r_[0 : reach + 1, -reach:0]
    exponents = [length.of_exponent(one / 2) if one else 0.0 for one in halves.tolist()]
    lengths = np.add.outer([*map(length.of_operand, problem.operands)], exponents)
    possible = problem.positive[:, None] | (
        (halves > 0) & (problem.has_root[:, None] | (halves % 2 == 0))
    )
    most = [_MAX_HALVES_OF_A_FUNCTION if one.function else _MAX_HALVES for one in problem.operands]
    lengths[~possible | (np.abs(halves) > np.array(most)[:, None])] = np.inf
    lengths[:, 0] = 0
    return lengths


class Beam:
    """For one power of the sum, the shortest descriptions so far with each number of terms."""

    def __init__(self, steps: Steps, power: float) -> None:
        self._steps, self._problem, self.power = steps, steps.problem, power
        total, self._weights = self._problem.linearised(power)
        self._total = total * self._weights
        self._floor = _RESOLUTION * float(self._total @ self._total)
        # The exponential of a sum is multiplied by any power law: its logarithm has these terms.
        logarithms = np.array([one.is_logarithm_of_a_column for one in self._problem.operands])
        given = np.vstack([np.zeros(len(logarithms)), np.diag(logarithms)[logarithms]])
        self._given = given if power == EXPONENTIAL else given[:0]
        self._given_values = self._problem.products(self._given) * self._weights[:, None]
        self._evidence = min(self._problem.size, _MAX_EVIDENCE)
        self._scores: dict[int, dict[Terms, float]] = defaultdict(dict)
        self._expanded: set[Terms] = set()

    def start_from(self, exponents: Floats) -> None:
        halves = np.round(2 * exponents).clip(-_MAX_HALVES, _MAX_HALVES).astype(np.int8)
        if np.isfinite(self._steps.length(halves)).all():
            self._expand(_key(halves))

    def advance(self, most_terms: int) -> None:
        self._descend(most_terms)
        if most_terms > 1 and not len(self._given):
            usable, total = self._steps.usable, self._total
            # Single steps cannot follow a narrow valley, along which many exponents move at once.
            for exponents in self.best(most_terms, _WIDTH):
                self.start_from(relaxed(self._problem, usable, exponents, total, self._weights))
            self._descend(most_terms)

    def _descend(self, most_terms: int) -> None:
        """Until no step improves on the best few of any size up to this."""
        for _ in range(_MAX_EXPANSIONS):
            waiting = [
                terms
                for count in range(1, most_terms + 1)
                for terms in self._best(count, _WIDTH)
                if terms not in self._expanded
            ]
            if not waiting:
                return
            self._expand(waiting[0])

    def best(self, count: int, number: int) -> list[Floats]:
        """The exponents of the best few with so many terms."""
        return [self._with_given(_halves(terms) / 2) for terms in self._best(count, number)]

    def _with_given(self, exponents: Floats) -> Floats:
        """And the given terms, less those that are not needed."""
        given = self._given
        while len(given) > 1:
            values = self._problem.products(np.vstack([given, exponents])) * self._weights[:, None]
            _, own, fitted, residual = self._regress(values)
            left = residual @ residual
            losses = self._score(left + (own @ fitted)[1 : len(given)] ** 2, -self._score(left, 0))
            if losses.min() > length.of_number(self._evidence):
                break
            given = np.delete(given, 1 + np.argmin(losses), axis=0)
        return np.vstack([given, exponents])

    def _regress(self, values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """A basis of the terms; in it, the direction that each adds to all the others, and the
        fit; and the residual."""
        basis, triangle = np.linalg.qr(values)
        own, fitted = np.linalg.inv(triangle), self._total @ basis
        own /= np.linalg.norm(own, axis=1, keepdims=True)
        return basis, own, fitted, self._total - basis @ fitted

    def _best(self, count: int, number: int) -> list[Terms]:
        return nsmallest(number, self._scores[count], key=self._scores[count].__getitem__)

    def _expand(self, terms: Terms) -> None:
        if terms in self._expanded:
            return
        self._expanded.add(terms)
        try:
            for halves, score in self._neighbours(_halves(terms)):
                if np.isfinite(score) and len(set(key := _key(halves))) == len(key):
                    self._scores[len(key)].setdefault(key, float(score))
        except np.linalg.LinAlgError:
            self._scores[len(terms)].pop(terms, None)

    def _score(self, squares: Floats, lengths: Floats | float) -> Floats:
        scores = self._evidence / 2 * np.log(np.maximum(squares, self._floor)) + lengths
        return np.where(np.isnan(scores), np.inf, scores)

    def _neighbours(self, halves: Halves) -> Iterator[tuple[Halves, Floats]]:
        """With the formula itself."""
        steps, count = self._steps, len(halves)
        # A new term may also grow from the number 1.
        parents = np.vstack([halves, np.zeros_like(halves[:1])])
        values = self._problem.products(parents / 2) * self._weights[:, None]
        design = np.hstack([self._given_values, values[:, :count]])
        basis, own, fitted, residual = self._regress(design)
        own = own[-count:]
        left, lost = residual @ residual, own @ fitted
        lengths, lengths_after = steps.length(halves), steps.lengths_after(parents)
        yield halves, self._score(left, lengths.sum())
        for at in range(count) if count > 1 else ():
            score = self._score(left + lost[at] ** 2, lengths.sum() - lengths[at])
            yield np.delete(halves, at, axis=0), score

        probes = values.T[:, None] * np.vstack([basis.T, residual])
        overlaps = (probes.reshape(-1, len(basis)) @ steps.values).reshape(*probes.shape[:2], -1)
        inside, along = overlaps[:, :-1], overlaps[:, -1]
        norms = (values**2).T @ steps.squares
        outside = np.maximum(norms - np.square(inside).sum(axis=1), 0) + 100 * _RESOLUTION * norms
        added = self._score(left - along**2 / outside, lengths.sum() + lengths_after)
        for parent, step in _least(added):
            yield np.vstack([halves, parents[parent] + steps.halves[step]]), added[parent, step]

        freed = (own @ inside).swapaxes(0, 1)
        lost = lost[:, None, None]
        squares = left + lost**2 - (along + lost * freed) ** 2 / (outside + freed**2)
        swapped = self._score(squares, (lengths.sum() - lengths)[:, None, None] + lengths_after)
        for at, parent, step in _least(swapped, 2 * _OFFSPRING):
            changed = halves.copy()
            changed[at] = parents[parent] + steps.halves[step]
            yield changed, swapped[at, parent, step]

        if count > 1 and not len(self._given):
            squares = self._all_multiplied(values[:, :count])
            scaled = self._score(squares, lengths_after[:count, : steps.singles].sum(axis=0))
            for (step,) in _least(scaled):
                yield halves + steps.halves[step], scaled[step]

    def _all_multiplied(self, values: Floats) -> Floats:
        """The sum of squares that is left, for each step of one operand."""
        steps, count = self._steps, values.shape[1]
        pairs = (values[:, :, None] * values[:, None]).reshape(len(values), -1)
        gram = (pairs.T @ steps.squares[:, : steps.singles]).T.reshape(-1, count, count)
        moments = ((values.T * self._total) @ steps.values[:, : steps.singles]).T
        gram *= 1 + _RESOLUTION * np.eye(count)
        solution = np.linalg.solve(gram, moments[..., None])[..., 0]
        return self._total @ self._total - (solution * moments).sum(axis=1)


def _key(halves: Halves) -> Terms:
    return tuple(sorted(term.tobytes() for term in halves))


def _halves(terms: Terms) -> Halves:
    return np.frombuffer(b"".join(terms), dtype=np.int8).reshape(len(terms), -1)


def _least(scores: Floats, number: int = _OFFSPRING) -> Iterator[tuple[int, ...]]:
    cells = np.argpartition(scores, min(number, scores.size - 1), axis=None)[:number]
    return zip(*np.unravel_index(np.sort(cells), scores.shape), strict=True)
