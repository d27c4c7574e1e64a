"""Simulated pairs of posteriors whose tension is known exactly."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import chdtrc, ndtri

from phystour.core.arrays import Floats
from phystour.simulate.samplers import autoregression

Drawn = Literal["independent", "chain", "weighted"]

_WIDTHS = (1.0, 0.7)
_BENDS = (0.5, -0.2)
_MEMORY = 0.6
_SPREAD = float(np.hypot(*_WIDTHS))


@dataclass(frozen=True)
class Pair:
    """Two Gaussians, or two bananas that bend opposite ways, in randomly mixed parameters."""

    parameters: int
    curved: bool

    def shift_of(self, sigma: float, rng: np.random.Generator) -> Floats:
        """In a random direction, half of which lies in the plane of the bananas."""
        direction = rng.standard_normal(self.parameters)
        for part in (direction[:2], direction[2:]):
            part /= np.linalg.norm(part) or 1.0
        return direction * brentq(lambda size: self.sigma(size * direction) - sigma, 0, 60)

    def chance_shift(self, rng: np.random.Generator) -> Floats:
        """Between consistent experiments, each of which scatters about the truth."""
        first, second = (self._shaped(rng.standard_normal((1, self.parameters)), n) for n in (0, 1))
        return np.asarray((first - second)[0])

    def sigma(self, shift: Floats) -> float:
        """By quadrature in the first two parameters, and a χ² in the others."""
        heights = _heights_on_grid(self.curved)
        at_zero = _heights(shift[:1], shift[1:2], self.curved)[0, 0]
        needed = 2 * np.log(heights / at_zero) + (shift[2:] ** 2).sum() / _SPREAD**2
        beyond = needed <= 0
        if self.parameters > 2:
            beyond = chdtrc(self.parameters - 2, needed.clip(min=0))
        return float(-ndtri(max(np.average(beyond, weights=heights), 1e-300) / 2))

    def samples(
        self, shift: Floats, rows: int, drawn: Drawn, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        size = self.parameters
        mixing = np.linalg.qr(rng.standard_normal((size, size)))[0] * rng.uniform(0.3, 1, (size, 1))
        mixing *= 10 ** rng.uniform(-2, 2, size)
        runs = {}
        for number, name in enumerate("AB"):
            normal, further = _normal(rows, size, drawn, rng)
            values = (self._shaped(normal, number) + number * shift) @ mixing
            names = [f"p{column + 1}" for column in range(size)]
            runs[name] = pd.DataFrame(values, columns=names).assign(**further)
        return runs

    def _shaped(self, normal: Floats, run: int) -> Floats:
        values = normal * _WIDTHS[run]
        values[:, 1] += self.curved * _BENDS[run] * values[:, 0] ** 2
        return values


def _normal(
    rows: int, size: int, drawn: Drawn, rng: np.random.Generator
) -> tuple[Floats, dict[str, Floats]]:
    if drawn == "chain":
        return autoregression(rows, size, _MEMORY, rng), {"chain": np.zeros(rows)}
    normal = rng.standard_normal((rows, size))
    if drawn == "independent":
        return normal, {}
    # From a wider proposal, so that ignoring the weights gives a wrong answer.
    variance = 1 + 1.5 / np.sqrt(size)
    weights = np.exp((normal**2).sum(axis=1) * (1 - variance) / 2)
    return normal * np.sqrt(variance), {"weight": weights}


@cache
def _heights_on_grid(curved: bool) -> Floats:
    heights = _heights(np.linspace(-8, 8, 150), np.linspace(-9, 25, 300), curved).ravel()
    return heights[heights > 1e-14]


def _heights(across: Floats, up: Floats, curved: bool) -> Floats:
    """The density of the first two differences before the shift, up to a factor."""
    total = np.full((len(across), len(up)), 1e-300)
    for second in np.linspace(-7, 7, 71) * _WIDTHS[1]:
        first = across[:, None] + second
        bend = curved * (_BENDS[0] * first**2 - _BENDS[1] * second**2)
        squares = (first / _WIDTHS[0]) ** 2 + (second / _WIDTHS[1]) ** 2
        total += np.exp(-(squares + ((up - bend) / _SPREAD) ** 2) / 2)
    return total
