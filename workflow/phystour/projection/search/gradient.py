"""The search of indexes that have a gradient: generations of starts climb from coarse to fine."""

from functools import partial

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.sampling import kish_size
from phystour.projection.indexes.entropy import BANDWIDTH, entropy_gradients
from phystour.projection.indexes.index import Index
from phystour.projection.search import proposals
from phystour.projection.search.candidate import Candidate
from phystour.projection.search.coordinates import Space
from phystour.projection.search.directions import Kind, least_gaussian_directions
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
from phystour.projection.tours.geodesic import orthonormal_frames

# A wide kernel sees structure from far away; a narrow one tells it from noise.
_INITIAL_BANDWIDTHS = (0.3, 0.24, BANDWIDTH)
_INITIAL_ROWS_PER_DIMENSION = 150
_MIN_INITIAL_ROWS, _MAX_INITIAL_ROWS = 1_500, 10_000
_INITIAL_STARTS_PER_SQUARED_DIMENSION = 7
_STARTS_PER_DIMENSION = 6
_SCREENED = 12
# Starts × rows. It bounds the time spent on a large table, where noise makes fewer false hills.
_MAX_WORK = 2e6
_WORTH_A_SECOND_LOOK = 1.5
# One plane of Gaussian rows has about as much negentropy as the BIC charges for so many dimensions.
_FIXED_PLANE = 7
# Nats. Two uniform columns have 0.2, and a thin ring 0.9.
_FAINT = 0.12
_SURE = 0.1
# Most hidden shapes are bounded, and so flat in some direction.
_KINDS: tuple[Kind, ...] = ("flat", "skewed", "flat", "peaked", "flat")
_DIRECTIONS_PER_DIMENSION, _MAX_DIRECTION_WORK = 2, 8e5
_DIRECTIONS_KEPT, _PARTNERS = 6, 4
# Each group's grid costs as much as this many rows.
_ROWS_PER_GRID = 700


def chance_negentropy(rows: float, dimensions: int) -> float:
    """More than a search finds in Gaussian noise: a fixed plane's, and the BIC's charge."""
    return float((_FIXED_PLANE + dimensions - 2) * np.log(max(rows, 3)) / rows)


def entropy_search(
    index: Index, sample: Sample, effective_rows: float, directions: Floats, context: Context
) -> list[Candidate]:
    """The least Gaussian planes, best first. The search ends once a convincing one is settled."""
    survey = initial_search(sample, directions, context, effective_rows)
    ends = survey.space.planes(survey.ends)
    if len(sample.weights) > _WORTH_A_SECOND_LOOK * survey.space.rows:
        survey = _look_closer(Space.of(index, sample, directions), survey, effective_rows, context)
    return [Candidate(survey.space.planes(start.path), ends) for start in survey.best]


def initial_search(
    sample: Sample, directions: Floats, context: Context, effective_rows: float | None = None
) -> Survey:
    """The least Gaussian planes of a subsample. Without `effective_rows` it never ends early."""
    rows = _INITIAL_ROWS_PER_DIMENSION * directions.shape[1]
    ungrouped = Sample(sample.table, sample.weights, None)
    few = ungrouped.at_most(min(max(rows, _MIN_INITIAL_ROWS), _MAX_INITIAL_ROWS), context.rng)
    space = Space.whitened(few.core, directions)
    forms = _entropy_forms(space)
    seeders = _least_gaussian_pairs(forms, context.rng)
    if len(context.hints):
        seeders.append(lambda: starting_at(space.frames(context.hints)))
    wanted = _INITIAL_STARTS_PER_SQUARED_DIMENSION * space.dimensions**2
    count = _affordable(space, wanted, context.effort)
    if effective_rows is None:
        return evolve(forms, seeders, count, context)
    patience = partial(_patience, _convincing(space, effective_rows))
    return evolve(forms, seeders, count, context, patience, _from_directions(forms, context))


def _look_closer(space: Space, initial: Survey, effective_rows: float, context: Context) -> Survey:
    """More rows rank the initial search's planes better, and show structure too faint for it."""
    forms = _entropy_forms(space)
    seeders = [lambda: initial.moved(space)]
    if _patience(_convincing(initial.space, effective_rows), initial.best[0].merit) > _SURE:
        seeders += _least_gaussian_pairs(forms, context.rng)
    return evolve(forms, seeders, 0, context)


def _convincing(space: Space, effective_rows: float) -> float:
    rows = min(effective_rows, kish_size(space.sample.weights))
    return chance_negentropy(rows, space.dimensions)


def _patience(convincing: float, merit: float) -> float:
    """A faint view is easily beaten, and a sharp one hardly ever."""
    return (_FAINT / merit) ** 3 if merit > convincing else np.inf


def _from_directions(forms: CoarseToFine, context: Context) -> list[Seeder]:
    space = forms.space

    def seeder(kind: Kind, starts: int, rng: np.random.Generator) -> list[Start]:
        directions = least_gaussian_directions(space, kind, starts, _DIRECTIONS_KEPT, rng)
        halves = rng.standard_normal((len(directions) * _PARTNERS, 2, space.dimensions))
        halves[:, 0] = np.repeat(directions, _PARTNERS, axis=0)
        frames = [orthonormal_frames(halves), proposals.pairs(space, directions)]
        return best_distinct(forms.coarse.climb(starting_at(np.concatenate(frames)), 16, 0.02), 6)

    wanted = min(_DIRECTIONS_PER_DIMENSION * space.dimensions, _MAX_DIRECTION_WORK / space.rows)
    if (starts := round(context.effort * wanted)) < _DIRECTIONS_KEPT:
        return []
    streams = context.rng.spawn(len(_KINDS))
    return [partial(seeder, kind, starts, rng) for kind, rng in zip(_KINDS, streams, strict=True)]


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
    return CoarseToFine(space, *(GradientAscent(space, form, False, True) for form in forms))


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
