"""What is left after the tight formulas: curves, and long or loose formulas."""

import numpy as np

from phystour.core.arrays import Bools
from phystour.relations import choice, curves, subsets
from phystour.relations.candidate import SHORT, STRONG_R2, Candidate
from phystour.relations.table import Table

MAX_CURVE_TARGETS = 16
_MAX_LONG_TARGETS = 10


class WeakSearch:
    """Spends its effort on the targets that a quick look finds promising."""

    def __init__(self, table: Table, kept: Bools, min_r2: float) -> None:
        self._table, self._min_r2 = table, min_r2
        self._long = {
            target
            for form in table.spaces
            for target in subsets.best_explained(table, form, kept, STRONG_R2)[:_MAX_LONG_TARGETS]
        }
        self._curves = curves.CurveSearch(table)
        targets = np.flatnonzero(kept)
        single = self._curves.single_r2(targets.tolist(), kept)
        self._single = dict(zip(targets.tolist(), single, strict=True))
        beyond_linear = single - np.square(table.spaces["linear"].correlation[targets])
        by_promise = np.argsort(-beyond_linear.max(axis=1), kind="stable")
        self._promising = set(targets[by_promise[:MAX_CURVE_TARGETS]].tolist())

    def longest(self, target: int) -> int:
        """How many terms a formula for this target is worth trying with."""
        return choice.LONGEST if target in self._long else SHORT

    def describe(self, target: int, allowed: Bools, formula: Candidate | None) -> Candidate | None:
        """A curve that is notable beside the best formula; or else that formula, if it is good."""
        promising, single = target in self._promising, self._single[target]
        if self._table.size >= curves.MIN_ROWS and (promising or single.max() >= self._min_r2):
            ladder = self._curves.ladder(target, allowed, single, SHORT if promising else 1)
            for rough in [choice.lead_of(self._table, ladder), ladder[0]] if ladder else []:
                if self._notable(rough, formula):
                    curve = curves.assess(self._table, target, rough.columns, rough.coefficients)
                    if self._notable(curve, formula):
                        return formula if choice.is_nearly_a_power_law(curve, formula) else curve
        return formula if formula and formula.r2 >= self._min_r2 else None

    def _notable(self, curve: Candidate, formula: Candidate | None) -> bool:
        if formula and curve.cost < formula.cost - choice.SLIGHT_GAIN:
            crossed = (formula.r2 < limit <= curve.r2 for limit in (self._min_r2, STRONG_R2))
            if any(crossed):
                return True
        return choice.clearly_curved(curve, formula)
