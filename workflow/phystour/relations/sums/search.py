"""The shortest sum of products that leaves nothing of a target but noise."""

from collections.abc import Callable, Iterator
from operator import attrgetter

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations.fractions import as_fraction
from phystour.relations.sums import length
from phystour.relations.sums.beam import Beam, Steps
from phystour.relations.sums.fitting import Fit, fit_coefficients, snapped
from phystour.relations.sums.form import EXPONENTIAL
from phystour.relations.sums.neighbours import Neighbours
from phystour.relations.sums.problem import Problem

MAX_TERMS = 4
_SEARCH_ROWS = 250
_FINALISTS = 2
_LAST_DIGIT = 1e-5
# Within noise, a formula is taken when so many further rounds find no shorter description.
_PATIENCE = 2
# In nats. That admits a + b x², and not the general parabola, which any bend resembles.
_LENGTH_PER_COLUMN, _USUAL_ROWS = 6.0, 400
_length = attrgetter("length")


def shortest_sum(
    problem: Problem, neighbours: Callable[[set[str]], Neighbours], most_terms: int
) -> Fit | None:
    """None if the best is only an approximation, or one of many that fit alike."""

    def is_complete(fit: Fit) -> bool:
        residual = (problem.target - fit.predicted) / fit.noise
        spaces = _columns(problem, fit.exponents), _columns(problem, np.ones_like(fit.exponents))
        is_exact = float(np.median(fit.noise)) < 10 * problem.precision
        return is_exact or all(one and neighbours(one).see_only_noise(residual) for one in spaces)

    leaders: list[Fit] = []
    for fits in _rounds(problem, most_terms):
        fits.sort(key=_length)
        if fits and not is_complete(fits[0]):
            best_of_each = sorted({fit.power: fit for fit in fits[::-1]}.values(), key=_length)
            fits += filter(None, [snapped(problem, fit) for fit in best_of_each[:_FINALISTS]])
        if fits := leaders[-1:] + fits:
            leaders.append(best := min(fits, key=_length))
            stands = len(leaders) > _PATIENCE and leaders[-1 - _PATIENCE] is best
            if (stands or _is_evident(problem, best)) and is_complete(best):
                break
    found = snapped(problem, leaders[-1]) if leaders and is_complete(leaders[-1]) else None
    if found and is_complete(found) and (_is_evident(problem, found) or _is_short(problem, found)):
        return found
    return None


def _columns(problem: Problem, exponents: Floats) -> set[str]:
    used = np.flatnonzero(exponents.any(axis=0))
    return {name for at in used for name in problem.operands[at].columns}


def _is_evident(problem: Problem, fit: Fit) -> bool:
    """With no exponent to adjust, it leaves as little as the last digit of a file."""
    in_fractions = all(map(as_fraction, fit.exponents[fit.exponents != 0].tolist()))
    return in_fractions and float(np.median(fit.noise)) < _LAST_DIGIT * problem.spread


def _is_short(problem: Problem, fit: Fit) -> bool:
    """Within noise, a long enough formula describes any smooth function."""
    own = length.of_formula(problem.operands, fit.exponents, fit.power, _USUAL_ROWS)
    return own < _LENGTH_PER_COLUMN * (1 + len(_columns(problem, fit.exponents)))


def _rounds(problem: Problem, most_terms: int) -> Iterator[list[Fit]]:
    """The best formulas, from ever more costly searches. Plain columns have beams of their own,
    which the many other operands cannot lead astray."""
    first, *others = _power_laws(problem)

    def as_fractions(starts: list[Floats]) -> list[Fit]:
        fits = filter(None, (fit_coefficients(problem, 1.0, start) for start in starts))
        return list(filter(None, (snapped(problem, fit) for fit in fits)))

    def new_fits(beams: list[Beam], most: int) -> Iterator[Fit]:
        for beam in beams:
            beam.advance(most)
            for count in range(1, most + 1):
                for exponents in beam.best(count, _FINALISTS):
                    if (key := (beam.power, exponents.tobytes())) not in seen:
                        seen.add(key)
                        yield from filter(None, [fit_coefficients(problem, beam.power, exponents)])

    # The power law with any exponents is the rival that every other formula must beat.
    yield [*as_fractions([first]), *filter(None, [fit_coefficients(problem, 1.0, first)])]
    few = problem.thinned(_SEARCH_ROWS)
    seen: set[tuple[float, bytes]] = set()
    plain = _beams(few, problem.plain, [first]) if problem.plain.any() else []
    yield list(new_fits(plain, 2))
    rich = _beams(few, np.ones_like(problem.plain), [first, *others])
    yield [*as_fractions(others), *new_fits(rich, 1)]
    for count in range(2, most_terms):
        yield list(new_fits(plain, count + 1))
        for guide, beam in zip(plain, rich, strict=False):
            if beam.power != EXPONENTIAL:
                for exponents in guide.best(count, 1) + guide.best(count + 1, 1):
                    for start in _with_a_column_less(exponents):
                        beam.start_from(start)
        yield list(new_fits(rich, count))


def _with_a_column_less(exponents: Floats) -> Iterator[Floats]:
    """As they are, and without each column in turn that differs between the terms. Several of its
    powers may mimic a cosine or a logarithm, which is then one step away."""
    yield exponents
    for column in np.flatnonzero(np.ptp(exponents, axis=0)):
        yield np.unique(np.where(np.arange(exponents.shape[1]) == column, 0, exponents), axis=0)


def _beams(problem: Problem, usable: Bools, starts: list[Floats]) -> list[Beam]:
    steps = Steps(problem, usable)
    beams = [Beam(steps, power) for power in problem.powers]
    for beam in beams:
        if beam.power == EXPONENTIAL:
            beam.start_from(np.eye(1, len(usable)))
        else:
            for start in (np.zeros_like(starts[0]), *starts):
                beam.start_from(start / beam.power)
            # Term by term, a sum of several columns would spend one on the mean of the rest.
            if 0 < len(columns := np.diag(problem.plain)[problem.plain]) <= MAX_TERMS:
                beam.start_from(columns / beam.power)
    return beams


def _power_laws(problem: Problem) -> Iterator[Floats]:
    """Single products from a regression of ln |target|: in the plain columns, and with the one
    and the two other operands that help most."""
    size = np.abs(problem.target)
    weights = np.sqrt(problem.shares / (1 + size**2)) * size
    logs, target = problem.logs * weights[:, None], np.log(np.where(size, size, 1)) * weights
    chosen = np.flatnonzero(problem.plain).tolist()
    for _ in range(3):
        design = np.column_stack([logs[:, chosen], weights])
        exponents = np.zeros((1, len(problem.operands)))
        exponents[0, chosen] = np.linalg.lstsq(design, target)[0][:-1]
        yield np.where(problem.positive, exponents, exponents.round().clip(min=0))
        basis = np.linalg.qr(design)[0]
        rest = logs - basis @ (basis.T @ logs)
        gains = (target @ rest) ** 2 / (np.square(rest).sum(axis=0) + 1e-12)
        chosen.append(int(np.argmax(gains)))
