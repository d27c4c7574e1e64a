"""How far into the tail of the parameter differences zero lies (Raveri and Doux,
arXiv:2105.03324).

The density is fitted to half of each run. The differences of the other halves are then counted,
so a density that fits badly costs power but does not make a tension.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, chdtri, ndtri

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.posterior.tension.mixture import Mixture, fit_density
from phystour.posterior.tension.result import MIN_TENSION
from phystour.posterior.tension.samples import Samples
from phystour.posterior.tension.support import support_at_zero

_MAX_ROWS_FITTED, _MAX_ROWS_SCORED = 10_000, 4_000
_DIFFERENCES, _ENOUGH_IN_TAIL = (4_000, 30_000), 100
# The tail is counted as far as this many independent differences lie beyond, and continued as a
# Gaussian's for this many σ. Past that, only a bound is stated.
_MIN_INDEPENDENT_IN_TAIL = 5
_MAX_SIGMA_EXTRAPOLATED = 1.0
# If the samples give less than this share of the fitted density at zero, σ is a bound too.
_MIN_SUPPORT = 0.1
_BINS_PER_SPREAD, _MAX_BINS, _ROWS_THAT_MOVE_A_BIN = 4, 1_000, 20


@dataclass(frozen=True)
class Significance:
    sigma: float
    error: float
    is_bound: bool
    """The tension is larger than `sigma`, by more than the samples resolve."""


Half = tuple[Mixture, Samples]
"""The density of half of a run, and the rows of the other half."""


def fit_halves(run: Samples, splits: int, rng: np.random.Generator) -> Iterator[Half]:
    centre, spread = run.mean, np.where(run.spread > 0, run.spread, 1.0)
    standard = run.with_values((run.values - centre) / spread)
    blocks = np.unique(run.blocks, return_inverse=True)[1]
    for _ in range(splits):
        chosen = (rng.permutation(blocks.max() + 1) % 2 == 0)[blocks]
        for half in (chosen, ~chosen):
            fitted = standard.rows(half).thinned(_MAX_ROWS_FITTED, rng)
            scored = standard.rows(~half).thinned(_MAX_ROWS_SCORED, rng)
            model = fit_density(fitted.values, fitted.weights, scored.values, scored.weights)
            yield model.mapped(np.diag(spread), centre), run.rows(~half)


def significance(runs: list[tuple[Samples, list[Half]]], rng: np.random.Generator) -> Significance:
    (first, its_halves), (second, other_halves) = runs
    origin, scale = first.mean, np.hypot(first.spread, second.spread)

    def scaled(run: Samples) -> Samples:
        return run.with_values((run.values - origin) / scale)

    first, second = scaled(first), scaled(second)
    margins = {
        column: _margin_of_differences(first, second, column)
        for column in range(len(scale))
        if first.has_edge(column) or second.has_edge(column)
    }
    rows = min(first.effective_rows, second.effective_rows)
    found, models = [], []
    for (one, held), (other, also_held) in zip(its_halves, other_halves, strict=True):
        models.append(one.minus(other).mapped(np.diag(1 / scale)))
        log_density = _with_edges(models[-1], margins, rows)
        found.append(_tail(log_density, scaled(held), scaled(also_held), rng))
    sigmas, reaches = np.array(found).T
    limit = np.floor(10 * (reaches.mean() + _MAX_SIGMA_EXTRAPOLATED)) / 10
    if sigmas.mean() > limit:
        return Significance(float(limit), np.nan, True)
    if sigmas.mean() >= MIN_TENSION and _overrate_zero(models, first, second):
        return Significance(float(np.floor(10 * sigmas.mean()) / 10), np.nan, True)
    # Each estimate rests on half of the samples, and their mean on all.
    return Significance(float(sigmas.mean()), float(sigmas.std(ddof=1) / np.sqrt(2)), False)


def _overrate_zero(models: list[Mixture], first: Samples, second: Samples) -> bool:
    """Then the tension is larger than they make it. A single Gaussian has no hollow to fill."""
    supports = [
        support_at_zero(model, first, second) if len(model.shares) > 1 else 1.0 for model in models
    ]
    return bool(np.median(supports) < _MIN_SUPPORT)


def sigma_of(probability: float) -> float:
    """Two-sided, as is usual for tensions: 0.0455 is 2σ."""
    return float(abs(ndtri(max(probability, 1e-300) / 2)))


def _tail(
    log_density: Callable[[Floats], Floats],
    first: Samples,
    second: Samples,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """The tension, and the largest that could have been counted."""
    size = first.values.shape[1]
    at_zero = log_density(np.zeros((1, size)))[0]
    for count in _DIFFERENCES:
        ones, others = first.draw(count, rng), second.draw(count, rng)
        heights = log_density(first.values[ones] - second.values[others])
        if (below := np.count_nonzero(heights <= at_zero)) >= _ENOUGH_IN_TAIL:
            break
    order = np.argsort(heights)
    resolved = _fewest_resolved(first.blocks[ones[order]], second.blocks[others[order]])
    reach = sigma_of(resolved / count)
    if below >= resolved:
        return sigma_of(below / count), reach
    # From the last level that is counted, the tail goes on as a Gaussian's does.
    chi_square = chdtri(size, resolved / count) + 2 * (heights[order[resolved - 1]] - at_zero)
    return sigma_of(chdtrc(size, chi_square)), reach


def _fewest_resolved(first_blocks: Ints, second_blocks: Ints) -> int:
    """How many of the farthest differences it takes to have some that are independent.

    One far sample is in many differences (Hoeffding, 1948).
    """
    count = 2 * _MIN_INDEPENDENT_IN_TAIL
    while count < len(first_blocks) / 10:
        repeats = (
            np.unique(b[:count], return_counts=True)[1] for b in (first_blocks, second_blocks)
        )
        variance = sum(np.sum(one**2) for one in repeats) - count
        if count**2 >= _MIN_INDEPENDENT_IN_TAIL * variance:
            break
        count += count // 3
    return count


def _margin_of_differences(first: Samples, second: Samples, column: int) -> tuple[Floats, Floats]:
    """Differences and their density, from histograms whose bins end where the samples do."""
    pooled = np.concatenate([first.values[:, column], second.values[:, column]])
    count = int(np.clip(np.ptp(pooled) * _BINS_PER_SPREAD, 2, _MAX_BINS))
    edges, width = np.linspace(pooled.min(), pooled.max(), count + 1, retstep=True)
    one, other = (
        np.histogram(run.values[:, column], edges, weights=moments.normalised_weights(run.weights))
        for run in (first, second)
    )
    return np.arange(1 - count, count) * width, np.correlate(one[0], other[0], "full") / width


def _with_edges(
    model: Mixture, margins: dict[int, tuple[Floats, Floats]], rows: float
) -> Callable[[Floats], Floats]:
    """Gaussians blur a prior's bound, so a narrow run at that bound would seem to be in a tail.

    Such margins are set right by a step of proportional fitting (Deming and Stephan, 1940).
    """
    floor = _ROWS_THAT_MOVE_A_BIN * _BINS_PER_SPREAD / rows
    corrections = {}
    for column, (places, density) in margins.items():
        grid = np.union1d(np.linspace(places[0], places[-1], 8 * len(places)), 0.0)
        margin = model.mapped(np.eye(model.means.shape[1])[:, [column]])
        fitted = np.exp(margin.log_density(grid[:, None]))
        seen = np.interp(grid, places, density)
        corrections[column] = grid, np.log((seen + floor) / (fitted + floor))

    def log_density(points: Floats) -> Floats:
        parts = (np.interp(points[:, column], *table) for column, table in corrections.items())
        return model.log_density(points) + sum(parts)

    return log_density
