"""Stripes: evenly spaced parallel lines, which are parallel planes in the table."""

from collections.abc import Iterator

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    MIN_WIDTH,
    Cloud,
    Profile,
    normal,
    quantiles,
    totals,
    turned,
)
from phystour.projection.shapes.gaussians import Gaussians

_CELLS, _REACH = 256, 5.0
_MIN_FREQUENCY = 0.7
"""Per standard deviation. Three equal stripes have 0.82."""
_MIN_AMPLITUDE, _MIN_SIGMAS = 0.25, 4.0
_MIN_STRIPES, _MAX_CLUSTERS_IN_A_ROW = 3, 4
_MAX_TAPER = 2.1
"""The span of 90% of the rows over that of 50%: 1.8 if flat, and 2.4 if Gaussian."""
_MIN_LOG_ODDS = 3.0
_ROWS_OF_SHRINKAGE = 5


def stripes(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    if (wave := _strongest_wave(cloud)) is None:
        return
    points, rows = cloud.points, np.column_stack([cloud.points, np.ones(len(cloud.points))])
    form = np.append(wave, -np.angle(_amplitude(cloud, wave)) / (2 * np.pi))
    width, share = 0.15, 0.9
    for _ in range(12):
        offsets = (phases := rows @ form) - np.rint(phases)
        on = share * normal(offsets, width)
        weights = cloud.weights * on / (on + 1 - share)
        step = np.linalg.lstsq((rows.T * weights) @ rows, rows.T @ (weights * offsets))[0]
        form, offsets = form - step, offsets - rows @ step
        width = max(np.sqrt(np.average(offsets**2, weights=weights)), MIN_WIDTH * np.hypot(*wave))
        share = min(weights.sum() / cloud.size, 0.999)
    orders = np.rint(rows @ form)
    evidence = cloud.weights * np.log(0.9 * share * normal(offsets, width) + 1 - 0.9 * share)
    if (occupied := _occupied(orders, evidence, has_strays=share < 0.998)) is None:
        return
    first, last = occupied
    form[2] += 1 - first
    orders, count = (orders + 1 - first).astype(np.int64), last + 1 - first
    counts = totals(orders.clip(0, count + 1), weights, count + 2)
    direction = turned(form[:2]) / np.hypot(*form[:2])
    along = points @ direction
    low, left, right, high = quantiles(along, weights, [0.05, 0.25, 0.75, 0.95])
    # In a whitened view, a few round clusters in a row look like stripes with soft ends.
    is_row = count <= _MAX_CLUSTERS_IN_A_ROW and high - low > _MAX_TAPER * (right - left)
    if count < _MIN_STRIPES or is_row or not _are_unbroken(counts[1:-1], along, weights):
        return
    which = orders.clip(0, count + 1)
    standard, lengths = _standardised(along, which, weights)
    profile = Profile.fit(standard, weights)
    on = counts[which] / cloud.size * normal(offsets, width)
    density = on * np.hypot(*form[:2]) * profile.density(standard) / lengths
    density += Gaussians.broad(1 - share).density(points)

    def part_of(points: Floats) -> Ints:
        orders = np.rint(phases := points @ form[:2] + form[2])
        is_on = share * normal(phases - orders, width) > 1 - share
        return np.asarray(orders * (is_on & (orders >= 1) & (orders <= count)), np.int64)

    lines = []
    for order in np.flatnonzero(counts[1:-1] > 0) + 1:
        ends = quantiles(along[orders == order], weights[orders == order], [0.005, 0.995])
        lines.append(
            (order - form[2]) * form[:2] / (form[:2] @ form[:2]) + np.outer(ends, direction)
        )
    parameters = 4 + 2 * count + profile.parameters
    yield Candidate("stripes", density, parameters, lines, part_of, share, form[None])


def _standardised(along: Floats, stripe: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """By each stripe's own middle and length, which few rows shrink towards those of the view."""
    counts = np.bincount(stripe, weights) + _ROWS_OF_SHRINKAGE
    offsets = along - (np.bincount(stripe, weights * along) / counts)[stripe]
    variances = (np.bincount(stripe, weights * offsets**2) + _ROWS_OF_SHRINKAGE) / counts
    return offsets / np.sqrt(variances)[stripe], np.sqrt(variances)[stripe]


def _amplitude(cloud: Cloud, wave: Floats) -> complex:
    return complex(cloud.weights @ np.exp(2j * np.pi * (cloud.points @ wave)) / cloud.size)


def _strongest_wave(cloud: Cloud) -> Floats | None:
    """In cycles per unit, by Rayleigh's test at every wave vector."""
    cell = 2 * _REACH / _CELLS
    power = np.abs(np.fft.rfft2(cloud.histogram(_CELLS, _REACH).astype(np.float32)))
    across, up = np.fft.fftfreq(_CELLS, cell), np.fft.rfftfreq(_CELLS, cell)
    power[np.hypot(across[:, None], up) < _MIN_FREQUENCY] = 0
    row, column = np.unravel_index(power.argmax(), power.shape)
    wave, amplitude = np.array([across[row], up[column]]), power.max() / cloud.size
    if amplitude < max(_MIN_AMPLITUDE, _MIN_SIGMAS / np.sqrt(cloud.size)):
        return None
    # Thin stripes are as strong in their overtones.
    for divisor in range(min(int(np.hypot(*wave) / _MIN_FREQUENCY), 8), 1, -1):
        if abs(_amplitude(cloud, wave / divisor)) > 0.8 * amplitude:
            return wave / divisor
    return wave


def _occupied(orders: Floats, evidence: Floats, has_strays: bool) -> tuple[int, int] | None:
    """The first and last stripe. One row can show a thin one, but a blurred one needs several."""
    levels, which = np.unique(orders, return_inverse=True)
    levels = levels[
        np.bincount(which, evidence) > (_MIN_LOG_ODDS if has_strays else _MIN_LOG_ODDS / 2)
    ]
    longest = max(np.split(levels, np.flatnonzero(np.diff(levels) > 2) + 1), key=len)
    return (int(longest[0]), int(longest[-1])) if len(longest) else None


def _are_unbroken(counts: Floats, along: Floats, weights: Floats) -> bool:
    """No stripe is missing, and they are no lattice of clusters."""

    def has_hole(counts: Floats) -> bool:
        sides = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        return bool(np.any(counts < 0.3 * sides - np.sqrt(sides)))

    bins = int(np.clip(weights.sum() / 20, 8, 40))
    return not (
        has_hole(counts) or has_hole(np.histogram(along, bins, (-2, 2), weights=weights)[0])
    )
