"""The rows on which relations are sought, as they are and in logarithms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.dataset import Groups
from phystour.core.periods import Cut
from phystour.core.sampling import Sampling, kish_size
from phystour.core.subsample import subsample
from phystour.relations.candidate import Candidate
from phystour.relations.relation import Form, cut_decimals

FOLDS = 5
_MIN_ROWS_KEPT, _MAX_ROWS, _MAX_CELLS = 5_000, 100_000, 2_000_000
_MAX_CURVE_ROWS = 2_000
_MAX_BOOTSTRAP_BLOCKS = 500
_MAX_COMPONENTS = 4
_MAX_DIAGONALISED, _SUBSPACE, _POWER_STEPS = 300, 24, 6
# The logarithm of a column that varies less than this is only the column again.
_MIN_RELATIVE_SPREAD = 1e-7


@dataclass(frozen=True)
class Space:
    """The columns in which one form of relation is linear."""

    standard: Floats
    centre: Floats
    spread: Floats
    targets: Bools
    terms: Bools
    products: Floats
    """Per fold, the weighted products of the standardised columns and a last one of ones."""
    correlation: Floats
    cost_offset: Floats
    """Per target, the Jacobian that makes likelihoods comparable (Box and Cox, 1964)."""


@dataclass(frozen=True)
class Table:
    names: list[str]
    periods: dict[str, float]
    cuts: dict[str, Cut]
    """Those that move any row."""
    values: Floats
    ranges: Floats
    """Each column's least and greatest value, before any cut."""
    shares: Floats
    size: float
    """The number of independent rows."""
    distinct_rows: int
    origins: Ints | None
    """The source of each row, if there are several."""
    folds: Ints
    blocks: Ints
    """What the bootstrap reweights."""
    error_scale: float
    """Below 1 when a row stands for several independent observations."""
    spaces: dict[Form, Space]
    curve_rows: Ints
    curve_shares: Floats
    seed: int
    has_runs: bool = False
    """Its sources are separate posteriors, in each of which a relation must hold."""

    def without(self, columns: Bools) -> "Table":
        """With the same numbering, but these columns in no relation."""
        spaces = {
            form: replace(space, targets=space.targets & ~columns, terms=space.terms & ~columns)
            for form, space in self.spaces.items()
        }
        return replace(self, spaces=spaces)

    def mask(self, columns: Ints | Sequence[int]) -> Bools:
        return np.isin(np.arange(len(self.names)), columns)

    @cached_property
    def components(self) -> Floats:
        """The leading principal components of `curve_rows`, in which any clusters show."""
        space = self.spaces["linear"]
        basis = np.eye(len(self.names))
        if len(basis) > _MAX_DIAGONALISED:
            # Subspace iteration (Halko, Martinsson and Tropp, 2011).
            basis = np.random.default_rng(self.seed).standard_normal((len(basis), _SUBSPACE))
            for _ in range(_POWER_STEPS):
                basis = np.linalg.qr(space.correlation @ basis)[0]
        directions = np.linalg.eigh(basis.T @ space.correlation @ basis)[1][:, -_MAX_COMPONENTS:]
        return space.standard[self.curve_rows] @ (basis @ directions)

    def spaces_of(self, candidate: Candidate) -> tuple[Space, Space]:
        """Those of its terms and of its target."""
        target = self.spaces["power" if candidate.in_logarithms else "linear"]
        return self.spaces["linear"] if candidate.exponential or candidate.sum else target, target

    def standard(self, candidate: Candidate, rows: Ints | None = None) -> tuple[Floats, Floats]:
        """Its standardised terms and target."""
        terms, target = self.spaces_of(candidate)
        if rows is None:
            return terms.standard[:, candidate.columns], target.standard[:, candidate.target]
        x = terms.standard[rows[:, None], candidate.columns]
        return x, target.standard[rows, candidate.target]


def make_table(
    names: list[str],
    values: Floats,
    sampling: Sampling,
    cuts: dict[str, Cut],
    seed: int,
    origins: Groups | None = None,
) -> Table:
    rng = np.random.default_rng(seed)
    periodic = np.array([name in cuts for name in names])
    counted = (sampling.weights > 0)[:, None]
    lowest = values.min(axis=0, where=counted, initial=np.inf)
    highest = values.max(axis=0, where=counted, initial=-np.inf)
    positive, negative = (lowest > 0) & ~periodic, (highest < 0) & ~periodic
    periods = {name: cut.period for name, cut in cuts.items()}
    cuts = {
        name: replace(cut, start=round(cut.start, cut_decimals(cut)))
        for name, low, high in zip(names, lowest, highest, strict=True)
        if (cut := cuts.get(name)) and not cut.start <= low <= high < cut.start + cut.period
    }
    most = int(np.clip(_MAX_CELLS // len(names), _MIN_ROWS_KEPT, _MAX_ROWS))
    drawn = subsample(values, sampling.weights, most, rng)
    weighty = np.flatnonzero(drawn.weights > 0)
    sampling, values = drawn.sampling(sampling).take(weighty), values[drawn.rows[weighty]]
    for name, cut in cuts.items():
        values[:, names.index(name)] = cut.apply(values[:, names.index(name)])

    shares, blocks = moments.normalised_weights(sampling.weights), sampling.blocks(values)
    folds = _deal(blocks, FOLDS, rng)
    error_scale = 1.0
    if sampling.kind == "counts":
        error_scale = min(1.0, np.sqrt(kish_size(shares) / sampling.effective_rows))
    few = subsample(values, shares, _MAX_CURVE_ROWS, rng)
    return Table(
        names,
        periods,
        cuts,
        values,
        np.column_stack([lowest, highest]),
        shares,
        min(sampling.effective_rows, len(values)),
        len(values) if sampling.copies is None else len(np.unique(sampling.copies)),
        None if origins is None else origins.codes[drawn.rows[weighty]],
        folds,
        _deal(blocks, _MAX_BOOTSTRAP_BLOCKS, rng),
        error_scale,
        _spaces(values, shares, folds, positive, negative),
        few.rows,
        moments.normalised_weights(few.weights),
        seed,
    )


def fold_products(design: Floats, shares: Floats, folds: Ints) -> Floats:
    weighted = design * np.sqrt(shares)[:, None]
    parts = (weighted[folds == fold] for fold in range(FOLDS))
    return np.array([part.T @ part for part in parts])


def held_out_variance(products: Floats, penalty: Floats) -> float:
    """The mean squared error of the last column, each fold predicted from the other folds."""
    others = products.sum(axis=0) - products
    slopes = np.linalg.solve(others[:, :-1, :-1] + penalty, others[:, :-1, -1:])[..., 0]
    contrast = np.column_stack([-slopes, np.ones(FOLDS)])
    return float(np.einsum("fi,fij,fj", contrast, products, contrast))


def _deal(blocks: Ints, piles: int, rng: np.random.Generator) -> Ints:
    return (rng.permutation(blocks.max() + 1) % piles)[blocks]


def _spaces(
    values: Floats, shares: Floats, folds: Ints, positive: Bools, negative: Bools
) -> dict[Form, Space]:
    def space(columns: Floats, targets: Bools, terms: Bools, min_spread: float) -> Space:
        centre, spread = moments.mean(columns, shares), moments.standard_deviation(columns, shares)
        varies = spread > min_spread
        spread = np.where(varies, spread, 1.0)
        standard = (columns - centre) / spread
        products = fold_products(np.column_stack([standard, np.ones(len(shares))]), shares, folds)
        correlation = products.sum(axis=0)[:-1, :-1]
        offset = np.log(spread) + (0 if columns is values else centre)
        return Space(
            standard,
            centre,
            spread,
            targets & varies,
            terms & varies,
            products,
            correlation,
            offset,
        )

    every = np.ones(values.shape[1], dtype=bool)
    spaces: dict[Form, Space] = {"linear": space(values, every, every, 0.0)}
    if positive.any():
        logs = np.log(np.abs(np.where(positive | negative, values, 1.0)))
        spaces["power"] = space(logs, positive | negative, positive, _MIN_RELATIVE_SPREAD)
    return spaces
