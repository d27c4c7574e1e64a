"""The observables' errors, recovered from a χ² that is a quadratic form in them."""

import numpy as np

from phystour.core.arrays import Floats

_MAX_TERMS, _POINTS_PER_TERM, _MAX_POINTS = 300, 2, 3000
_MAX_MISS = 1e-3
"""Of the spread of χ²."""
_MAX_DISAGREEMENT, _MAX_DISAGREEMENT_OF_AN_ESTIMATE = 0.05, 0.2


def inferred_errors(predictions: Floats, chi2: Floats) -> Floats | None:
    """None unless χ² fixes them.

    Many observables of few parameters are so nearly dependent that quite different errors give
    the same χ². So the better and the worse half of the points must each give the same errors.
    """
    rows = np.argsort(chi2, kind="stable")[:: len(chi2) // _MAX_POINTS + 1]
    halves = np.array_split(rows, 2)
    count = predictions.shape[1]
    for pairs in (np.triu_indices(count), np.diag_indices(count)):
        terms = len(pairs[0]) + count + 1
        if terms > min(_MAX_TERMS, len(halves[1]) / _POINTS_PER_TERM):
            continue
        one, other = (_errors(predictions[half], chi2[half], *pairs) for half in halves)
        if one is None or other is None:
            continue
        if np.abs(np.log(one / other)).max() < _MAX_DISAGREEMENT:
            return np.asarray(np.sqrt(one * other))
    return None


def _errors(predictions: Floats, chi2: Floats, *pairs: np.ndarray) -> Floats | None:
    if not (scale := predictions.std(axis=0)).all():
        return None
    standard = (predictions - predictions.mean(axis=0)) / scale
    products = standard[:, pairs[0]] * standard[:, pairs[1]]
    design = np.column_stack([products, standard, np.ones(len(chi2))])
    coefficients, _, rank, _ = np.linalg.lstsq(design, chi2, rcond=1e-9)
    if rank < design.shape[1] or np.std(design @ coefficients - chi2) > _MAX_MISS * chi2.std():
        return None
    precision = np.zeros((len(scale), len(scale)))
    precision[pairs] = coefficients[: len(pairs[0])]
    precision = (precision + precision.T) / 2
    if np.linalg.eigvalsh(precision)[0] <= 0:
        return None
    return np.asarray(scale * np.sqrt(np.diag(np.linalg.inv(precision))))


def leading_error(predictions: Floats, chi2: Floats, points: Floats) -> tuple[int, float] | None:
    """The observable that varies most against its error, and that error, if they are independent.

    Weights cannot be negative, which can fix the greatest one where the others stay open. All
    points and each half must agree on it. Correlated errors can still mislead: it is an estimate.
    """
    from scipy.optimize import nnls

    rows = np.argsort(chi2, kind="stable")[:: len(chi2) // _MAX_POINTS + 1]
    scale, terms = predictions.std(axis=0), 2 * predictions.shape[1] + 1
    if terms > min(_MAX_TERMS, len(rows) / 2 / _POINTS_PER_TERM) or not scale.all():
        return None
    standard, spreads = (predictions - predictions.mean(axis=0)) / scale, []
    # Any observables can mimic a χ² that is a plain paraboloid in the parameters.
    padded = np.column_stack([np.ones(len(rows)), (points[rows] - points.mean(0)) / points.std(0)])
    left, right = np.triu_indices(padded.shape[1])
    paraboloid = padded[:, left] * padded[:, right]
    plain_miss = np.std(chi2[rows] - paraboloid @ np.linalg.lstsq(paraboloid, chi2[rows])[0])
    if plain_miss < _MAX_MISS * chi2[rows].std():
        return None
    for part in (rows, *np.array_split(rows, 2)):
        linear = np.column_stack([standard[part], np.ones(len(part))])
        curved = np.column_stack([standard[part] ** 2, chi2[part]])
        curved -= linear @ np.linalg.lstsq(linear, curved)[0]
        try:
            weights, miss = nnls(curved[:, :-1], curved[:, -1], maxiter=100 * terms)
        except RuntimeError:
            return None
        if miss / np.sqrt(len(part)) > _MAX_MISS * chi2[part].std() or not weights.any():
            return None
        spreads.append(np.sqrt(weights))
    first, greatest = np.argmax(spreads, axis=1), np.max(spreads, axis=1)
    if np.ptp(first) or np.ptp(np.log(greatest)) > _MAX_DISAGREEMENT_OF_AN_ESTIMATE:
        return None
    return int(first[0]), float(scale[first[0]] / greatest[0])
