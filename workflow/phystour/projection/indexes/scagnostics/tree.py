"""The scagnostics that come from the minimum spanning tree of the binned points."""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats, Ints

# Lengths closer than this, in lattice steps, differ only by rounding to the lattice.
_ROUNDING = 3.0
_STRAIGHT_COSINE = -0.7
# A squared length and a point's number share one integer, so one minimum finds both.
_NUMBER_BITS = 8
_UNREACHED = 1 << 62


@njit(cache=True, nogil=True, error_model="numpy")
def tree_measures(points: Ints, weights: Floats) -> tuple[Ints, float, tuple[float, ...]]:
    """The points that are no outliers, the length that nine edges in ten stay below, and
    outlying, skewed (before its correction), clumpy, striated, stringy and monotonic."""
    if len(weights) < 2:
        return points, 0.0, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    ends, lengths = _spanning_tree(points)
    original, whole, peeled = lengths, 0.0, 0.0
    for length in lengths:
        whole += length
    while True:
        kept, kept_weights, removed = _peel(points, weights, ends, lengths)
        if removed == 0:
            break
        points, weights, peeled = kept, kept_weights, peeled + removed
        ends, lengths = _spanning_tree(points)
    edges = len(lengths)
    short, middle, long = original[edges // 10], original[edges // 2], original[9 * edges // 10]
    skewed = (long - middle) / (long - short) if long - short > _ROUNDING else 0.0
    striated, stringy = _chains(points, ends)
    clumpy = _clumpy(weights, ends, lengths)
    monotonic = _squared_correlation(points, weights)
    return points, long, (min(peeled / whole, 1.0), skewed, clumpy, striated, stringy, monotonic)


@njit(cache=True, nogil=True)
def _spanning_tree(points: Ints) -> tuple[Ints, Floats]:
    """The edges' ends and lengths, shortest first (Prim, 1957)."""
    count = points.shape[1]
    x, y, numbers = points[0].copy(), points[1].copy(), np.arange(count)
    offers = np.full(count, _UNREACHED)
    ends, lengths = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    joined, mask = 0, (1 << _NUMBER_BITS) - 1
    for made in range(count - 1):
        # The points outside the tree are kept at the front of the arrays.
        outside = count - 1 - made
        new_x, new_y, new = x[joined], y[joined], numbers[joined]
        x[joined], y[joined] = x[outside], y[outside]
        numbers[joined], offers[joined] = numbers[outside], offers[outside]
        best = _UNREACHED
        for other in range(outside):
            squared = (x[other] - new_x) ** 2 + (y[other] - new_y) ** 2
            offers[other] = min(offers[other], squared << 2 * _NUMBER_BITS | new << _NUMBER_BITS)
            best = min(best, offers[other] | other)
        joined, length, place = best & mask, np.sqrt(best >> 2 * _NUMBER_BITS), made
        while place > 0 and lengths[place - 1] > length:
            ends[place, 0], ends[place, 1] = ends[place - 1, 0], ends[place - 1, 1]
            lengths[place] = lengths[place - 1]
            place -= 1
        ends[place, 0], ends[place, 1] = numbers[joined], best >> _NUMBER_BITS & mask
        lengths[place] = length
    return ends, lengths


@njit(cache=True, nogil=True)
def _peel(points: Ints, weights: Floats, ends: Ints, lengths: Floats) -> tuple[Ints, Floats, float]:
    """Without the points whose edges are all beyond Tukey's fence, and those edges' length."""
    half = len(lengths) // 2
    lower, upper = lengths[half // 2], lengths[half + half // 2]
    fence = upper + max(1.5 * (upper - lower), _ROUNDING)
    held, count, removed = np.zeros(len(weights), np.bool_), 0, 0.0
    for edge, length in enumerate(lengths):
        for point in ends[edge]:
            if not held[point] and length <= fence:
                held[point], count = True, count + 1
            elif not held[point]:
                removed += length
    kept, kept_weights = np.empty((2, count), np.int64), np.empty(count)
    count = 0
    for point in range(len(weights)):
        if held[point]:
            kept[0, count], kept[1, count] = points[0, point], points[1, point]
            kept_weights[count] = weights[point]
            count += 1
    return kept, kept_weights, removed


@njit(cache=True, nogil=True, error_model="numpy")
def _chains(points: Ints, ends: Ints) -> tuple[float, float]:
    """Striated: the share of edges that go straight on at both ends. Stringy: the share of the
    inner points that have just two edges, cubed."""
    degrees, pulls = np.zeros(points.shape[1], np.int64), np.zeros((points.shape[1], 2))
    for edge in range(len(ends)):
        one, other = ends[edge, 0], ends[edge, 1]
        dx, dy = points[0, other] - points[0, one], points[1, other] - points[1, one]
        length = np.sqrt(dx * dx + dy * dy)
        for point, scale in ((one, 1 / length), (other, -1 / length)):
            degrees[point] += 1
            pulls[point, 0] += scale * dx
            pulls[point, 1] += scale * dy
    straight, inner, links = np.zeros(len(degrees), np.bool_), 0, 0
    for point in range(len(degrees)):
        degree = int(degrees[point])
        # Two unit vectors sum to one of squared length 2 + 2 cos.
        cosine = (pulls[point, 0] ** 2 + pulls[point, 1] ** 2) / 2 - 1
        straight[point] = degree == 2 and cosine < _STRAIGHT_COSINE
        inner, links = inner + (degree > 1), links + (degree == 2)
    striated = 0
    for edge in range(len(ends)):
        striated += straight[ends[edge, 0]] and straight[ends[edge, 1]]
    return striated / len(ends), (links / max(inner, 1)) ** 3


@njit(cache=True, nogil=True, error_model="numpy")
def _clumpy(weights: Floats, ends: Ints, lengths: Floats) -> float:
    """The most that an edge outspans the lighter of the two clusters it joins, by that one's share
    (the runt statistic of Hartigan and Mohanty, 1992)."""
    leaders, masses, longest = np.arange(len(weights)), weights.copy(), np.zeros(len(weights))
    best = 0.0
    for edge, length in enumerate(lengths):
        one, other = ends[edge, 0], ends[edge, 1]
        while leaders[one] != one:
            one = leaders[one]
        while leaders[other] != other:
            other = leaders[other]
        balanced = abs(masses[one] - masses[other]) < 1e-9 * masses[one]
        if longest[one] < longest[other] if balanced else masses[one] < masses[other]:
            one, other = other, one
        if longest[other] > 0:
            best = max(best, masses[other] * (1 - longest[other] / length))
        leaders[other], longest[one] = one, length
        masses[one] += masses[other]
    return 2 * best / masses[one]


@njit(cache=True, nogil=True, error_model="numpy")
def _squared_correlation(points: Ints, weights: Floats) -> float:
    total = mean_x = mean_y = xx = xy = yy = 0.0
    for point, weight in enumerate(weights):
        dx, dy = points[0, point] - mean_x, points[1, point] - mean_y
        gain = weight * total / (total + weight)
        xx, xy, yy = xx + gain * dx * dx, xy + gain * dx * dy, yy + gain * dy * dy
        total += weight
        mean_x, mean_y = mean_x + dx * (weight / total), mean_y + dy * (weight / total)
    return min(xy * xy / (xx * yy), 1.0) if xx * yy > 0 else 0.0
