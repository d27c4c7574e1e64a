"""Divides the rows between the search and the test.

The test's rows are thinned until they are independent draws of equal weight, so that the null
tables need to imitate neither weights nor autocorrelation.
"""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints, rows_by_code
from phystour.core.sampling import Sampling, autocorrelation_sizes

HELD_OUT_SHARE = 0.3
_MIN_PER_GROUP, _MIN_SEARCHED = 20, 3
# Group means feel autocorrelation more than shapes do, so groups are thinned twice as far.
_STRIDE_FOR_GROUPS = 2.0
# Test rows at a block's edge resemble the search's rows beside them, so edges must be few.
_LONGER_BLOCKS = 5
_HEAVIEST_IGNORED = 2


@dataclass(frozen=True)
class HeldOut:
    search_weights: Floats
    """Per row; zero where the row is held out."""
    test_rows: Ints


def hold_out(
    table: Floats, sampling: Sampling, groups: Ints | None, most: int, rng: np.random.Generator
) -> HeldOut:
    """About `most` test rows at most. Each group, if given, is thinned by itself."""
    weights = sampling.weights
    members = np.zeros(len(table), np.int64) if groups is None else groups
    weighted = np.flatnonzero(weights > 0)
    parts = [weighted[rows] for rows in rows_by_code(members[weighted])]
    each = max(most // len(parts), _MIN_PER_GROUP)
    is_counted = sampling.kind == "counts" and (weights == np.rint(weights)).all()
    codes = np.arange(len(table))
    if sampling.copies is not None:
        codes = np.unique(sampling.copies, return_inverse=True)[1]
    if sampling.chains is not None:
        held, drawn = _of_chains(table, sampling, codes, parts, each, rng)
    elif is_counted and (weights > 1).any():
        return _of_counts(weights, parts, each, rng)
    else:
        held, drawn = _of_rows(codes, weights, parts, each, rng)
    if np.count_nonzero(weights * ~held) < _MIN_SEARCHED:
        return HeldOut(weights, np.empty(0, np.int64))
    return HeldOut(weights * ~held, np.concatenate(drawn))


def _sides(codes: Ints, parts: list[Ints], sides: list[Bools]) -> Bools:
    """Every row takes the side of the first row that has its code."""
    held = np.zeros(len(codes), bool)
    for rows, side in zip(parts, sides, strict=True):
        held[rows] = side
    return held[np.unique(codes, return_index=True)[1]][codes]


def _of_rows(
    codes: Ints, weights: Floats, parts: list[Ints], most: int, rng: np.random.Generator
) -> tuple[Bools, list[Ints]]:
    # All groups are split alike. Were paired rows on opposite sides, the groups' difference in the
    # search's rows would be minus that in the test's, and the search would maximise both.
    turns = np.arange(-(-max(map(len, parts)) // 10) * 10).reshape(-1, 10) % 10
    side = rng.permuted(turns, axis=1).ravel() < round(10 * HELD_OUT_SHARE)
    held, drawn = _sides(codes, parts, [side[: len(rows)] for rows in parts]), []
    for rows in (rows[held[rows]] for rows in parts):
        if len(rows):
            _, first, copies = np.unique(codes[rows], return_index=True, return_inverse=True)
            merged = moments.totals(copies, moments.normalised_weights(weights[rows]))
            rows = rows[first][rng.random(len(merged)) * _cap(merged, most) < merged]
        drawn.append(rows)
    return held, drawn


def _cap(shares: Floats, most: int) -> float:
    """The weight from which rejection sampling (von Neumann, 1951) always accepts.

    A heavier row is drawn only once. The draws so lost stay within the Poisson noise of the total.
    """
    descending = np.sort(shares[shares > 1e-12 * shares.max()])[::-1]
    descending = descending[min(_HEAVIEST_IGNORED, len(descending) - 1) :]
    lost = np.cumsum(descending) / descending - np.arange(1, len(descending) + 1)
    kept = descending.sum() / descending - lost
    return float(max(descending[lost <= np.sqrt(kept)].min(), descending.sum() / most))


def _of_counts(weights: Floats, parts: list[Ints], most: int, rng: np.random.Generator) -> HeldOut:
    """A row that stands for several observations gives some to each side."""
    counts, drawn = rng.binomial(weights.astype(np.int64), HELD_OUT_SHARE), []
    for rows in parts:
        ends = np.cumsum(counts[rows])
        chosen = rng.choice(ends[-1], min(ends[-1], most), replace=False)
        drawn.append(rows[np.searchsorted(ends, np.sort(chosen), side="right")])
    return HeldOut(weights - counts, np.concatenate(drawn))


def _of_chains(
    table: Floats,
    sampling: Sampling,
    codes: Ints,
    parts: list[Ints],
    most: int,
    rng: np.random.Generator,
) -> tuple[Bools, list[Ints]]:
    chains, weights = sampling.chains, sampling.weights
    assert chains is not None
    parts = [rows[np.argsort(chains[rows], kind="stable")] for rows in parts]
    sizes, stride = [sampling.effective_rows], 1.0
    if len(parts) > 1:
        # One group may mix far more slowly than another.
        sizes = [autocorrelation_sizes(table[at], weights[at], chains[at]).min() for at in parts]
        stride = _STRIDE_FOR_GROUPS
    seed, sides = rng.integers(2**63), []
    for rows in parts:
        codes_from_0 = chains[rows] - chains[rows[0]]
        alike = Sampling(weights[rows], "chain", codes_from_0, min(sizes) / _LONGER_BLOCKS)
        sides.append(alike.split(table[rows, :1], HELD_OUT_SHARE, np.random.default_rng(seed)))
    held, drawn = _sides(codes, parts, sides), []
    for rows, size in zip(parts, sizes, strict=True):
        kept = rows[held[rows]]
        step = max(stride * weights[rows].sum() / size, weights[kept].sum() / most)
        passed = np.floor(np.cumsum(weights[kept]) / step + rng.random())
        kept = kept[np.diff(passed, prepend=0) > 0]
        drawn.append(kept[np.sort(np.unique(codes[kept], return_index=True)[1])])
    return held, drawn
