"""The commonest formulas are linear in simple functions of the columns. So regressions find their
inputs at once, even among many columns that are related in other ways."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.relations.subsets import beam_of_subsets
from phystour.relations.sums.problem import functions_of
from phystour.relations.sums.rows import Rows
from phystour.relations.sums.search import MAX_TERMS

_MAX_INPUTS = 5
# A regression is a hint if it leaves this little, and so many times less than its rivals.
_TIGHT, _CLEARLY_BETTER = 0.03, 5.0
_WORTH_AN_INPUT, _EXACT = 3.0, 1e-4


@dataclass(frozen=True)
class Hint:
    inputs: list[int]
    unexplained: float
    most_terms: int
    is_signed: bool = False

    @property
    def rank(self) -> tuple[bool, float]:
        """r cos φ has a formula in r, but r has none that holds where the cosine vanishes."""
        left = max(self.unexplained, _EXACT)
        return not self.is_signed, left * _WORTH_AN_INPUT ** len(self.inputs)

    def beats(self, unexplained: float) -> bool:
        return _CLEARLY_BETTER * self.unexplained < unexplained


class Hints:
    """Products, with factors of any sign and with cosines; sums of squares; sums of reciprocals."""

    def __init__(self, rows: Rows, columns: Ints) -> None:
        names, named = rows.table.names, rows.named(columns)
        lines = {at: rows.column(at) for at in columns if names[at] not in rows.table.periods}
        factors = [*lines.items()] + [
            (names.index(one.columns[0]), one.evaluate(named))
            for one in functions_of(named, rows.table.periods)
        ]
        scaled = {at: one / np.abs(one).max() for at, one in lines.items() if one.any()}
        self._signed = {at for at, one in lines.items() if one.min() < 0 < one.max()}
        self._products = _Space([(at, _log_size(one)) for at, one in factors], rows.shares)
        self._sums = [
            _Space([(at, one**2) for at, one in scaled.items()], rows.shares),
            _Space([(at, 1 / one) for at, one in scaled.items() if one.all()], rows.shares),
        ]

    def for_target(self, target: int, allowed: Bools) -> Hint | None:
        is_signed = target in self._signed
        hints = [Hint(*one, 2, is_signed) for one in self._products.path(target, allowed)]
        for space in [] if is_signed else self._sums:
            path = space.path(target, allowed)
            hints += [Hint(inputs, left, min(len(inputs) + 1, MAX_TERMS)) for inputs, left in path]
        tight = (one for one in hints if one.unexplained < _TIGHT)
        return min(tight, key=lambda one: one.rank, default=None)


def common_factor(rows: Rows, target: int, inputs: list[int]) -> Hint | None:
    """Whether the target is linear in the inputs, once some of them are multiplied by a power of
    one: (a + b + 0.1) / h²."""
    columns = np.column_stack([*map(rows.column, inputs)])
    y = moments.standardise(rows.column(target), rows.shares)
    linear = np.column_stack([np.ones(len(y)), moments.standardise(columns, rows.shares)])
    lefts = []
    for column, power in product(columns.T, (1, -1, 2, -2)):
        if column.min() > 0:
            factor = moments.standardise((column / column.max()) ** power, rows.shares)
            design = np.hstack([linear, linear * factor[:, None]])
            lefts.append(np.std(y - design @ np.linalg.lstsq(design, y)[0]))
    if not lefts:
        return None
    best, second, *_ = sorted(lefts)
    hint = Hint(inputs, float(best), 3)
    return hint if hint.beats(second) else None


def _log_size(values: Floats) -> Floats:
    sizes = np.abs(values)
    return np.log(np.where(sizes > 0, sizes, sizes[sizes > 0].min(initial=1)))


class _Space:
    """Functions of single columns. The first of each column stands for it as a target."""

    def __init__(self, functions: list[tuple[int, Floats]], shares: Floats) -> None:
        functions = [
            one for one in functions if np.isfinite(one[1]).all() and np.ptp(one[1]) > 1e-9
        ]
        self._columns = np.array([at for at, _ in functions], dtype=np.int64)
        if functions:
            standard = moments.standardise(np.column_stack([one for _, one in functions]), shares)
            self._correlation = (standard.T * shares) @ standard
            inverse = np.linalg.inv(self._correlation + 1e-9 * np.eye(len(functions)))
            self._left_by_all = np.diag(inverse) ** -0.5

    def path(self, target: int, allowed: Bools) -> Iterator[tuple[list[int], float]]:
        own = np.flatnonzero(self._columns == target)
        others = np.flatnonzero(allowed[self._columns] & (self._columns != target))
        if len(own) and len(others) and self._left_by_all[own[0]] < _TIGHT:
            for subsets, left in beam_of_subsets(self._correlation, own[0], others, _MAX_INPUTS):
                yield np.unique(self._columns[list(subsets[0])]).tolist(), left**0.5
