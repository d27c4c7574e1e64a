"""Cuts the rows in two, again and again, until each piece is one Gaussian.

A piece is cut through a valley of some projection if it has one (Tasoulis, Tasoulis and
Plagianakos, 2010), and otherwise where two Gaussians lower BIC (Pelleg and Moore, 2000).
"""

from dataclasses import dataclass

import numpy as np

from phystour.clusters.dips import DEEP_DIP, MIN_CLUSTER_ROWS, SCANNED_SIGNIFICANCE, valley_evidence
from phystour.clusters.mixture import fit_mixture
from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints

_BINS = 512
# In bins.
_WINDOWS = (2, 4, 8, 16, 32, 64, 128)
_STEPS = 10
# More would only follow the shape of a cloud ever more closely.
_MAX_SPLITS_BY_BIC = 24


@dataclass(frozen=True)
class _Split:
    through_valley: bool
    evidence: float
    moved: Ints


def split_into_pieces(
    coordinates: Floats, weights: Floats, size: float, max_pieces: int
) -> tuple[list[Ints], bool]:
    """Each row's piece, with 1, 2, … pieces; and whether a valley was left uncut."""
    codes = np.zeros(len(weights), np.int64)
    history, changed, by_bic = [codes], [0], 0
    splits: dict[int, _Split] = {}
    while True:
        for piece in changed:
            if split := _best_split(coordinates, weights, size, np.flatnonzero(codes == piece)):
                splits[piece] = split
        if by_bic >= _MAX_SPLITS_BY_BIC:
            splits = {piece: split for piece, split in splits.items() if split.through_valley}
        if not splits or len(history) == max_pieces:
            return history, any(split.through_valley for split in splits.values())
        piece = max(splits, key=lambda one: (splits[one].through_valley, splits[one].evidence))
        by_bic += not splits[piece].through_valley
        codes, changed = codes.copy(), [piece, len(history)]
        codes[splits.pop(piece).moved] = len(history)
        history.append(codes)


def side_of_valley(coordinates: Floats, worth: Floats) -> Bools | None:
    """Each row's side of the clearest valley of any projection, if there is one."""
    evidence, side = _deepest_valley(*_histograms(_projections(coordinates, worth)[1], worth))
    return side if evidence >= SCANNED_SIGNIFICANCE else None


def _best_split(coordinates: Floats, weights: Floats, size: float, rows: Ints) -> _Split | None:
    size *= weights[rows].sum()
    if min(size, len(rows)) < 2 * MIN_CLUSTER_ROWS or not np.ptp(coordinates[rows], axis=0).any():
        return None
    weights = moments.normalised_weights(weights[rows])
    white, projections = _projections(coordinates[rows], weights)
    bins, counts = _histograms(projections, size * weights)
    evidence, side = _deepest_valley(bins, counts)
    if evidence >= SCANNED_SIGNIFICANCE:
        return _Split(True, evidence, rows[side])
    side = _best_threshold(bins, counts)
    whole = fit_mixture(white, weights, size, np.zeros_like(side), steps=1)
    halves = (fit_mixture(white, weights, size, side, shared, _STEPS) for shared in (True, False))
    best = min(halves, key=lambda fit: fit.bic)
    if best.bic < whole.bic and np.ptp(best.codes):
        return _Split(False, whole.bic - best.bic, rows[best.codes == 1])
    return None


def _projections(coordinates: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The whitened rows, and projections × rows: on the coordinates, their principal axes, and the
    axes of kurtosis, among which are those that separate Gaussians (Peña, Prieto and Viladomat,
    2010)."""
    centred = coordinates - moments.mean(coordinates, weights)
    white = centred @ moments.whitening(centred, weights)
    principal = np.linalg.eigh((centred.T * weights) @ centred)[1][:, -white.shape[1] :]
    kurtosis = np.linalg.eigh((white.T * (weights * np.square(white).sum(axis=1))) @ white)[1]
    return white, np.vstack([centred.T, principal.T @ centred.T, kurtosis.T @ white.T])


def _histograms(projections: Floats, worth: Floats) -> tuple[Ints, Floats]:
    """Per projection: each row's bin, and the effective rows in each bin."""
    offsets = projections - projections.min(axis=1, keepdims=True)
    bins = (offsets / offsets.max(axis=1, keepdims=True).clip(min=1e-300) * _BINS).astype(np.int64)
    bins = bins.clip(max=_BINS - 1)
    return bins, np.array([np.bincount(one, worth, _BINS) for one in bins])


def _deepest_valley(bins: Ints, counts: Floats) -> tuple[float, Bools]:
    totals = np.cumsum(np.pad(counts, ((0, 0), (1, 0))), axis=1)
    best = (0.0, 0, 0)
    for width in _WINDOWS:
        windows = totals[:, width:] - totals[:, :-width]
        evidence, peaks = valley_evidence(windows)
        evidence[windows > DEEP_DIP * peaks] = 0
        projection, start = np.unravel_index(evidence.argmax(), evidence.shape)
        best = max(best, (evidence.max(), int(projection), int(start) + width // 2))
    return float(best[0]), bins[best[1]] >= best[2]


def _best_threshold(bins: Ints, counts: Floats) -> Bools:
    """The cut that makes both sides most nearly Gaussian (Kittler and Illingworth, 1986)."""
    below = np.cumsum(counts * np.arange(_BINS) ** np.arange(3)[:, None, None], axis=2)
    whole = below[:, :, -1:]

    def cost(sums: Floats) -> Floats:
        rows = sums[0].clip(min=1e-9)
        variance = (sums[2] / rows - (sums[1] / rows) ** 2).clip(min=0) + 1
        return np.where(rows >= 3, rows * np.log(variance / rows**2), np.inf)

    costs = cost(below) + cost(whole - below) - cost(whole)
    projection, last = np.unravel_index(costs.argmin(), costs.shape)
    return bins[projection] > last
