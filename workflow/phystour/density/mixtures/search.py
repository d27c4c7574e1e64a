"""The best fit of one mixture in which no component has collapsed.

The likelihood of a mixture has no maximum: a component can shrink onto a single value. What is
wanted is the highest of the other local maxima (McLachlan and Peel, 2000).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.domain import Observations
from phystour.density.mixtures.model import LOG_SD, LOG_WEIGHT, Model
from phystour.density.mixtures.newton import Limits, climb
from phystour.density.mixtures.points import Points, compress
from phystour.density.mixtures.starts import fresh_starts, wanted_bumps, with_bumps, with_splits

_COARSE_POINTS, _FINE_POINTS = 300, 4000
_COARSE_TOLERANCE, _FINE_TOLERANCE = 1e-7, 1e-13
_FRESH_STARTS = 12
_QUICK_STARTS, _QUICK_TOLERANCE = 3, 1e-5
_MAX_ROUNDS = 4
_MAX_STARTS_PER_ROUND = 24
_MAX_POLISHED = 4
_DISTINCT_GAIN = 1e-5
# In units of the column's spread.
_COLLAPSED_WIDTH, _HELD_WIDTH = 1e-7, 0.1


@dataclass(frozen=True)
class Fit:
    model: Model
    limits: Limits
    parameters: Floats
    """Components × 3."""
    value: float
    """The mean log-likelihood."""


@dataclass(frozen=True)
class Search:
    observations: Observations
    rng: np.random.Generator
    thorough: bool = True
    """Whether to look beyond the first few maxima."""

    @property
    def column(self) -> WeightedDistribution:
        return self.observations.distribution

    @cached_property
    def coarse(self) -> Points:
        return compress(self.column, _COARSE_POINTS)

    @cached_property
    def fine(self) -> Points:
        return compress(self.column, _FINE_POINTS)

    def best(self, model: Model, smaller: Fit | None = None) -> Fit | None:
        """None if every start collapses. `smaller` is a fit that lacks the last component."""
        limits = self._limits(model, _COLLAPSED_WIDTH * self.column.spread)
        if not self.thorough:
            starts = fresh_starts(model, self.column, _QUICK_STARTS, self.rng)
            fits = self._sound_fits(model, limits, starts, self.coarse, _QUICK_TOLERANCE)
            return fits[0] if fits else None
        starts = fresh_starts(model, self.column, _FRESH_STARTS, self.rng)
        if smaller is not None:
            grown = np.vstack([smaller.parameters, smaller.parameters[-1]])
            starts = np.concatenate([starts, self._moves(model, grown, [len(grown) - 1], smaller)])
        fits = self._sound_fits(model, limits, starts, self.coarse, _COARSE_TOLERANCE)
        for _ in range(_MAX_ROUNDS if fits and len(model.fixed) > 1 else 0):
            leader = fits[0]
            moves = self._moves(model, leader.parameters, list(range(len(model.fixed))), leader)
            moves = self.rng.permutation(moves)[:_MAX_STARTS_PER_ROUND]
            fits += self._sound_fits(model, limits, moves, self.coarse, _COARSE_TOLERANCE)
            fits.sort(key=lambda fit: -fit.value)
            if fits[0].value < leader.value + _DISTINCT_GAIN:
                break
        return self.polish(fits)

    def held_open(self, model: Model) -> Fit:
        """For when every start collapses: the best fit with a floor under the widths."""
        limits = self._limits(model, max(_HELD_WIDTH * self.column.spread, self.column.resolution))
        starts = fresh_starts(model, self.column, 2 * _FRESH_STARTS, self.rng)
        found, values = climb(model, self.coarse, limits, starts, _COARSE_TOLERANCE)
        found, values = climb(model, self.fine, limits, found[[values.argmax()]], _FINE_TOLERANCE)
        return Fit(model, limits, found[0], float(values[0]))

    def _moves(self, model: Model, parameters: Floats, slots: list[int], fit: Fit) -> Floats:
        log_density = fit.model.memberships(fit.parameters[None], self.coarse.values)[0][0]
        bumps = wanted_bumps(self.coarse, log_density, self.column.spread)
        moves = [with_bumps(model, parameters, slot, bumps) for slot in slots]
        return np.concatenate(moves + [with_splits(model, parameters, slot) for slot in slots])

    def polish(self, fits: list[Fit]) -> Fit | None:
        """Climbs on the fine points from the maxima that the coarse ones cannot rank."""
        values = np.array([fit.value for fit in fits])
        distinct = np.flatnonzero(-np.diff(values, prepend=np.inf) > _DISTINCT_GAIN)
        best: Fit | None = None
        for tried, fit in enumerate(fits[number] for number in distinct):
            if best is not None and (tried >= _MAX_POLISHED or fit.value < best.value - 1e-3):
                break
            start = fit.parameters[None]
            for found in self._sound_fits(fit.model, fit.limits, start, self.fine, _FINE_TOLERANCE):
                best = found if best is None or found.value > best.value else best
        return best

    def _sound_fits(
        self, model: Model, limits: Limits, starts: Floats, points: Points, tolerance: float
    ) -> list[Fit]:
        """The best first."""
        found, values = climb(model, points, limits, starts, tolerance)
        collapsed = self._collapsed(model, limits, found, points)
        order = np.argsort(-values, kind="stable")
        return [Fit(model, limits, found[i], float(values[i])) for i in order[~collapsed[order]]]

    def _collapsed(self, model: Model, limits: Limits, found: Floats, points: Points) -> Bools:
        """Whether a component is empty, sits on a value or two, or fits a chance clump."""
        if len(model.fixed) == 1:
            return np.zeros(len(found), bool)
        memberships = model.memberships(found, points.values)[1]
        mass = memberships @ points.shares
        rows = mass * self.observations.effective_rows
        values = mass**2 / (memberships**2 @ points.value_squares).clip(min=1e-300)
        purity = memberships**2 @ points.shares / mass
        offsets = points.values - ((memberships * points.values) @ points.shares / mass)[..., None]
        width = np.sqrt((memberships * offsets**2) @ points.shares / mass)
        width /= self.column.spread
        narrow = (
            (found[..., LOG_SD] <= limits.least[:, LOG_SD])
            | ((width < 0.5) & (np.minimum(rows, values) < 3))
            | ((width < 0.1) & (rows < 20) & (purity < 0.99))
        )
        empty = (rows < 0.5) & model.free[:, LOG_SD]
        return np.any((narrow & model.free[:, LOG_SD]) | empty, axis=1)

    def _limits(self, model: Model, narrowest: float) -> Limits:
        low, high = model.own_coordinates(self.column.values[[0, -1]]).T
        reach = 10 * (np.fmax(high, model.fixed[:, 1]) - np.fmin(low, model.fixed[:, 1]))
        # A width in ln x is, near the smallest x, this many times a width in x.
        stretch = np.where(model.exponentiated, low, 1.0)
        least = np.column_stack([low, low - reach, np.log(narrowest) + np.log(stretch)])
        most = np.column_stack([high, high + reach, np.log(reach)])
        least[:, LOG_WEIGHT], most[:, LOG_WEIGHT] = -30, np.inf
        return Limits(least, most)
