"""Sums in a table: where to look for them, and whether they say more than a plain law."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations import choice, subsets
from phystour.relations.candidate import EXACT, Candidate
from phystour.relations.checks import passes_checks
from phystour.relations.sums import rivals, screening
from phystour.relations.sums.angles import sum_of_angles
from phystour.relations.sums.assessment import assess
from phystour.relations.sums.digits import printed
from phystour.relations.sums.form import SumOfProducts
from phystour.relations.sums.hints import Hint, Hints, common_factor
from phystour.relations.sums.rows import Rows
from phystour.relations.sums.screening import Outlook, Polynomial
from phystour.relations.sums.search import MAX_TERMS, shortest_sum
from phystour.relations.table import Table

MIN_ROWS, MAX_COLUMNS = 30, 100
# How many targets get a polynomial, how many a closer look, and how many searches may fail.
_MAX_TARGETS, _MAX_OUTLOOKS, _MAX_FAILURES = 24, 8, 3
# What a polynomial may leave of a target whose residual still holds this share of structure.
_MAX_ROUGH, _MIN_LIKENESS = 0.8, 0.25
# In a sample, a polynomial must leave this little of the target, and of a plain law's residual.
_TIGHT_IN_A_SAMPLE, _BENT_IN_A_SAMPLE = 0.03, 0.25
_MAX_INPUTS_IN_A_SAMPLE = 4
# The last column is tried first, as derived ones come last, unless another is so much tighter.
_LAST_COLUMN_LEAD = 3.0
_MIN_GAIN_OF_WRAPPING = 1.3


class SumFinder:
    def __init__(
        self, table: Table, kept: Bools, min_r2: float, *, is_sample: bool = False
    ) -> None:
        """The caller takes the target of each formula out of `kept`.

        The columns of a posterior or a catalogue scatter about relations that bend. Such a sample
        gets a shorter search, and only where a column seems to have been computed from others.
        """
        self._table, self._rows, self._kept = table, Rows(table), kept
        self._min_r2, self._is_sample = min_r2, is_sample
        self._columns = _most_correlated(table, kept & (self._rows.size >= MIN_ROWS))
        self._failures: list[set[int]] = []
        self._plain: list[set[int]] = []
        """Columns whose relation turned out to be a linear or a power law."""
        self._false_hints = 0

    def run(self) -> Iterator[Candidate]:
        """Each dependency once, the cheapest to find first."""
        backwards = self._columns[::-1].tolist()
        yield from filter(None, map(self._of_angles, backwards))
        hints = {one: self._hints.for_target(one, self._kept) for one in backwards}
        ranks = {one: hint.rank for one, hint in hints.items() if hint}
        for target in sorted(ranks, key=ranks.__getitem__):
            if self._kept[target] and (law := self._hinted(target, self._kept)):
                yield law
        remaining = [one for one in backwards if self._kept[one]]
        remaining.sort(key=lambda one: -self._strengths(one).clip(min=0).sum())
        rough = {target: self._rough(target) for target in remaining[:_MAX_TARGETS]}
        rough = {target: left for target, left in rough.items() if left < _MAX_ROUGH}
        order = sorted(rough, key=lambda one: rough[one] / _LAST_COLUMN_LEAD ** (one == max(rough)))
        looks = 0
        for target in order:
            if looks == _MAX_OUTLOOKS or len(self._failures) >= _MAX_FAILURES - self._is_sample:
                return
            law = self._of_products(target) if self._kept[target] else None
            if law and (law := self._turned(law)):
                yield law
            else:
                looks += 1

    def for_target(self, target: int) -> Candidate | None:
        if not len(self._columns):
            return None
        self._columns = np.union1d(_most_correlated(self._table, self._kept, target), [target])
        quick = self._of_angles(target) or self._hinted(target, self._kept)
        return quick or self._of_products(target)

    def definition(self, target: int, allowed: Bools, plain: Candidate | None) -> Candidate | None:
        """The exact formula of a derived column, if it is one of the commonest."""
        if target not in self._columns:
            return None
        hints = (
            self._hints.for_target(target, allowed),
            common_factor(self._rows, target, list(plain.columns)) if plain else None,
        )
        for hint in filter(None, hints):
            law = self._hinted(target, allowed, hint) if hint.unexplained < EXACT else None
            if law and law.exact:
                return law
        return None

    @cached_property
    def _hints(self) -> Hints:
        return Hints(self._rows, self._columns)

    @cached_property
    def _dependence(self) -> Floats:
        return screening.dependence(self._rows, self._columns)

    def _strengths(self, target: int) -> Floats:
        return self._dependence[np.searchsorted(self._columns, target)]

    def _others(self, target: int, columns: Ints) -> list[int]:
        return [int(one) for one in columns if self._kept[one] and one != target]

    def _of_angles(self, target: int) -> Candidate | None:
        formula = sum_of_angles(self._rows, target, self._others(target, self._columns))
        if formula is None:
            return None
        law = self._checked(target, formula, np.ones((len(self._rows.shares), 1)))
        plain = law and rivals.plain_law(self._rows, target, self._kept)
        is_needless = law and plain and plain.cost - law.cost < math.log(_MIN_GAIN_OF_WRAPPING)
        return None if is_needless else law

    def _hinted(self, target: int, allowed: Bools, hint: Hint | None = None) -> Candidate | None:
        if self._false_hints >= _MAX_FAILURES or self._table.names[target] in self._table.periods:
            return None
        if (hint := hint or self._hints.for_target(target, allowed)) is None:
            return None
        path = choice.formula_path(self._table, target, allowed, len(hint.inputs) + 1)
        if path and not hint.beats(min(one.unexplained for one in path)):
            return None
        law = self._searched(target, hint.inputs, hint.most_terms)
        self._false_hints += law is None
        return law

    def _inputs(self, target: int) -> list[int]:
        """Among correlated columns, those of plain laws are likelier than the strongest."""
        if self._table.names[target] in self._table.periods:
            return []
        likely = screening.likely_inputs(self._rows, self._strengths(target))
        pool = self._others(target, self._columns[likely])
        first: list[int] = []
        most, allowed = screening.most_inputs(self._rows), self._table.mask(pool)
        for form in self._table.spaces if len(pool) > most else ():
            path = list(subsets.best_subsets(self._table, target, form, allowed, most // 3))
            first += path[-1][0] if path else ()
        return list(dict.fromkeys(first + pool))[:most]

    def _rough(self, target: int) -> float:
        if not (inputs := self._inputs(target)):
            return 1.0
        versions = screening.versions(self._rows.column(target))
        return float(Polynomial(self._rows, inputs).unexplained(versions).min())

    def _of_products(self, target: int) -> Candidate | None:
        if not (inputs := self._inputs(target)):
            return None
        versions = screening.versions(self._rows.column(target))
        outlook = Polynomial(self._rows, inputs).outlook(versions)
        plain = rivals.plain_law(self._rows, target, self._table.mask(outlook.inputs))
        involved = {target, *outlook.inputs}
        tried = sum(involved <= failed for failed in self._failures)
        if tried >= 2 - self._is_sample or involved in self._plain:
            return None
        if not self._is_promising(outlook, plain):
            return None
        law = self._searched(target, outlook.inputs, MAX_TERMS - self._is_sample)
        if law is None:
            self._failures.append(involved)
        return None if law is None or self._is_plain(law) else law

    def _is_plain(self, law: Candidate) -> bool:
        plain = rivals.plain_law(self._rows, law.target, self._table.mask(law.columns))
        if is_plain := bool(plain and rivals.is_the_same(self._table, law, plain)):
            self._plain.append({law.target, *law.columns})
        return is_plain

    def _is_promising(self, outlook: Outlook, plain: Candidate | None) -> bool:
        """The target seems to follow from its inputs, and not by a plain law."""
        rows, tight, bent = self._rows, math.sqrt(1 - self._min_r2), rivals.NO_STRUCTURE
        if self._is_sample:
            if len(outlook.inputs) > _MAX_INPUTS_IN_A_SAMPLE:
                return False
            tight, bent = _TIGHT_IN_A_SAMPLE, _BENT_IN_A_SAMPLE
        if outlook.unexplained > tight:
            if outlook.unexplained > _MAX_ROUGH:
                return False
            likeness = rows.neighbours(rows.named(outlook.inputs)).likeness(outlook.residual)
            return likeness > _MIN_LIKENESS * (1 + self._is_sample)
        if plain is None or plain.exact:
            return plain is None
        table, inputs = self._table, outlook.inputs
        laws = (subsets.assess(table, plain.target, form, inputs) for form in table.spaces)
        full = choice.better_form(table, list(filter(None, laws)))
        # Noise that is not relative can hide a true power law from a fit of the logarithms.
        is_hidden = full.form == "power" and not plain.sets_aside and not self._is_sample
        return is_hidden or rivals.left_of_residual(self._rows, full, inputs) < bent

    def _turned(self, law: Candidate) -> Candidate | None:
        """Solved for the last of its columns if that can be done, as derived ones come last."""
        *others, last = sorted([law.target, *law.columns])
        is_periodic = self._table.names[last] in self._table.periods
        if last == law.target or law.form == "curve" or is_periodic:
            return law
        turned = self._searched(last, others, MAX_TERMS - self._is_sample)
        if turned and (turned.exact or turned.unexplained < _LAST_COLUMN_LEAD * law.unexplained):
            return None if self._is_plain(turned) else turned
        return law

    def _searched(self, target: int, inputs: list[int], most_terms: int) -> Candidate | None:
        with np.errstate(all="ignore"):
            problem = self._rows.problem(target, inputs)
            fit = shortest_sum(problem, self._rows.neighbours, most_terms)
            found = printed(problem, fit) if fit else None
        law = self._checked(target, *found) if found else None
        if law is None or rivals.is_plain_for_another(self._rows, law):
            return None
        return rivals.as_a_curve(self._rows, law) or law

    def _checked(self, target: int, formula: SumOfProducts, slopes: Floats) -> Candidate | None:
        law = assess(self._rows, target, formula, slopes)
        return law if law and law.r2 >= self._min_r2 and passes_checks(self._table, law) else None


def _most_correlated(table: Table, allowed: Bools, target: int | None = None) -> Ints:
    columns = np.flatnonzero(allowed)
    if len(columns) <= MAX_COLUMNS:
        return columns
    correlation = table.spaces["linear"].correlation
    sizes = np.abs(correlation[columns if target is None else [target]][:, columns])
    strongest = np.where(sizes < 1 - 1e-9, sizes, 0).max(axis=0)
    return np.sort(columns[np.argsort(-strongest, kind="stable")[:MAX_COLUMNS]])
