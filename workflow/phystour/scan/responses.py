"""Which observable responds to which combination of parameters."""

from dataclasses import replace
from typing import Literal

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.scan.inferred_errors import inferred_errors, leading_error
from phystour.scan.result import Response

_MIN_SHARE_OF_THE_STRONGEST = 0.05


def find_responses(
    dataset: Dataset, parameters: list[str], points: Floats, chi2: Floats | None
) -> list[Response]:
    """The slopes are those of a plane through the whole scan."""
    names = [name for name in dataset.having_role("observable") if np.ptp(dataset.values[name])]
    if not names or len(points) <= len(parameters) + 1:
        return []
    predictions, widths = dataset.values[names].to_numpy(), points.std(axis=0)
    standard, changes = (points - points.mean(axis=0)) / widths, predictions - predictions.mean(0)
    effects = np.linalg.lstsq(standard, changes)[0]
    shares = (standard @ effects).var(axis=0) / changes.var(axis=0)
    given, inferred = [_given_error(dataset, name) for name in names], None
    if chi2 is not None and not all(given):
        inferred = inferred_errors(predictions[np.isfinite(chi2)], chi2[np.isfinite(chi2)])
    sizes = np.sqrt(np.mean(predictions**2, axis=0))
    responses = []
    for at, name in enumerate(names):
        basis: Literal["given", "inferred", "size"]
        basis = "given" if given[at] else "size" if inferred is None else "inferred"
        unit = given[at] or float((sizes if inferred is None else inferred)[at])
        strengths = np.abs(effects[:, at])
        main = [
            parameters[number]
            for number in np.argsort(-strengths)
            if strengths[number] >= _MIN_SHARE_OF_THE_STRONGEST * strengths.max()
        ]
        slopes = dict(zip(parameters, (effects[:, at] / widths / unit).tolist(), strict=True))
        spread = float(changes[:, at].std() / unit)
        responses.append(Response(name, basis, unit, spread, slopes, main, float(shares[at])))
    return sorted(responses, key=lambda one: (one.basis == "size", -one.spread))


def likely_most_sensitive(
    dataset: Dataset, responses: list[Response], points: Floats, chi2: Floats | None
) -> Response | None:
    if chi2 is None or len(responses) < 2 or responses[0].basis != "size":
        return None
    if not np.ptp(points[valid := np.isfinite(chi2)], axis=0).all():
        return None
    predictions = dataset.values[[one.observable for one in responses]].to_numpy()[valid]
    if (found := leading_error(predictions, chi2[valid], points[valid])) is None:
        return None
    one, error = responses[found[0]], found[1]
    slopes = {name: slope * one.unit / error for name, slope in one.slopes.items()}
    spread = one.spread * one.unit / error
    return replace(one, basis="inferred", unit=error, spread=spread, slopes=slopes)


def _given_error(dataset: Dataset, name: str) -> float | None:
    errors = dataset.error_of(name, dataset.values.index)
    return float(np.median(errors[errors > 0])) if errors is not None and any(errors > 0) else None
