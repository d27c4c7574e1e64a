"""Simulated Markov chains on a unit Gaussian."""

import numpy as np

from phystour.core.arrays import Floats


def metropolis(
    steps: int, columns: int, rng: np.random.Generator, start: Floats | None = None
) -> Floats:
    """A random walk, with its repeats. Without a `start`, it needs no burn-in."""
    jumps = rng.normal(0, 2.38 / np.sqrt(columns), (steps, columns))
    allowances = 2 * rng.exponential(size=steps)
    chain = np.empty((steps, columns))
    here = rng.standard_normal(columns) if start is None else start
    for step in range(steps):
        there = here + jumps[step]
        chain[step] = here = there if there @ there - here @ here < allowances[step] else here
    return chain


def autoregression(steps: int, columns: int, memory: float, rng: np.random.Generator) -> Floats:
    """Small steps that are always accepted, as in Langevin dynamics. `memory` is the correlation
    of neighbouring rows."""
    chain = rng.standard_normal((steps, columns))
    chain[1:] *= np.sqrt(1 - memory**2)
    for step in range(1, steps):
        chain[step] += memory * chain[step - 1]
    return chain


def stretch_moves(steps: int, walkers: int, columns: int, rng: np.random.Generator) -> Floats:
    """Steps × walkers × columns of an ensemble (Goodman and Weare, 2010) that starts in a ball."""
    history = np.empty((steps, walkers, columns))
    ensemble = rng.normal(0, 1e-3, (walkers, columns))
    halves = np.array_split(ensemble, 2)
    for step in range(steps):
        for moving, resting in (halves, halves[::-1]):
            anchors = rng.choice(resting, len(moving))
            factor = rng.uniform(0.5**0.5, 2**0.5, len(moving)) ** 2
            proposed = anchors + factor[:, None] * (moving - anchors)
            log_odds = (columns - 1) * np.log(factor) + (moving**2 - proposed**2).sum(axis=1) / 2
            accepted = log_odds > -rng.exponential(size=len(moving))
            moving[accepted] = proposed[accepted]
        history[step] = ensemble
    return history
