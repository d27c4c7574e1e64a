"""The default search: for what the test rewards, dependence beyond the single columns.

Candidates come from the columns as they are, from their normal scores, and from the few columns of
a wide table that a screen picks. Each is judged, in plain columns, by how far its index lies above
the null tables', less the BIC's charge for its loadings (Schwarz, 1978).
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.sampling import kish_size
from phystour.projection.indexes.index import Index
from phystour.projection.search.candidate import Candidate, Columns
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.gradient import chance_negentropy, entropy_search
from phystour.projection.search.margins import Baseline, normal_scores
from phystour.projection.search.polish import climb, freed
from phystour.projection.search.population import Context
from phystour.projection.search.pruning import prune
from phystour.projection.search.sample import Sample
from phystour.projection.search.thin import thin_view

_WORTH_SCREENING = 24
_BASELINE_ROWS = 3_000
_JUDGED = 6
# A loading counts from this share of the largest. From so many on, a view is simply a mixture.
_NOTICEABLE, _MANY_COLUMNS = 0.1, 6
# Nats per row. A fainter view is hard to see, and may give way to a thin one.
_PLAIN_TO_SEE = 0.05
# Plain columns hide a view of the ranks if they show less than this share of it.
_SHARE_SHOWN = 0.25
# After a view that is not convincing, the later ones are hardly worth seeking.
_EFFORT_AFTER_FAILURE = 0.1


class DependenceSearch:
    def __init__(
        self, columns: Columns, index: Index, effective_rows: float, context: Context
    ) -> None:
        self._all, self._index, self._context = columns, index, context
        self._effective_rows = min(effective_rows, kish_size(columns.values.weights))
        few = columns.values.at_most(index.search_rows, context.rng)
        self._plain = replace(columns, values=few)
        self._rows = min(effective_rows, kish_size(few.weights))
        self._has_failed = self._has_sought_thin = False
        self._screened = _screen(few, self._rows, context.rng)
        self._scores, self._baseline = None, None
        if (scores := normal_scores(few, self._rows, context.rng)) is not None:
            self._scores, rows = replace(columns, values=scores), min(self._rows, _BASELINE_ROWS)
            self._baseline = Baseline(few, columns.loadings, rows, context.rng, context.mapper)

    def next_view(self, earlier: Earlier, remainders: list[Floats]) -> Candidate:
        context = self._context
        if self._has_failed:
            brief = replace(context, effort=_EFFORT_AFTER_FAILURE * context.effort)
            found = self._in_scores(earlier, brief)
            return found or self._best(self._candidates(self._plain, earlier, remainders, brief))
        candidates = self._candidates(self._plain, earlier, remainders, context)
        best = self._freed(self._best(candidates), earlier)
        if self._was_distracted(candidates, best) and (other := self._in_scores(earlier, context)):
            best = max(best, other, key=self._appeal).marked(in_ranks=other.standing.in_ranks)
        self._has_failed = best.standing.evidence <= 0
        if best.standing.evidence >= _PLAIN_TO_SEE or self._has_sought_thin:
            return best
        self._has_sought_thin = True
        rival = 1 + best.standing.evidence / chance_negentropy(self._rows, len(best.plane))
        thin = thin_view(self._all, self._index, self._effective_rows, earlier, rival, context)
        return thin.marked(in_ranks=best.standing.in_ranks) if thin else best

    def _freed(self, best: Candidate, earlier: Earlier) -> Candidate:
        if not earlier.planes or best.standing.keeps_columns:
            return best
        path = freed(self._index, self._plain.searched, best.plane, earlier, self._context.rng)
        return self._best([best, best.then(*path)]) if len(path) > 1 else best

    def _was_distracted(self, candidates: list[Candidate], best: Candidate) -> bool:
        """Whether the search of the plain columns climbed mostly on their margins."""
        highest = max(self._plain.searched.merit(self._index, one.plane) for one in candidates)
        beyond_chance = highest - chance_negentropy(self._rows, len(best.plane))
        return beyond_chance > 2 * max(best.standing.evidence, 0)

    def _in_scores(self, earlier: Earlier, context: Context) -> Candidate | None:
        """The best view of the normal scores, stated in plain columns."""
        columns, plain, index = self._scores, self._plain, self._index
        if columns is None:
            return None
        seen = replace(earlier, planes=[columns.nearest(plain, one) for one in earlier.planes])
        if not (remainders := seen.remainders(columns.searched)):
            return None

        def merit(one: Candidate) -> float:
            return columns.searched.merit(index, one.plane) - self._charge(one)

        best = max(self._candidates(columns, seen, remainders, context), key=merit)
        plane = prune(columns.searched, index, best.plane, plain.loadings, rows=self._rows)
        stated = best.then(plain.nearest(columns, plane)).marked(keeps_columns=True)
        directions = plain.own_directions(plane)
        path = climb(index, plain.searched, directions, stated.plane, context.rng)
        new = (
            one
            for one in (stated, stated.then(*path))
            if not earlier.repeated_by(plain.searched, one.plane)
        )
        if not (both := list(new)):
            return None
        stated, in_ranks = self._best(both), merit(best) - chance_negentropy(self._rows, 2)
        is_lost = _SHARE_SHOWN * in_ranks > max(stated.standing.evidence, _PLAIN_TO_SEE)
        return stated.marked(in_ranks=plain.used_by(plane)) if is_lost else stated

    def _candidates(
        self, columns: Columns, earlier: Earlier, remainders: list[Floats], context: Context
    ) -> list[Candidate]:
        explore = partial(entropy_search, self._index, columns.searched, self._rows)
        sparse = [
            one.marked(keeps_columns=True)
            for directions in self._screened_directions(columns, earlier)
            for one in explore(directions, context)[:_JUDGED]
            if not earlier.repeated_by(columns.searched, one.plane)
        ]
        hints = np.concatenate([context.hints, *(one.plane[None] for one in sparse)])
        context = replace(context, hints=hints, effort=context.effort / len(remainders))
        return sparse + [one for left in remainders for one in explore(left, context)[:_JUDGED]]

    def _screened_directions(self, columns: Columns, earlier: Earlier) -> Iterator[Floats]:
        """One subspace or none: that of the screened columns that no earlier view holds."""
        new = [
            at
            for at in self._screened
            if not earlier.holds(columns.searched, columns.directions([at]))
        ]
        if len(new) >= 2 and (directions := columns.directions(new)).shape[1] >= 2:
            yield directions

    def _best(self, candidates: list[Candidate]) -> Candidate:
        gains = self._context.mapper(lambda one: self._gain(one.plane), candidates)
        judged = (
            one.marked(evidence=gain - self._charge(one), stays_near=self._scores is not None)
            for one, gain in zip(candidates, gains, strict=True)
        )
        return max(judged, key=self._appeal)

    def _appeal(self, candidate: Candidate) -> float:
        """The evidence per column that a reader must follow."""
        sizes = np.linalg.norm(self._plain.loadings @ candidate.plane, axis=1)
        columns = np.clip(np.sum(sizes > _NOTICEABLE * sizes.max()), 2, _MANY_COLUMNS)
        return min(candidate.standing.evidence, candidate.standing.evidence / columns)

    def _gain(self, plane: Floats) -> float:
        if self._baseline is None:
            return self._plain.searched.merit(self._index, plane) - chance_negentropy(self._rows, 2)
        excess, spread = self._baseline.excess(self._index, plane)
        return excess - 3 * spread

    def _charge(self, candidate: Candidate) -> float:
        free = min(len(self._plain.used_by(candidate.plane)), len(candidate.plane))
        return chance_negentropy(self._rows, free) - chance_negentropy(self._rows, 2)


def _screen(values: Sample, rows: float, rng: np.random.Generator) -> list[int]:
    if values.table.shape[1] <= _WORTH_SCREENING:
        return []
    from phystour.prepare.screening import dependent_columns

    return dependent_columns(values.table, values.weights, rows, rng).tolist()
