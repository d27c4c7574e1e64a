"""The draws of all origins as one set of weighted rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.autocorrelation import autocorrelation_sizes
from phystour.core.copies import find_copies
from phystour.core.errors import InputError
from phystour.core.names import WeightKind
from phystour.core.sampling import Sampling, independent_size, kish_size
from phystour.read.columns.guesses import is_log_weight
from phystour.read.rows.draws import Draws
from phystour.read.sources.origins import Origin

_MIN_EFFECTIVE_ROWS = 3


@dataclass(frozen=True)
class Points:
    """Rows of the input, with repeats merged into their weights."""

    rows: Ints
    weights: Floats
    chains: Ints | None


@dataclass(frozen=True)
class Pool:
    origins: list[Origin]
    draws: list[Draws]
    may_hold_copies: bool

    @property
    def kind(self) -> WeightKind:
        kinds = {draws.kind for draws in self.draws}
        return "chain" if "chain" in kinds else "importance" if "importance" in kinds else "counts"

    def points(self, kept: Bools) -> Points:
        rows, weights, chains, first_chain = [], [], [], 0
        for origin, draws in zip(self.origins, self.draws, strict=True):
            own, mass = _merged(draws, np.flatnonzero(kept[origin.rows]))
            normalised = origin.about.provenance == "nested" or _are_normalised(draws)
            if len(self.origins) > 1 and normalised and own.size:
                # Their scale is arbitrary, so each run counts as many rows as it is worth.
                mass = moments.normalised_weights(mass) * kish_size(mass)
            if self.kind == "chain":
                if draws.chains is None:
                    # Blocks of a chain are contiguous, which must not mean alike in likelihood.
                    shuffled = np.random.default_rng(0).permutation(len(own))
                    own, mass = own[shuffled], mass[shuffled]
                codes = draws.chains.codes[own] if draws.chains else np.zeros(len(own), np.int64)
                chains.append(first_chain + codes)
                first_chain += len(draws.chains.names) if draws.chains else 1
            rows.append(origin.rows.start + own)
            weights.append(mass)
        numbered = np.unique(np.concatenate(chains), return_inverse=True)[1] if chains else None
        return Points(np.concatenate(rows), np.concatenate(weights), numbered)

    def merged(self, kept: Bools) -> pd.Series | None:
        """As `Dataset.merged`."""
        parts = []
        for origin, draws in zip(self.origins, self.draws, strict=True):
            if draws.points is not None:
                own = np.flatnonzero(kept[origin.rows])
                _, first, which = np.unique(draws.points[own], True, True)
                numbers = origin.rows.start + own + 1
                takers = pd.Series(numbers[first][which], numbers)
                parts.append(takers[takers != numbers])
        return pd.concat(parts) if any(map(len, parts)) else None

    def sampling(self, points: Points, values: Floats) -> Sampling:
        """Each origin's size is its own: runs that differ are not chains that disagree."""
        copies = find_copies(list(values.T)) if self.may_hold_copies else None
        share, variance, start = moments.normalised_weights(points.weights), 0.0, 0
        for origin, draws in zip(self.origins, self.draws, strict=True):
            count = int(
                np.sum((points.rows >= origin.rows.start) & (points.rows < origin.rows.stop))
            )
            own, start = slice(start, start + count), start + count
            if not count:
                continue
            weights = points.weights[own]
            _check_spread(weights, draws)
            size = independent_size(weights, draws.kind, None if copies is None else copies[own])
            if draws.chains and points.chains is not None:
                sizes = autocorrelation_sizes(
                    values[own], weights, points.chains[own], draws.chains.apart
                )
                size = min(size, sizes.min())
            variance += share[own].sum() ** 2 / size
        kind, total = self.kind, points.weights.sum()
        if len(self.origins) > 1:
            size = 1 / variance
        if kind == "counts" and (copies is None or np.isclose(size, total)):
            size = total
        return Sampling(points.weights, kind, points.chains, float(size), copies)


def _are_normalised(draws: Draws) -> bool:
    return is_log_weight(draws.weight_column or "") or abs(draws.weights.sum() - 1) < 1e-3


def _merged(draws: Draws, rows: Ints) -> tuple[Ints, Floats]:
    if draws.points is None:
        return rows, draws.weights[rows]
    _, first, which = np.unique(draws.points[rows], return_index=True, return_inverse=True)
    weights = np.bincount(which, draws.weights[rows]).astype(np.float64)
    order = np.argsort(first)
    return rows[first[order]], weights[order]


def _check_spread(weights: Floats, draws: Draws) -> None:
    counts = draws.kind == "counts"
    size = weights.sum() if counts else kish_size(weights)
    if size < _MIN_EFFECTIVE_ROWS and (draws.weight_column or draws.points is not None):
        if counts:
            cause = "With 'weight_kind: counts' it is the sum of the weights; try 'importance'."
        elif size < len(weights) / 2:
            largest = moments.normalised_weights(weights).max()
            cause = (
                f"One row holds {largest:.1%} of the weight, so the rows "
                "describe no distribution. Has the sampler finished?"
            )
        else:
            return
        raise InputError(f"The effective sample size is {size:.1f}. {cause}")
