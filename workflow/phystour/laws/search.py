"""Which two or three columns may obey a law, in which logarithms, and with which offsets.

Of three columns on a thin plane, two always correlate. So the search starts from pairs, and adds
the column that their residuals follow. It ignores the errors, which the final fit brings in.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.laws.fit import robust_regression, spread, within
from phystour.laws.points import Shape, is_logarithm, is_magnitude

MIN_ROWS = 15
MAX_OFFSETS = 60
_MAX_ROWS, _MAX_ROWS_OF_A_TRIAL = 20_000, 1_000
_MAX_PAIRS, _MAX_LABELS = 40, 6
_MIN_CORRELATION, _MIN_PARTIAL_CORRELATION, _MAX_CORRELATION_OF_TERMS = 0.4, 0.3, 0.9
_MAX_UNEXPLAINED = 0.7
# A further column or offsets must bring the scatter down to this share.
_MAX_SCATTER_LEFT = 0.85
MIN_VALUES, _MIN_ROWS_PER_OFFSET = 8, 5
_MIN_POSITIVE_SHARE, _MIN_RATIO_FOR_A_LOGARITHM = 0.98, 2.0
_MIN_SHARE_LABELLED = 0.5
_TIE = 0.97
EXACT = 1e-5


@dataclass(frozen=True)
class Candidate:
    shape: Shape
    unexplained: float
    """The scatter over the target's spread, both within the groups."""


class Search:
    def __init__(self, dataset: Dataset, names: list[str], labels: list[str], seed: int) -> None:
        self._dataset, self._rng = dataset, np.random.default_rng(seed)
        columns = {name: dataset.valid_rows([name])[0][name] for name in (*names, *labels)}
        last = max(int(one.index.max()) if len(one) else 0 for one in columns.values())
        rows = self._rng.permutation(last)[:_MAX_ROWS] + 1
        self._values = {name: columns[name].reindex(rows).to_numpy(float) for name in names}
        self._codes: dict[str | None, Ints] = {None: np.zeros(len(rows), np.int64)}
        self._codes |= {name: pd.factorize(columns[name].reindex(rows))[0] for name in labels}
        self._positive, self._wide = set(), set()
        for name, values in self._values.items():
            known = values[np.isfinite(values)]
            if is_logarithm(name) or is_magnitude(name, dataset.metadata_of(name).unit):
                continue
            if len(known) and (known > 0).mean() > _MIN_POSITIVE_SHARE:
                self._positive.add(name)
                low, high = np.quantile(known[known > 0], [0.05, 0.95])
                if high > _MIN_RATIO_FOR_A_LOGARITHM * low:
                    self._wide.add(name)

    def candidates(self) -> list[Candidate]:
        """The tightest first."""
        names = [name for name, values in self._values.items() if _is_continuous(values)]
        if len(names) < 2:
            return []
        ranks = pd.DataFrame({name: self._values[name] for name in names}).rank(pct=True)
        # Of a column and a function of it, such as its logarithm, the later one was made for use.
        same = np.triu(np.abs(_correlations(ranks)) > 1 - 1e-9, 1).any(axis=1)
        ranks = ranks.loc[:, ~same]
        labels = [label for label in self._codes if label and self._can_offset(label)]
        found: dict[frozenset[str], Candidate] = {}
        for label in (None, *labels[:_MAX_LABELS]):
            for columns in dict.fromkeys(self._sets(ranks, label)):
                one, known = self._assessed(columns, label), found.get(frozenset(columns))
                if one and (not known or self._helps(one.shape, known.shape.label)):
                    found[frozenset(columns)] = one
        return sorted(found.values(), key=lambda one: one.unexplained)

    def with_logarithms(self, shape: Shape) -> Shape:
        """By the likelihood of the target. All or none, unless a mixture is clearly better."""
        rows = self._rows(shape)
        wide = [name for name in shape.columns if name in self._wide]
        every = tuple(name for name in shape.columns if not is_logarithm(name))
        options = [some for size in range(4) for some in combinations(wide, size)]
        options += [every] * ({*every} <= self._positive and every not in options)

        def cost(logarithms: tuple[str, ...]) -> float:
            option = replace(shape, logarithms=logarithms)
            residuals = np.abs(robust_regression(self._centred(option, rows))[1])
            if shape.columns[0] in logarithms:
                target = self._values[shape.columns[0]][rows]
                residuals *= np.log(10) * np.exp(np.log(target).mean())
            size = np.minimum(residuals, np.quantile(residuals, 0.9)).mean()
            penalty = 0 if not logarithms else 1 if logarithms == every and wide else 2
            return float(np.log(size + 1e-300) + penalty * max(0.005, 1 / len(rows)))

        return replace(shape, logarithms=min(options, key=cost)) if len(rows) > 2 else shape

    def _can_offset(self, label: str) -> bool:
        counts = np.bincount(self._codes[label] + 1)[1:]
        return 1 < len(counts) <= min(MAX_OFFSETS, counts.sum() / _MIN_ROWS_PER_OFFSET)

    def _sets(self, ranks: pd.DataFrame, label: str | None) -> Iterator[tuple[str, ...]]:
        codes, names = self._codes[label], list(ranks.columns)
        ranks = (ranks - ranks.groupby(codes).transform("mean")).where(
            np.broadcast_to(codes[:, None] >= 0, ranks.shape)
        )
        strength, table = np.triu(np.abs(_correlations(ranks)), 1), ranks.to_numpy()
        for flat in np.argsort(-strength, axis=None, kind="stable")[:_MAX_PAIRS]:
            a, b = divmod(int(flat), len(names))
            if strength[a, b] < _MIN_CORRELATION:
                break
            shape = self._usual((names[a], names[b]), label)
            if len(rows := self._rows(shape)) < MIN_ROWS:
                continue
            yield shape.columns
            residuals = robust_regression(self._centred(shape, rows))[1]
            others = pd.DataFrame(table[rows]).assign(left=pd.Series(residuals).rank(pct=True))
            r = _correlations(others)
            partial = np.abs(r[-1] - r[-1, b] * r[b]) / np.sqrt(np.maximum(1 - r[b] ** 2, 1e-3))
            partial[[a, b, -1]] = 0
            for c in np.argsort(-partial, kind="stable")[:3]:
                if partial[c] > _MIN_PARTIAL_CORRELATION:
                    yield tuple(names[at] for at in sorted((a, b, int(c))))

    def _assessed(self, columns: tuple[str, ...], label: str | None) -> Candidate | None:
        shape = self._usual(columns, label)
        rows = self._rows(shape)
        if len(rows) < max(MIN_ROWS, _MIN_ROWS_PER_OFFSET * len({*self._codes[label][rows]})):
            return None
        # A label that few rows have would replace the law of all by that of those few.
        if label and self._share_labelled(shape) < _MIN_SHARE_LABELLED:
            return None
        if not all(map(spread, self._centred(shape, rows).T)):
            return None
        shape = self._with_target(shape, rows)
        if self._unexplained(shape, rows) > _MAX_UNEXPLAINED:
            return None
        if label and not self._helps(shape, None):
            return None
        shape = self._with_target(self.with_logarithms(shape), rows)
        unexplained, (target, *terms) = self._unexplained(shape, rows), shape.columns
        if len(terms) > 1:
            fewer = [self._unexplained(replace(shape, columns=(target, x)), rows) for x in terms]
            alike = _correlations(pd.DataFrame(self._centred(shape, rows)).rank())[1, 2]
            if unexplained > _MAX_SCATTER_LEFT * min(fewer) or min(fewer) < EXACT:
                return None
            if abs(alike) > _MAX_CORRELATION_OF_TERMS and unexplained > EXACT:
                return None
        return Candidate(shape, unexplained)

    def _share_labelled(self, shape: Shape) -> float:
        return float(np.mean(self._codes[shape.label][self._rows(replace(shape, label=None))] >= 0))

    def _with_target(self, shape: Shape, rows: Ints) -> Shape:
        """The column that the others explain best, which leaves the least correlated terms.

        In a tie: one with errors, one that is no logarithm, and then the last in the file, or in
        a product of powers the one that spans the most decades.
        """
        names = [name for name in self._values if name in shape.columns]
        centred = self._centred(replace(shape, columns=tuple(names)), rows)
        r = _correlations(pd.DataFrame(centred).rank())
        freedom = np.sqrt(1 - r[[1, 0, 0], [2, 2, 1]] ** 2) if names[2:] else np.ones(2)
        is_product = len(names) > 2 and len(shape.logarithms) == len(names)

        def preference(at: int) -> tuple[bool, bool, float]:
            name = names[at]
            last = spread(centred[:, at]) if is_product else at
            return name in self._dataset.errors, not shape.in_dex(name), last

        tied = np.flatnonzero(~(freedom < _TIE * freedom.max())).tolist()
        target = names.pop(max(tied, key=preference))
        return replace(shape, columns=(target, *names))

    def _helps(self, shape: Shape, other: str | None) -> bool:
        """Whether its label's offsets leave clearly less than those of the other."""
        rows = self._rows(shape)

        def scatter(label: str | None) -> float:
            left = robust_regression(self._centred(replace(shape, label=label), rows))[1]
            return spread(left) / (1 - len({*self._codes[label][rows]}) / len(rows))

        return scatter(shape.label) < _MAX_SCATTER_LEFT * scatter(other)

    def _usual(self, columns: tuple[str, ...], label: str | None) -> Shape:
        return Shape(columns, tuple(name for name in columns if name in self._wide), label)

    def _rows(self, shape: Shape) -> Ints:
        valid = self._codes[shape.label] >= 0
        for name in shape.columns:
            valid &= self._values[name] > (0 if name in self._positive else -np.inf)
        return np.flatnonzero(valid)[:_MAX_ROWS_OF_A_TRIAL]

    def _centred(self, shape: Shape, rows: Ints) -> Floats:
        columns = [
            np.log10(self._values[name][rows])
            if name in shape.logarithms
            else self._values[name][rows]
            for name in shape.columns
        ]
        return within(np.column_stack(columns), self._codes[shape.label][rows])

    def _unexplained(self, shape: Shape, rows: Ints) -> float:
        centred = self._centred(shape, rows)
        return spread(robust_regression(centred)[1]) / (spread(centred[:, 0]) or np.nan)


def _is_continuous(values: Floats) -> bool:
    counts = np.unique(values[np.isfinite(values)], return_counts=True)[1]
    return bool(len(counts) >= MIN_VALUES and 3 * counts.max() < counts.sum())


def _correlations(frame: pd.DataFrame) -> Floats:
    """Each on the rows that the two columns share; 0 if these are too few."""
    known = frame.notna().to_numpy(float)
    values = np.nan_to_num(frame.to_numpy(float))
    counts, sums = known.T @ known, values.T @ known
    with np.errstate(all="ignore"):
        squares = (values**2).T @ known - sums**2 / counts
        found = (values.T @ values - sums * sums.T / counts) / np.sqrt(squares * squares.T)
    return np.where((counts >= MIN_ROWS) & np.isfinite(found), np.clip(found, -1, 1), 0.0)
