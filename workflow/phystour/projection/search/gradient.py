"""The search of indexes that have a gradient: generations of starts climb from coarse to fine."""

from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.entropy import BANDWIDTH, entropy_gradients
from phystour.projection.indexes.index import Index
from phystour.projection.search import proposals
from phystour.projection.search.coordinates import Space
from phystour.projection.search.evolution import CoarseToFine, Seeder, evolve
from phystour.projection.search.population import (
    Context,
    GradientAscent,
    Start,
    Survey,
    best_distinct,
    starting_at,
)
from phystour.projection.search.sample import Sample

# A wide kernel sees structure from far away; a narrow one tells it from noise.
_INITIAL_BANDWIDTHS = (0.3, 0.24, BANDWIDTH)
_INITIAL_ROWS_PER_DIMENSION = 150
_MIN_INITIAL_ROWS, _MAX_INITIAL_ROWS = 1_500, 10_000
_INITIAL_STARTS_PER_SQUARED_DIMENSION = 7
_STARTS_PER_DIMENSION = 6
_SCREENED = 12
# Starts × rows. It bounds the time spent on a large table, where noise makes fewer false hills.
_MAX_WORK = 2e6
# Each group's grid costs as much as this many rows.
_ROWS_PER_GRID = 700


def initial_search(sample: Sample, directions: Floats, context: Context) -> Survey:
    """The least Gaussian planes. They are the result for `entropy`, and starts for the others."""
    rows = _INITIAL_ROWS_PER_DIMENSION * directions.shape[1]
    ungrouped = Sample(sample.table, sample.weights, None)
    few = ungrouped.at_most(min(max(rows, _MIN_INITIAL_ROWS), _MAX_INITIAL_ROWS), context.rng)
    space = Space.whitened(few.core, directions)
    forms = _entropy_forms(space)
    seeders = _least_gaussian_pairs(forms, context.rng)
    if len(context.hints):
        seeders.append(lambda: starting_at(space.frames(context.hints)))
    wanted = _INITIAL_STARTS_PER_SQUARED_DIMENSION * space.dimensions**2
    return evolve(forms, seeders, _affordable(space, wanted, context.effort), context)


def look_closer(space: Space, initial: Survey, context: Context) -> Survey:
    """More rows rank the initial search's planes better, and show structure too faint for it."""
    forms = _entropy_forms(space)
    seeders = [*_least_gaussian_pairs(forms, context.rng), lambda: initial.moved(space)]
    survey = evolve(forms, seeders, 0, context)
    return replace(survey, ends=space.frames(initial.space.planes(initial.ends)))


def gradient_search(index: Index, space: Space, initial: Survey, context: Context) -> Survey:
    spins = not index.rotation_invariant
    coarse, fine = (GradientAscent(space, index.gradients[at], spins) for at in (0, -1))

    def initial_planes() -> list[Start]:
        seeds = initial.moved(space) + starting_at(space.frames(context.hints))
        if not spins:
            return seeds
        turns = (best_distinct(coarse.scored(proposals.spun(seed.frame)), 1) for seed in seeds)
        return [seed.then(turn.frame) for seed, [turn] in zip(seeds, turns, strict=True)]

    seeders = [initial_planes, lambda: _screened(coarse, proposals.axis_pairs(space))]
    wanted = _STARTS_PER_DIMENSION * index.cheapness * space.dimensions
    count = _affordable(space, wanted, context.effort)
    return evolve(CoarseToFine(space, coarse, fine, fine), seeders, count, context)


def _entropy_forms(space: Space) -> CoarseToFine:
    forms = (partial(entropy_gradients, bandwidth=bandwidth) for bandwidth in _INITIAL_BANDWIDTHS)
    return CoarseToFine(space, *(GradientAscent(space, form, spins=False) for form in forms))


def _least_gaussian_pairs(forms: CoarseToFine, rng: np.random.Generator) -> list[Seeder]:
    first, second = rng.spawn(2)
    space, ascent = forms.space, forms.middle
    return [
        lambda: _screened(ascent, proposals.independent_pairs(space, first, cubic=False)),
        lambda: _screened(ascent, proposals.independent_pairs(space, second, cubic=True)),
        lambda: _screened(ascent, proposals.axis_pairs(space)),
    ]


def _screened(ascent: GradientAscent, frames: Floats) -> list[Start]:
    return best_distinct(ascent.scored(frames), _SCREENED)


def _affordable(space: Space, wanted: float, effort: float) -> int:
    if space.dimensions == 2:
        return 0
    grids = 1 if space.sample.groups is None else len(np.unique(space.sample.groups))
    return round(effort * min(wanted, _MAX_WORK / max(space.rows, grids * _ROWS_PER_GRID)))
