"""A posterior's degeneracies between two parameters, derived ones included.

Parameters that move as one form a family. Each family is stated once, and so is each link in the
maximum spanning tree of the families (Chow and Liu, 1968). Other correlations follow from these.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations import subsets
from phystour.relations.candidate import Candidate
from phystour.relations.checks import passes_checks
from phystour.relations.definitions import Definitions
from phystour.relations.relation import Form
from phystour.relations.table import Table

Pair = tuple[int, int]

_FAMILY_R2, _MIN_R2 = 0.9, 0.6
# A pair only repeats a derived column's formula if that gives more than this share of its slope.
_MAX_OWN_SHARE = 0.8
_MAX_PAIRS_TRIED = 4


@dataclass(frozen=True)
class Degeneracy:
    candidate: Candidate
    family: list[int]
    """Its two columns and all that move with both; empty for a link between families."""
    others: list[Candidate]
    """The same degeneracy in other columns."""


class DegeneracySearch:
    def __init__(self, table: Table, definitions: Definitions, nuisance: Bools) -> None:
        self._table, self._definitions, self._nuisance = table, definitions, nuisance
        self._r2 = np.triu(np.max([*map(self._squared_correlations, table.spaces)], axis=0), 1)
        self._families = np.arange(len(table.names))
        for copy, formula in definitions.formulas.items():
            if formula.exact and len(formula.columns) == 1:
                # It says nothing that its original does not.
                self._r2[copy] = self._r2[:, copy] = 0
                _join(self._families, (copy, formula.columns[0]))
        for pair in self._pairs(_FAMILY_R2):
            _join(self._families, pair)

    def within_families(self) -> Iterator[Degeneracy]:
        """In the sampled parameters if they show it, and else in those that the file puts first."""
        derived = self._definitions.determined
        for family in np.flatnonzero(np.bincount(self._families) > 1):
            members = np.flatnonzero(self._families == family).tolist()
            pairs = [pair for pair in combinations(members, 2) if self._r2[pair] >= _FAMILY_R2]
            pairs.sort(key=lambda pair: (derived[[*pair]].any(), pair[::-1]))
            if laws := self._laws(pairs):
                yield Degeneracy(laws[0], members, laws[1:])

    def between_families(self, explained: list[Candidate]) -> Iterator[Degeneracy]:
        """Those that `explained` relations do not tie together already. They are stated in derived
        parameters if possible, since these were computed to be quoted."""
        derived, linked = self._definitions.determined, self._families.copy()
        for law in explained:
            for column in law.columns:
                _join(linked, (law.target, column))
        for tightest in self._pairs(_MIN_R2):
            if not _join(linked, tightest) or self._own_share(tightest) > _MAX_OWN_SHARE:
                continue
            sides = (np.flatnonzero(self._families == self._families[end]) for end in tightest)
            first, second = (side.tolist() for side in sides)
            pairs = [(min(a, b), max(a, b)) for a in first for b in second]
            pairs = [pair for pair in pairs if self._r2[pair] >= _MIN_R2]
            pairs.sort(key=lambda pair: (-derived[[*pair]].sum(), pair[::-1]))
            if laws := self._laws(pairs):
                yield Degeneracy(laws[0], [], laws[1:])

    def _squared_correlations(self, form: Form) -> Floats:
        space = self._table.spaces[form]
        return np.square(space.correlation) * np.outer(space.terms, space.terms)

    def _pairs(self, min_r2: float) -> list[Pair]:
        """Tightest first."""
        pairs = [(int(a), int(b)) for a, b in np.argwhere(self._r2 >= min_r2)]
        return sorted(pairs, key=lambda pair: -self._r2[pair])

    def _nuisances(self, pair: Pair) -> int:
        return int(self._nuisance[[*pair]].sum())

    def _laws(self, pairs: list[Pair]) -> list[Candidate]:
        """In the order given, but those that are mostly a definition, or of nuisance, last."""
        news = [pair for pair in pairs if self._own_share(pair) <= _MAX_OWN_SHARE]
        news.sort(key=lambda pair: (self._nuisances(pair), self._own_share(pair) > 0.5))
        laws = filter(None, map(self._law, news[:_MAX_PAIRS_TRIED]))
        return [law for law in laws if not law.exact and passes_checks(self._table, law)]

    def _law(self, pair: Pair) -> Candidate | None:
        """A power law, as is the custom, unless a straight line is clearly more likely."""
        table, margin = self._table, max(0.005, 2 / self._table.size)
        laws = (subsets.assess(table, pair[1], form, pair[:1]) for form in table.spaces)
        return min(
            filter(None, laws),
            key=lambda law: law.cost + margin * (law.form == "linear"),
            default=None,
        )

    def _own_share(self, pair: Pair) -> float:
        """If one is derived: how much of its slope in the other is left with all else fixed."""
        shares = [0.0]
        for target, column in (pair, pair[::-1]):
            if not self._definitions.determined[target]:
                continue
            slopes, space = self._definitions.slopes[target], self._table.spaces["linear"]
            slope, family = slopes[column], self._families == self._families[column]
            if not family[target]:
                # Columns that move as one cannot be held fixed against each other.
                slope = slopes[family] @ space.correlation[column, family]
            formula = self._definitions.formulas.get(target)
            if formula and formula.columns == (column,):
                return 1.0
            if formula and formula.exact and not formula.sum and column in formula.columns:
                slope = formula.coefficients[formula.columns.index(column)]
                space = self._table.spaces_of(formula)[1]
            shares.append(slope / space.correlation[pair])
        return max(shares)


def _join(sets: Ints, pair: Pair) -> bool:
    """Puts both columns' sets together, and says whether they were apart."""
    kept, merged = sorted(sets[[*pair]])
    sets[sets == merged] = kept
    return bool(kept != merged)
