"""Views too faint or too fine for `entropy`: a stream in a few of many rows, or stripes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from phystour.projection.indexes.contrast import contrast_gradients, contrast_index
from phystour.projection.indexes.index import Index
from phystour.projection.search import proposals
from phystour.projection.search.candidate import Candidate, Columns
from phystour.projection.search.coordinates import Space
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.evolution import CoarseToFine, Patience, evolve
from phystour.projection.search.margins import Baseline, normal_scores
from phystour.projection.search.periodic import strongest_waves
from phystour.projection.search.polish import climb, polish_nearby
from phystour.projection.search.population import Context, GradientAscent, Start, best_distinct
from phystour.projection.search.pruning import prune
from phystour.projection.tours.geodesic import orthonormalise

_BANDWIDTHS = (0.33, 0.26, 0.19)
# A stream that is found is also tried under this one, in case it is thinner.
_NARROW_BANDWIDTH = 0.1
# With fewer rows, a stream that could be confirmed holds so many of them that `entropy` sees it.
_MIN_ROWS = 1_500
# With fewer than this, only a bold stream could be, and fewer starts find that.
_ROWS_FOR_ALL_STARTS = 8_000
_STARTS_PER_SQUARED_DIMENSION, _MAX_STARTS_TIMES_ROWS = 12, 1.5e7
_PAIRS_CLIMBED, _RANDOM_PLANES = 6, 24
# Stripes stand out most under a kernel of this many radians of their phase.
_PHASE_PER_BANDWIDTH = 1.45
# Multiples of what chance gives, which varies by a quarter.
_WORTH_A_TEST, _BEYOND_DOUBT = 0.75, 1.4


def thin_view(
    columns: Columns, entropy: Index, rows: float, earlier: Earlier, rival: float, context: Context
) -> Candidate | None:
    """The best one, if it beats the `rival`: a broad view's index over what chance gives it.

    `rows` is the table's effective size.
    """
    found = [*_stripes(columns, rows, context), *_streams(columns, rows, earlier, context)]
    found = [one for one in found if not earlier.repeated_by(columns.searched, one.plane)]
    if not found:
        return None
    baseline = Baseline(columns.values, columns.loadings, rows, context.rng, context.mapper)

    def over_chance(one: Candidate) -> float:
        assert one.standing.bandwidth is not None
        thin, smooth = (
            excess / max(spread, 1e-12)
            for index in (contrast_index(one.standing.bandwidth), entropy)
            for excess, spread in [baseline.excess(index, one.plane)]
        )
        dimensions = min(len(columns.used_by(one.plane)), len(one.plane))
        # A smooth view has some contrast too, but far more negentropy.
        return thin / _sigmas_by_chance(dimensions) if thin > smooth / 2 else 0.0

    ratios = list(context.mapper(over_chance, found))
    if max(ratios) < np.clip(rival, _WORTH_A_TEST, _BEYOND_DOUBT):
        return None
    return found[np.argmax(ratios)].marked(evidence=max(ratios) / baseline.rows)


def _sigmas_by_chance(dimensions: int) -> float:
    """How far the best plane of Gaussian noise lies above a fixed one; fitted to simulations."""
    return float(5 * max(1, dimensions - 2) ** (2 / 3))


def _stripes(columns: Columns, rows: float, context: Context) -> Iterator[Candidate]:
    for wave in strongest_waves(columns.values, rows, context.mapper):
        across = columns.inverse[:, wave.columns] @ wave.vector
        along = columns.inverse[:, wave.columns[np.abs(wave.vector).argmin()]]
        if np.linalg.matrix_rank(plane := np.column_stack([across, along])) == 2:
            bandwidth, plane = _PHASE_PER_BANDWIDTH / wave.wavenumber, orthonormalise(plane)
            directions = columns.directions(wave.columns)
            path = climb(
                contrast_index(bandwidth), columns.searched, directions, plane, context.rng
            )
            yield Candidate(path, path[-1:]).marked(bandwidth=bandwidth, keeps_columns=True)


def _streams(
    columns: Columns, rows: float, earlier: Earlier, context: Context
) -> Iterator[Candidate]:
    if rows < _MIN_ROWS:
        return
    # The edges and spikes of single columns are thin too, so the normal scores are searched.
    scores = normal_scores(columns.values, rows, context.rng)
    smooth = columns if scores is None else replace(columns, values=scores)
    if scores is not None:
        earlier = replace(earlier, planes=[smooth.nearest(columns, one) for one in earlier.planes])
    index = contrast_index(_BANDWIDTHS[-1])
    for directions in earlier.remainders(smooth.searched)[:1]:
        space = Space.of(index, smooth.searched, directions)
        gradients = (partial(contrast_gradients, bandwidth=one) for one in _BANDWIDTHS)
        forms = CoarseToFine(space, *(GradientAscent(space, one, False, True) for one in gradients))
        share = min(1, rows / _ROWS_FOR_ALL_STARTS) * (space.dimensions > 2)
        wanted = share * _STARTS_PER_SQUARED_DIMENSION * space.dimensions**2
        count = round(context.effort * min(wanted, _MAX_STARTS_TIMES_ROWS / space.rows))
        seeders = [partial(_best_pairs, forms)]
        survey = evolve(forms, seeders, count, context, _patience(forms, context.rng))
        path = space.planes(survey.best[0].path)
        found = Candidate(path, space.planes(survey.ends)).marked(keeps_columns=scores is not None)
        within = columns.searched.directions()
        if scores is not None:
            plane = prune(smooth.searched, index, found.plane, columns.loadings)
            found = found.then(columns.nearest(smooth, plane))
            within = columns.own_directions(plane)
        for bandwidth in (_BANDWIDTHS[-1], _NARROW_BANDWIDTH):
            judge = contrast_index(bandwidth)
            found = found.then(
                *polish_nearby(columns.searched, judge, found.plane, within, context.rng)
            )
            yield found.marked(bandwidth=bandwidth)


def _best_pairs(forms: CoarseToFine) -> list[Start]:
    return best_distinct(forms.fine.scored(proposals.axis_pairs(forms.space)), _PAIRS_CLIMBED)


def _patience(forms: CoarseToFine, rng: np.random.Generator) -> Patience:
    """Less, the farther a plane stands out from random ones. Half a stream stands out a little."""
    dimensions = forms.space.dimensions
    frames = proposals.random_frames(_RANDOM_PLANES, dimensions, rng)
    merits = [start.merit for start in forms.middle.scored(frames)]
    usual, spread = np.median(merits), np.std(merits)
    by_chance = _WORTH_A_TEST * _sigmas_by_chance(dimensions) * spread
    return lambda merit: (by_chance / (merit - usual)) ** 2 if merit > usual + by_chance else np.inf
