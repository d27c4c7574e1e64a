"""Take the best-described column, set it aside, and look again: the procedure that Laa and Cook
(2020, arXiv:1902.00181) follow by hand."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools
from phystour.relations import choice, subsets
from phystour.relations.candidate import SHORT, Candidate
from phystour.relations.checks import passes_checks
from phystour.relations.sums.finder import SumFinder
from phystour.relations.table import Table
from phystour.relations.weak import WeakSearch

# Between targets, a further term must cut the scatter by this factor to come first.
_TERM_PRICE = 1.5
# Spreads of a column's logarithm: by itself, and beside the best-predicted column's.
_WIDE, _MUCH_WIDER = 0.5, 5.0


@dataclass(frozen=True)
class Discovery:
    candidate: Candidate
    allowed: Bools
    """The columns that its lead formula may use."""


def _priority(candidate: Candidate) -> tuple[float, ...]:
    size = len(candidate.columns)
    if candidate.exact:
        return (0, size, -max(candidate.target, *candidate.columns), -candidate.target)
    rank = math.log(candidate.unexplained) + size * math.log(_TERM_PRICE)
    return (1 if candidate.sets_aside else 2, rank)


class Search:
    def __init__(self, table: Table, min_r2: float, *, is_sample: bool) -> None:
        self._table, self._min_r2, self._is_sample = table, min_r2, is_sample
        self._kept = table.spaces["linear"].targets.copy()
        self._sources: dict[int, set[int]] = {}
        """For each target of an exact law, the kept columns that it follows from."""

    def run(self) -> list[Discovery]:
        """Each dependency once: exact laws, sums, tight formulas, then curves and loose ones."""
        discoveries = list(self._discover())
        remaining = self._table.spaces["linear"].targets.copy()
        remaining[[one.candidate.target for one in discoveries if one.candidate.sets_aside]] = False
        for position, one in enumerate(discoveries):
            allowed = remaining & one.allowed
            candidate = self._restated(one.candidate, allowed)
            allowed[list(candidate.columns)] = True
            discoveries[position] = Discovery(candidate, allowed)
        return discoveries

    def _restated(self, found: Candidate, remaining: Bools) -> Candidate:
        """In columns that were not set aside afterwards, if that costs next to nothing."""
        size = len(found.columns)
        fixed = (
            found.form in ("curve", "sum") or found.exponential or (found.exact and size > SHORT)
        )
        if fixed or remaining[list(found.columns)].all():
            return found
        for plain in choice.formula_path(self._table, found.target, remaining, size)[size - 1 :]:
            as_good = plain.cost < found.cost + choice.SLIGHT_GAIN and plain.r2 >= self._min_r2
            if as_good and (plain.exact, plain.sets_aside) == (found.exact, found.sets_aside):
                return plain
        return found

    def _discover(self) -> Iterator[Discovery]:
        for law in subsets.exponential_laws(self._table):
            if self._kept[[law.target, *law.columns]].all() and passes_checks(self._table, law):
                yield self._remove(law)
        formulas = {target: self._formula(target, SHORT) for target in self._targets()}
        yield from self._take_best(formulas, self._short_formula, lambda found: found.exact)
        for form in self._table.spaces:
            for law in list(subsets.long_exact_laws(self._table, form, self._kept)):
                if passes_checks(self._table, law):
                    yield self._remove(law)
        sums = SumFinder(self._table, self._kept, self._min_r2, is_sample=self._is_sample)
        yield from map(self._remove, sums.run())
        yield from self._take_best(formulas, self._short_formula, lambda found: found.sets_aside)
        weak = WeakSearch(self._table, self._kept, self._min_r2)

        def describe(target: int) -> Candidate | None:
            formula, longest = formulas.get(target), weak.longest(target)
            if longest > SHORT or not (formula and self._kept[list(formula.columns)].all()):
                formula = self._formula(target, longest)
            return weak.describe(target, self._allowed(target), formula)

        descriptions = {target: describe(target) for target in self._targets()}
        yield from self._take_best(descriptions, describe, lambda _: True)

    def _targets(self) -> list[int]:
        return np.flatnonzero(self._kept).tolist()

    def _allowed(self, target: int) -> Bools:
        """The target of an exact law stays a term wherever that cannot restate the law."""
        allowed = self._kept.copy()
        allowed[target] = False
        others = set(np.flatnonzero(allowed).tolist()) if self._sources else set()
        allowed[[column for column, sources in self._sources.items() if sources <= others]] = True
        return allowed

    def _formula(self, target: int, longest: int) -> Candidate | None:
        """In the kept columns, unless a derived one makes it shorter or clearly better."""

        def lead(allowed: Bools) -> Candidate | None:
            ladder = choice.formula_path(self._table, target, allowed, longest)
            return choice.lead_of(self._table, ladder) if ladder else None

        def price(candidate: Candidate) -> float:
            return candidate.cost + len(candidate.columns) * math.log(_TERM_PRICE)

        best = lead(self._allowed(target))
        if best is None or self._kept[list(best.columns)].all():
            return best
        plain = lead(self._kept)
        if plain is None or best.exact > plain.exact:
            return best
        if best.exact:
            return best if len(best.columns) < len(plain.columns) else plain
        return best if price(best) < price(plain) - choice.SLIGHT_GAIN else plain

    def _short_formula(self, target: int) -> Candidate | None:
        return self._formula(target, SHORT)

    def _take_best(
        self,
        best: dict[int, Candidate | None],
        describe: Callable[[int], Candidate | None],
        wanted: Callable[[Candidate], bool],
    ) -> Iterator[Discovery]:
        """Losing a column never helps, so a description is renewed only once it comes first."""
        kept_at_renewal = dict.fromkeys(best, 0)
        waiting = [(_priority(one), target) for target, one in best.items() if one and wanted(one)]
        heapq.heapify(waiting)
        while waiting:
            first = best[target := heapq.heappop(waiting)[1]]
            if first is None or not (self._kept[target] and wanted(first)):
                continue
            lost_a_term = not self._kept[list(first.columns)].all()
            if lost_a_term and kept_at_renewal[target] != self._kept.sum():
                best[target], kept_at_renewal[target] = describe(target), self._kept.sum()
            elif passes_checks(self._table, first):
                yield self._remove(self._turned(first))
            else:
                best[target] = None
            # A turned relation leaves its first target in the table.
            if self._kept[target] and (again := best[target]):
                heapq.heappush(waiting, (_priority(again), target))

    def _turned(self, candidate: Candidate) -> Candidate:
        """The same dependency, solved for the column that it is more natural to set aside."""
        target = self._natural_target(candidate)
        terms = list({candidate.target, *candidate.columns} - {target})
        if target == candidate.target or not (
            self._kept[target] and self._allowed(target)[terms].all()
        ):
            return candidate
        turned = subsets.assess(self._table, target, candidate.form, terms)
        if turned is None or turned.r2 < self._min_r2:
            return candidate
        same = (turned.exact, turned.sets_aside) == (candidate.exact, candidate.sets_aside)
        return turned if same else candidate

    def _natural_target(self, candidate: Candidate) -> int:
        members = [candidate.target, *candidate.columns]
        if candidate.form == "curve":
            return candidate.target
        if candidate.form == "power" and len(members) > 2 and not candidate.exact:
            # Left in the table, a column that is a high power of others is a curved tail.
            spreads = self._table.spaces["power"].spread[members]
            if spreads.max() > max(_WIDE, _MUCH_WIDER * spreads[0]):
                return members[np.argmax(spreads)]
        # Where the data favour no direction, the last column wins: derived ones come last.
        *terms, last = sorted(members)
        turned = subsets.assess(self._table, last, candidate.form, terms)
        tie = candidate.unexplained * math.exp(0.5 / math.sqrt(self._table.size))
        if candidate.exact or len(terms) == 1 or (turned and turned.unexplained < tie):
            return last
        return candidate.target

    def _remove(self, candidate: Candidate) -> Discovery:
        target = candidate.target
        discovery = Discovery(candidate, self._allowed(target))
        self._kept[target] = False
        own = set().union(*(self._sources.get(term, {term}) for term in candidate.columns))
        for sources in self._sources.values():
            if target in sources:
                sources.remove(target)
                sources |= own
        if candidate.exact:
            self._sources[target] = own
        return discovery
