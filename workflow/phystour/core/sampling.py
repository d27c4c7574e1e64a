"""How rows were drawn: their weights, how many independent ones they amount to, and splits."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints, as_codes, as_weights
from phystour.core.autocorrelation import autocorrelation_sizes as autocorrelation_sizes
from phystour.core.copies import find_copies, refined
from phystour.core.errors import InputError, unknown_name
from phystour.core.names import WeightKind

# Blocks this many autocorrelation times long are nearly independent of each other.
_BLOCK_IN_AUTOCORRELATION_TIMES = 4
_MIN_BLOCKS = 10
NEGLIGIBLE_SHARE, _NEGLIGIBLE_BESIDE_MEAN = 1e-4, 0.01


@dataclass(frozen=True)
class Sampling:
    """The kind `chain` stands for any serial dependence, and only it has `chains`. Each chain's
    rows are in the order drawn."""

    weights: Floats
    kind: WeightKind
    chains: Ints | None
    effective_rows: float
    copies: Ints | None = None
    """A number that copies of a row share. Reading merges copies into weights, so this is set only
    where they differ in a label, a source, or a column that is no coordinate."""

    def take(self, rows: Ints | Bools) -> "Sampling":
        """Some of the rows, in their order. A chain keeps its autocorrelation time."""
        weights = self.weights[rows]
        copies = None if self.copies is None else self.copies[rows]
        size = independent_size(weights, self.kind, copies)
        if self.chains is None:
            return Sampling(weights, self.kind, None, size, copies)
        size = min(size, self.effective_rows * weights.sum() / self.weights.sum())
        return Sampling(weights, self.kind, self.chains[rows], size, copies)

    def blocks(self, values: Floats) -> Ints:
        """A number per row, 0 … k − 1, such that different blocks are nearly independent.

        Splits, bootstraps and permutations move whole blocks. Copies share a block; rows that are
        equal by chance do not.
        """
        blocks = np.arange(len(values)) if self.chains is None else self._stretches(self.chains)
        if self.copies is None:
            return blocks
        _, firsts, which = np.unique(self.copies, return_index=True, return_inverse=True)
        return np.unique(blocks[firsts], return_inverse=True)[1][which]

    def _stretches(self, chains: Ints) -> Ints:
        count = max(self.effective_rows / _BLOCK_IN_AUTOCORRELATION_TIMES, _MIN_BLOCKS)
        order = np.argsort(chains, kind="stable")
        position = np.empty(len(order), dtype=np.int64)
        position[order] = np.arange(len(order)) * count // len(order)
        # Adding the chain's number starts a new block with each chain.
        return np.unique(position + chains, return_inverse=True)[1]

    def split(self, values: Floats, share: float, rng: np.random.Generator) -> Bools:
        """True for a random `share` of the blocks."""
        blocks = self.blocks(values)
        count = blocks.max() + 1
        return (rng.permutation(count) < round(share * count))[blocks]


def describe_sampling(
    values: Floats,
    weights: ArrayLike | None = None,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
) -> Sampling:
    """Check the weights of a table or of one column, and work out its effective size."""
    rows = len(values)
    checked, table = as_weights(weights, rows), values.reshape(rows, -1)
    copies = None if weight_kind == "counts" else find_copies(list(table.T))
    if weight_kind is None:
        by_weights: WeightKind = "counts" if weights is None else "importance"
        weight_kind = by_weights if chains is None else "chain"
    if weight_kind not in get_args(WeightKind):
        raise unknown_name("weight_kind", str(weight_kind), get_args(WeightKind))
    if weight_kind != "chain" and chains is not None:
        raise InputError(f"'chains' contradicts the weight_kind '{weight_kind}'.")
    size = independent_size(checked, weight_kind, copies)
    if weight_kind != "chain":
        return Sampling(checked, weight_kind, None, size, copies)
    codes = np.zeros(rows, np.int64) if chains is None else as_codes(chains, rows, "chains")
    slowest = autocorrelation_sizes(table, checked, codes).min()
    return Sampling(checked, "chain", codes, min(size, float(slowest)), copies)


def kish_size(weights: Floats) -> float:
    """(Σw)² / Σw² (Kish, 1965)."""
    return float(1 / np.sum(moments.normalised_weights(weights) ** 2)) if weights.any() else 0.0


def negligible(weights: Floats) -> Bools:
    """The lightest rows, as long as each is far below the mean and together they hardly count.

    Early nested samples fill the whole prior and weigh nothing; they must not set any scale.
    """
    if not weights.any():
        return np.ones(len(weights), bool)
    share, limit = moments.normalised_weights(weights), _NEGLIGIBLE_BESIDE_MEAN / len(weights)
    light = np.sort(share[share < limit])
    count = np.searchsorted(np.cumsum(light), NEGLIGIBLE_SHARE)
    return share < (light[count] if count < len(light) else limit)


def identical_rows(values: Floats) -> Ints:
    """A number per row, 0 … k − 1, that identical rows share. It ignores the rows' order."""
    table = values.reshape(len(values), -1)
    codes = np.unique(table[:, 0], return_inverse=True)[1]
    for column in table.T[1:]:
        if codes.max() == len(table) - 1:
            break
        codes = refined(codes, np.unique(column, return_inverse=True)[1])
    return codes


def independent_size(weights: Floats, kind: WeightKind, copies: Ints | None = None) -> float:
    """What the rows are worth without serial dependence."""
    if copies is not None:
        return kish_size(moments.totals(copies, weights))
    return float(weights.sum()) if kind == "counts" else kish_size(weights)
