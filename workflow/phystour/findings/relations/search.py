"""Take the best-described column, set it aside, and look again: the procedure that Laa and Cook
(2020, arXiv:1902.00181) follow by hand."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from phystour.arrays import Bools
from phystour.findings.relations import choice, curves, subsets
from phystour.findings.relations.candidate import SHORT, STRONG_R2, Candidate
from phystour.findings.relations.table import Table

# Between targets, a further term must cut the scatter by this factor to come first.
_TERM_PRICE = 1.5
# In the logarithm of the scatter.
_SLIGHT_GAIN = 0.07
MOST_CURVE_TARGETS = 16
_MOST_LONG_TARGETS = 10


@dataclass(frozen=True)
class Discovery:
    candidate: Candidate
    allowed: Bools
    """The columns that could be terms when it was found."""


class Search:
    def __init__(self, table: Table, min_r2: float) -> None:
        self._table, self._min_r2 = table, min_r2
        self._kept = table.spaces["linear"].targets.copy()
        self._sources: dict[int, set[int]] = {}
        """For each target of an exact law, the kept columns that it follows from."""

    def run(self) -> Iterator[Discovery]:
        """Each dependency once: exact laws, then tight formulas, then curves and loose formulas."""
        formulas = {target: self._formula(target, SHORT) for target in self._targets()}
        yield from self._take_best(formulas, self._short_formula, lambda found: found.exact)
        for form in self._table.spaces:
            for law in list(subsets.long_exact_laws(self._table, form, self._kept)):
                if choice.believable(self._table, law):
                    yield self._remove(law)
        yield from self._take_best(formulas, self._short_formula, lambda found: found.sets_aside)
        describe = self._describer()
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
            ladder = choice.formula_ladder(self._table, target, allowed, longest)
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
        return best if price(best) < price(plain) - _SLIGHT_GAIN else plain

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
        while waiting := [c for c in best.values() if c and self._kept[c.target] and wanted(c)]:
            first = min(waiting, key=self._priority)
            lost_a_term = not self._kept[list(first.columns)].all()
            if lost_a_term and kept_at_renewal[first.target] != self._kept.sum():
                best[first.target] = describe(first.target)
                kept_at_renewal[first.target] = self._kept.sum()
            elif choice.believable(self._table, first):
                yield self._remove(self._turned(first))
            else:
                best[first.target] = None

    def _priority(self, candidate: Candidate) -> tuple[float, ...]:
        size = len(candidate.columns)
        if candidate.exact:
            return (0, size, -max(candidate.target, *candidate.columns), -candidate.target)
        rank = math.log(candidate.unexplained) + size * math.log(_TERM_PRICE)
        return (1 if candidate.sets_aside else 2, rank)

    def _turned(self, candidate: Candidate) -> Candidate:
        """Where the data favour no direction, describe the last column: derived ones come last."""
        if candidate.form == "curve" or not (candidate.exact or len(candidate.columns) == 1):
            return candidate
        members = {candidate.target, *candidate.columns}
        last, terms = max(members), sorted(members)[:-1]
        if not (self._kept[last] and self._allowed(last)[terms].all()):
            return candidate
        turned = subsets.assess(self._table, last, candidate.form, terms)
        same = turned and (turned.exact, turned.sets_aside) == (
            candidate.exact,
            candidate.sets_aside,
        )
        return turned if turned and same else candidate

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

    def _describer(self) -> Callable[[int], Candidate | None]:
        """Describes a column by a formula of any length or by a curve, if either is notable."""
        table, targets = self._table, self._targets()
        long = {
            target
            for form in table.spaces
            for target in subsets.best_explained(table, form, self._kept, STRONG_R2)[
                :_MOST_LONG_TARGETS
            ]
        }
        search = curves.CurveSearch(table)
        single = dict(zip(targets, search.single_r2(targets, self._kept), strict=True))
        linear = np.square(table.spaces["linear"].correlation)
        by_promise = sorted(
            targets, key=lambda t: -np.delete(single[t] - linear[t], t).max(initial=0)
        )
        promising = set(by_promise[:MOST_CURVE_TARGETS])

        def describe(target: int) -> Candidate | None:
            formula = self._formula(target, choice.LONGEST if target in long else SHORT)
            tight_single = single[target].max() >= self._min_r2
            if table.size >= curves.FEWEST_ROWS and (target in promising or tight_single):
                longest = SHORT if target in promising else 1
                ladder = search.ladder(target, self._allowed(target), single[target], longest)
                if curve := self._notable_curve(ladder, formula):
                    return curve
            return formula if formula and formula.r2 >= self._min_r2 else None

        return describe

    def _notable_curve(
        self, ladder: list[Candidate], formula: Candidate | None
    ) -> Candidate | None:
        def notable(curve: Candidate) -> bool:
            if formula and curve.cost < formula.cost - _SLIGHT_GAIN:
                crossed = (formula.r2 < limit <= curve.r2 for limit in (self._min_r2, STRONG_R2))
                if any(crossed):
                    return True
            return choice.clearly_curved(curve, formula)

        if not ladder or not notable(rough := choice.lead_of(self._table, ladder)):
            return None
        curve = curves.assess(self._table, rough.target, rough.columns, rough.coefficients)
        return curve if notable(curve) else None
