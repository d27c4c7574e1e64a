"""How each parameter's position, width and whole distribution change from one run to another."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri, rel_entr

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.posterior.tension.result import Shift
from phystour.posterior.tension.samples import Samples

_QUANTILES = np.linspace(0, 1, 21)[1:-1]
# The chance that noise alone makes any parameter seem to change.
_LEVEL = 0.001
MIN_DIVERGENCE = 0.02
"""In bits: what a shift of a Gaussian by a third of its standard deviation gives."""
_MIN_CORRELATION_TO_FOLLOW = 0.8


def find_shifts(pair: tuple[Samples, Samples], names: list[str]) -> list[Shift]:
    shifts = [_shift(pair, column, names) for column in range(len(names))]
    standard = [(moments.standardise(run.values, run.weights), run.weights) for run in pair]
    closeness = np.abs([moments.covariance(*run) for run in standard]).min(axis=0)
    leaders: list[int] = []
    order = sorted(range(len(names)), key=lambda column: -shifts[column].divergence)
    for column in (column for column in order if shifts[column].has_changed):
        if near := [one for one in leaders if closeness[one, column] > _MIN_CORRELATION_TO_FOLLOW]:
            shifts[column] = replace(shifts[column], follows=names[near[0]])
        else:
            leaders.append(column)
    return [shifts[column] for column in order]


def _shift(pair: tuple[Samples, Samples], column: int, names: list[str]) -> Shift:
    first, second = runs = [run.with_values(run.values[:, column].copy()) for run in pair]
    levels = [0.16, 0.5, 0.84, *_QUANTILES]
    marks = np.array([moments.quantiles(run.values, run.weights, levels) for run in runs])
    edges = np.unique(marks[:, 3:])
    nats = _jensen_shannon(*(_shares(run, edges) for run in runs))
    # Between samples of one distribution, the divergence is this times a χ² (Grosse et al., 2002).
    noise = sum(1 / run.effective_rows for run in runs) / 8
    bits = max(nats - len(edges) * noise * (1 - nats / np.log(2)), 0.0) / np.log(2)
    is_real = nats > noise * chdtri(len(edges), _LEVEL / len(names))
    return Shift(
        column=names[column],
        medians=marks[:, 1].tolist(),
        lowers=marks[:, 0].tolist(),
        uppers=marks[:, 2].tolist(),
        shift=float((second.mean - first.mean) / np.hypot(first.spread, second.spread)),
        width_ratio=float(second.spread / first.spread),
        divergence=float(bits),
        has_changed=bool(is_real and bits > MIN_DIVERGENCE),
        follows=None,
    )


def _shares(run: Samples, edges: Floats) -> Floats:
    """Bins between the quantiles of both runs resolve each, and no bound is blurred."""
    shares = moments.normalised_weights(run.weights)
    return np.bincount(edges.searchsorted(run.values), shares, len(edges) + 1).astype(np.float64)


def _jensen_shannon(first: Floats, second: Floats) -> float:
    middle = (first + second) / 2
    return float(rel_entr(first, middle).sum() + rel_entr(second, middle).sum()) / 2
