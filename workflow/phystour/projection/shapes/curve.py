"""Curves and rings: thin ridges, alone or on a background."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.projection.shapes import paths
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    Cloud,
    excess_in_sigmas,
    quantiles,
    rises_from_a_floor,
    stray_density,
    totals,
    turned,
)
from phystour.projection.shapes.gaussians import Gaussians
from phystour.projection.shapes.strand import Strand, ellipse, fit_strand, spline

_MIN_ELONGATION, _MIN_LENGTH_OF_A_STREAM = 10.0, 1.0
_FLANK_IN_WIDTHS, _MIN_SIGMAS = 3.0, 4.0
_MAX_PIECES, _MAX_GAP_OF_A_LOOP, _MAX_RETRACED = 2, 0.12, 0.3
_MIN_SIGMAS_IN_PART = 3.0
_STEPS = 7


def curves(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    yield from _along(cloud, paths.guesses(cloud, mixture))
    if ring := fit_strand(cloud, paths.circle(cloud), ellipse, _STEPS):
        yield from _candidate(cloud, ring, is_ring=True)


def streams(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    yield from _along(cloud, paths.guesses_on_a_background(cloud, mixture))


def _along(cloud: Cloud, guesses: Iterable[paths.Guess]) -> Iterator[Candidate]:
    for guess in guesses:
        if (strand := fit_strand(cloud, guess, partial(spline, guess.knots), _STEPS)) is None:
            continue
        yield from _candidate(cloud, strand, is_ring=False)
        nodes = strand.course.nodes
        chords = np.diff(nodes, axis=0)
        turning = np.ptp(np.unwrap(np.arctan2(chords[:, 1], chords[:, 0])))
        if 1.3 * np.pi < turning < 2.7 * np.pi:
            loop = paths.Guess(nodes, True, 0, strand.background, float(np.median(strand.widths)))
            if ring := fit_strand(cloud, loop, ellipse, _STEPS // 2):
                yield from _candidate(cloud, ring, is_ring=True)


def _candidate(cloud: Cloud, strand: Strand, is_ring: bool) -> Iterator[Candidate]:
    course = strand.course
    at, along, across = course.locate(cloud.points)
    on, behind = strand.density(at, along, across), strand.background.density(cloud.points)
    weights = cloud.weights * on / (on + behind + cloud.strays)
    counts = totals(at, weights, len(course.nodes))
    if counts.sum() < 10:
        return
    width = float(np.exp(np.average(np.log(strand.widths), weights=counts)))
    is_member = _is_member(strand, cloud.points)
    pieces = _pieces(strand, along[is_member], weights[is_member])
    lengths = np.diff(pieces).ravel()
    gaps = np.append(pieces[1:, 0], pieces[0, 0] + course.step * len(counts)) - pieces[:, 1]
    if course.closed and gaps.max() > _MAX_GAP_OF_A_LOOP * course.step * len(counts):
        return
    bulk = np.ptp(quantiles(along, weights, [0.025, 0.975]))
    if len(pieces) > _MAX_PIECES or min(bulk, lengths.min()) < _MIN_ELONGATION * width:
        return
    contrast = _contrast(cloud, strand, counts)
    is_short = strand.share < 0.5 and lengths.sum() < _MIN_LENGTH_OF_A_STREAM
    if contrast is None or is_short or _branches(strand, counts):
        return
    cuts = np.zeros(0) if course.closed else (pieces[1:, 0] + pieces[:-1, 1]) / 2

    def part_of(points: Floats) -> Ints:
        return (np.searchsorted(cuts, course.locate(points)[1]) + 1) * _is_member(strand, points)

    places = course.step * np.arange(len(counts))
    lines = [course.nodes[(places >= start) & (places <= end)] for start, end in pieces]
    if course.closed:
        lines = [np.vstack([course.nodes, course.nodes[:1]])]
    found = Candidate("curve", on + behind, strand.parameters, lines, part_of, strand.share)
    if is_ring:
        thickness = _thickness(course.nodes, at, across, weights)
        yield replace(found, name="ring", measures={"thickness": thickness, "contrast": contrast})
    else:
        measures = {"thickness": width / lengths.sum(), "contrast": contrast}
        crosses = len(lines) == 1 and _crosses_itself(lines[0])
        yield replace(
            found, measures=measures | {"closed": course.closed, "crosses_itself": crosses}
        )


def _is_member(strand: Strand, points: Floats) -> Bools:
    """Likelier on the curve than not, or within the band that holds 95% of a faint one."""
    at, along, across = strand.course.locate(points)
    start, end = strand.profile.edges[[0, -1]]
    is_near = (np.abs(across) < 2 * strand.widths[at]) & (along >= start) & (along <= end)
    behind = strand.background.density(points) + stray_density(points)
    return np.asarray(is_near | (strand.density(at, along, across) > behind))


def _pieces(strand: Strand, along: Floats, weights: Floats) -> Floats:
    """Pieces × (start, end): it breaks at long empty stretches with many rows on both sides."""
    order = np.argsort(along)
    places, below = along[order], np.cumsum(weights[order]) / weights.sum()
    is_gap = np.diff(places) > np.ptp(places) * max(0.04, 12 / len(places))
    if not strand.course.closed:
        is_gap &= np.abs(below[:-1] - 0.5) < 0.45
    breaks = np.flatnonzero(is_gap)
    return np.column_stack([places[np.append(0, breaks + 1)], places[np.append(breaks, -1)]])


def _contrast(cloud: Cloud, strand: Strand, counts: Floats) -> float | None:
    """Rows on the ridge over those on its denser flank. None unless it is a ridge nearly all
    along: the rim of a disc, a wall, or a path that wanders through a cloud is not."""
    course, is_on_a_background = strand.course, strand.share < 0.75
    if is_on_a_background:
        # A knot on the way must not stand in for the rest of the course.
        counts = np.sqrt(counts)
    at = np.searchsorted(np.cumsum(counts), (np.arange(60) + 0.5) / 60 * counts.sum())
    widths, tangents = strand.widths[at, None], course.tangents[at]
    offsets = cloud.points.T.astype(np.float32)
    along = tangents.astype(np.float32) @ offsets
    along -= np.sum(tangents * course.nodes[at], axis=1, keepdims=True)
    reach = np.maximum(np.gradient(at)[:, None] * course.step / 2, course.step / 2)
    station, row = np.nonzero(np.abs(along) < np.minimum(reach, 3 * widths + course.step))
    across = np.sum((cloud.points[row] - course.nodes[at[station]]) * turned(tangents[station]), 1)
    across /= widths[station, 0]
    far_left, left, ridge, right, far_right = (
        np.bincount(station // 10, cloud.weights[row] * (np.abs(across - side) < 1), 6)
        for side in _FLANK_IN_WIDTHS * np.arange(-2, 3)
    )
    flank = max(left.sum(), right.sum())
    # The more of the rows it claims, the less may lie beside it.
    allowed = 0.8 - 0.4 * strand.share
    stands_out = (
        flank < allowed * ridge.sum() and excess_in_sigmas(ridge.sum(), flank) > _MIN_SIGMAS
    )
    is_all_along = np.count_nonzero(np.maximum(left, right) > 0.85 * ridge) <= 1
    if is_on_a_background:
        flanks = np.maximum(left, right)
        weakest = np.argsort(ridge - flanks)[:4]
        stands_out &= (
            excess_in_sigmas(ridge[weakest].sum(), flanks[weakest].sum()) > _MIN_SIGMAS_IN_PART
        )
        near, far = np.sum(left + right) / 2, np.sum(far_left + far_right) / 2
        is_at_a_wall = excess_in_sigmas(flank / 2, min(left.sum(), right.sum())) > 1
        stands_out &= rises_from_a_floor(ridge.sum(), near, far) and not is_at_a_wall
    return float(ridge.sum() / max(flank, 1)) if stands_out and is_all_along else None


def _branches(strand: Strand, counts: Floats) -> bool:
    """To cover a branching shape, a curve must retrace its steps, meet itself twice, or end on
    itself."""
    course, order = strand.course, np.arange(len(counts))
    apart = np.abs(order - order[:, None])
    apart = np.minimum(apart, len(order) - apart)
    distances = np.hypot(*(one - one[:, None] for one in course.nodes.T))
    is_close = distances < 2 * strand.widths + course.step
    returns = is_close & (apart * course.step > 3 * distances + course.step)
    meets = np.any(returns & (apart > len(order) / 6), axis=0)
    passes = np.count_nonzero(meets & ~np.roll(meets, 1))
    if returns.any(axis=0) @ counts > _MAX_RETRACED * counts.sum() or passes > 2:
        return True
    if np.count_nonzero(meets & (counts < 0.1 * np.median(counts))) > 2:
        # It crosses empty space and comes back the same way.
        return True
    for end, outward in () if course.closed else ((0, -1), (-1, 1)):
        reach = 2 * strand.widths[end] + course.step
        beyond = course.nodes[end] + outward * reach * course.tangents[end]
        if np.any(np.hypot(*(course.nodes - beyond)[apart[end] > len(order) / 6].T) < reach):
            return True
    return False


def _crosses_itself(line: Floats) -> bool:
    starts, chords = line[:-1], np.diff(line, axis=0)
    sides = turned(chords) @ line.T - np.sum(turned(chords) * starts, axis=1, keepdims=True)
    straddles = sides[:, :-1] * sides[:, 1:] < 0
    first, second = np.nonzero(np.triu(straddles & straddles.T, 2))
    return bool(np.any(second - first < len(chords) - 1))


def _thickness(nodes: Floats, at: Ints, across: Floats, weights: Floats) -> float:
    """The scatter across, over the distance of the ellipse's tangent from its centre."""
    tangents = np.roll(nodes, -1, axis=0) - np.roll(nodes, 1, axis=0)
    radii = np.sum((nodes - nodes.mean(axis=0)) * turned(tangents), axis=1) / np.hypot(*tangents.T)
    return float(np.sqrt(np.average((across / radii[at]) ** 2, weights=weights)))
