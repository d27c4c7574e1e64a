"""Simulated tables in which there is nothing to find, each as the arguments of `pursue`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.signal import lfilter

from phystour.arrays import Floats

Arguments = dict[str, Any]
_COLUMNS, _ROWS, _CHAIN_STEPS = 6, 1_000, 20_000


def _mixing(rng: np.random.Generator) -> Floats:
    """Gives independent columns of unit variance strong random correlations."""
    matrix = rng.standard_normal((_COLUMNS, _COLUMNS))
    return matrix / np.linalg.norm(matrix, axis=0)


def _correlated(rng: np.random.Generator, rows: int = _ROWS) -> Floats:
    return rng.standard_normal((rows, _COLUMNS)) @ _mixing(rng)


def metropolis(steps: int, columns: int, rng: np.random.Generator) -> Floats:
    """A random-walk chain on a unit Gaussian, with its repeats."""
    jumps = rng.normal(0, 2.38 / np.sqrt(columns), (steps, columns))
    allowances = 2 * rng.exponential(size=steps)
    chain, here = np.empty((steps, columns)), rng.standard_normal(columns)
    for step in range(steps):
        there = here + jumps[step]
        chain[step] = here = there if there @ there - here @ here < allowances[step] else here
    return chain


def _chain(rng: np.random.Generator) -> Arguments:
    return {"X": metropolis(_CHAIN_STEPS, _COLUMNS, rng) @ _mixing(rng), "weight_kind": "chain"}


def _chain_without_repeats(rng: np.random.Generator) -> Arguments:
    """Small steps that are always accepted, as in Langevin dynamics, and no word of a chain."""
    kicks = rng.standard_normal((_CHAIN_STEPS // 4, _COLUMNS))
    return {"X": lfilter([1], [1, -0.95], kicks, axis=0)[200:] @ _mixing(rng)}


def _importance(rng: np.random.Generator) -> Arguments:
    """A Gaussian, reached by weighting draws from two displaced ones."""
    shift = np.eye(_COLUMNS)[0] * 1.5
    draws = rng.normal(0, 1.2, (4 * _ROWS, _COLUMNS)) + rng.choice([-1, 1], (4 * _ROWS, 1)) * shift
    proposal = sum(np.exp(-np.square(draws - at).sum(axis=1) / 2.88) for at in (shift, -shift))
    weights = np.exp(-np.square(draws).sum(axis=1) / 2) / proposal
    return {"X": draws @ _mixing(rng), "weights": weights}


def _two_runs(rng: np.random.Generator) -> Arguments:
    runs = np.vstack([metropolis(_CHAIN_STEPS // 2, _COLUMNS, rng) for _ in range(2)])
    origin = np.repeat([0, 1], _CHAIN_STEPS // 2)
    return {"X": runs @ _mixing(rng), "index": "overlap", "groups": origin, "chains": origin}


NULLS: dict[str, Callable[[np.random.Generator], Arguments]] = {
    "Gaussian": lambda rng: {"X": _correlated(rng)},
    "independent uniform": lambda rng: {"X": rng.random((_ROWS, _COLUMNS))},
    "correlated log-normal": lambda rng: {"X": np.exp(_correlated(rng))},
    "Metropolis chain": _chain,
    "undeclared chain without repeats": _chain_without_repeats,
    "importance-weighted": _importance,
    "two runs as groups": _two_runs,
    "correlated counts": lambda rng: {"X": np.floor(np.exp(0.5 + 0.6 * _correlated(rng)))},
    "resampled with copies": lambda rng: {"X": rng.choice(_correlated(rng, _ROWS // 2), _ROWS)},
}
