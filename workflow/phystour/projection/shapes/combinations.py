"""A direction in a view → the simplest sum of columns that shows the same, measured afresh."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import kish_size
from phystour.projection.shapes.cloud import quantiles
from phystour.projection.shapes.description import Edge, Funnel, Stripes, Terms

_MAX_TERMS = 6
_MIN_R_SQUARED = 0.9
_MAX_LOSS = 0.15
"""Of an edge's sharpness, or of a funnel's growth, that a simpler sum may cost."""
_MAX_ERROR_OF_A_WHOLE_NUMBER = 0.1


@dataclass(frozen=True)
class Columns:
    names: list[str]
    values: Floats
    weights: Floats

    @cached_property
    def covariance(self) -> Floats:
        return moments.covariance(self.values, self.weights)

    def variance(self, values: Floats) -> float:
        return float(moments.covariance(values[:, None], self.weights)[0, 0])

    def terms(self, direction: Floats) -> Terms:
        sizes = np.abs(direction) * np.sqrt(np.diag(self.covariance))
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(direction)]
        order = order if len(order) > _MAX_TERMS else np.sort(order)
        return {self.names[at]: float(direction[at]) for at in order}


def _subsets(direction: Floats, covariance: Floats) -> list[Floats]:
    """Its regressions on one column, on two, … and on all, by backward elimination."""
    scales = np.sqrt(np.diag(covariance)).clip(min=1e-300)
    correlation = covariance / scales / scales[:, None]
    inverse = np.linalg.inv(correlation + 1e-12 * np.eye(len(scales)))
    slopes, fits = direction * scales, [direction]
    is_kept = np.ones(len(scales), bool)
    for _ in range(len(scales) - 1):
        at = np.argmin(np.where(is_kept, slopes**2 / np.diag(inverse).clip(min=0.5), np.inf))
        is_kept[at] = False
        slopes = (slopes - slopes[at] * inverse[at] / inverse[at, at]) * is_kept
        inverse = inverse - np.outer(inverse[at], inverse[at]) / inverse[at, at]
        if is_kept.sum() <= _MAX_TERMS:
            fits.append(slopes / scales)
    return [fit for fit in fits[::-1] if fit.any()]


def _roundings(direction: Floats, covariance: Floats) -> Iterator[Floats]:
    """With a leading coefficient of 1, from the fewest digits to the most."""
    sizes = np.abs(direction) * np.sqrt(np.diag(covariance))
    ratios = direction / direction[np.argmax(sizes > 0.5 * sizes.max())]
    if np.allclose(whole := np.rint(ratios), ratios, rtol=0.15, atol=0):
        yield whole
    for digits in (2, 3, 4, 6, 9):
        yield np.array([float(f"{ratio:.{digits}g}") for ratio in ratios])


def _simpler(direction: Floats, covariance: Floats) -> Iterator[Floats]:
    """Sums that point nearly the same way or the opposite, simplest first."""
    variance = direction @ covariance @ direction
    for fit in _subsets(direction, covariance):
        for one in _roundings(fit, covariance):
            shared = (one @ covariance @ direction) ** 2
            if shared >= _MIN_R_SQUARED * variance * (one @ covariance @ one):
                yield one


def of_edge(columns: Columns, inward: Floats) -> Edge:
    def rim(direction: Floats) -> tuple[float, float, float]:
        """Its side, its place as if the density were level there, and its relative depth."""
        side = float(np.sign(direction @ columns.covariance @ inward))
        values = side * columns.values @ direction
        outer, inner = quantiles(values, columns.weights, [0.015, 0.075])
        return side, outer - (inner - outer) / 4, (inner - outer) / columns.variance(values) ** 0.5

    allowed = (1 + _MAX_LOSS) * rim(inward)[2]
    simpler = (one for one in _simpler(inward, columns.covariance) if rim(one)[2] <= allowed)
    direction = next(simpler, inward)
    side, place, depth = rim(direction)
    values = side * columns.values @ direction
    error = depth * columns.variance(values) ** 0.5 / 4
    place = _rounded(place, error)
    beyond = np.average(values < place, weights=columns.weights)
    return Edge(columns.terms(direction), side * place + 0.0, side > 0, float(beyond))


def _rounded(value: float, error: float) -> float:
    """The roundest number within the error."""
    first = -math.ceil(math.log10(max(abs(value), error, 1e-300))) - 1
    tried = (round(float(value), places) for places in range(first, first + 17))
    return next((one for one in tried if abs(one - value) <= error), value) + 0.0


def of_funnel(columns: Columns, along: Floats, across: Floats) -> Funnel:
    covariance, weights = columns.covariance, columns.weights
    share = 0.1 if kish_size(weights) >= 1000 else 0.2

    def ends(along_now: Floats, across_now: Floats) -> Floats:
        """Narrow and wide end × (place, scatter about the local trend, plain scatter)."""
        places, values = columns.values @ along_now, columns.values @ across_now
        low, high = quantiles(places, weights, [share, 1 - share])
        measured = []
        for rows in (places <= low, places >= high):
            (xx, xy), (_, yy) = moments.covariance(np.c_[places, values][rows], weights[rows])
            middle = quantiles(places[rows], weights[rows], [0.5])[0]
            measured.append(
                [middle, np.sqrt(max(yy - xy**2 / max(xx, 1e-300), 1e-12 * yy)), yy**0.5]
            )
        return np.array(measured)[:: 1 if along_now @ covariance @ along > 0 else -1]

    def growth(along_now: Floats, across_now: Floats) -> float:
        narrow, wide = ends(along_now, across_now)[:, 1]
        return float(np.log((wide + 1e-300) / (narrow + 1e-300)))

    needed = (1 - _MAX_LOSS) * growth(along, across)
    first = next(
        (one for one in _simpler(along, covariance) if growth(one, across) >= needed), along
    )
    # Adding any multiple of the first changes nothing of the second's scatter.
    shared = covariance @ first
    given = covariance - (1 - 1e-6) * np.outer(shared, shared) / (first @ shared)
    second = next((one for one in _simpler(across, given) if growth(first, one) >= needed), across)
    narrow, wide = ends(first, second)
    places, scatters, _ = np.transpose([narrow, wide]).tolist()
    has_trend = bool(narrow[2] > 1.25 * narrow[1])
    return Funnel(columns.terms(first), columns.terms(second), places, scatters, has_trend)


def of_stripes(columns: Columns, stripe: Ints) -> Stripes:
    """From the rows on the stripes. Each simplification must pay for itself (Schwarz, 1978)."""
    covariance, size = columns.covariance, kish_size(columns.weights)
    scales = np.sqrt(np.diag(covariance)).clip(min=1e-300)
    inverse = np.linalg.pinv(covariance / scales / scales[:, None]) / scales / scales[:, None]
    joint = moments.covariance(np.c_[columns.values, stripe], columns.weights)[-1]

    def per_stripe(direction: Floats) -> Floats:
        return np.asarray(direction * joint[-1] / (direction @ joint[:-1]))

    def scatter(direction: Floats) -> float:
        return columns.variance(columns.values @ direction - stripe) ** 0.5 + 1e-9

    def is_as_good(direction: Floats, freed: int) -> bool:
        return bool(2 * size * np.log(scatter(direction) / scatter(best)) <= freed * np.log(size))

    best = per_stripe(inverse @ joint[:-1])
    fits = map(per_stripe, _subsets(best, covariance))
    best = next((fit for fit in fits if is_as_good(fit, int(np.sum(fit == 0)))), best)
    errors = scatter(best) * np.sqrt(np.diag(inverse) / size)[best != 0]
    direction, step = np.rint(best), 1.0
    if errors.max() > _MAX_ERROR_OF_A_WHOLE_NUMBER or not is_as_good(direction, len(errors)):
        for direction in _roundings(best, covariance):
            step = direction @ joint[:-1] / joint[-1]
            if scatter(direction / step) < 1.05 * scatter(best):
                break
        step = _rounded(step, 0.2 * abs(step) * scatter(best) / joint[-1] ** 0.5)
    direction = direction * np.sign(direction[np.flatnonzero(direction)[0]]) + 0.0
    step = np.copysign(step, direction @ joint[:-1])
    offsets = columns.values @ direction - step * stripe
    mean = np.average(offsets, weights=columns.weights)
    turns = np.rint(mean / step) * step
    offset = _rounded(mean - turns, 0.5 * columns.variance(offsets) ** 0.5 + 1e-9 * abs(step))
    spread = np.sqrt(np.average((offsets - turns - offset) ** 2, weights=columns.weights))
    return Stripes(columns.terms(direction), float(abs(step)), offset, float(spread))
