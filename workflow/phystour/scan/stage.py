"""A scan → its best point, intervals, responses and groups. The density of points plays no part."""

from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.wording import counted, listed
from phystour.scan.responses import find_responses, likely_most_sensitive
from phystour.scan.result import Fit, Interval, Scan
from phystour.scan.statistic import Statistic, fit_statistics

_MIN_RATIO_FOR_LOGS = 30


def describe_scan(dataset: Dataset, seed: int) -> Scan:
    if dataset.kind != "scan":
        return Scan([])
    from phystour.scan.groups import find_groups

    parameters = [
        name
        for role in ("coordinate", "nuisance")
        for name in dataset.having_role(role)
        if np.ptp(dataset.values[name])
    ]
    if not parameters:
        return Scan(["The scan has no parameters. Give them the role 'coordinate'."])
    logged = [name for name in parameters if _is_scanned_in_logs(dataset, name)]
    is_logged = np.isin(parameters, logged)
    points = dataset.values[parameters].to_numpy(copy=True)
    points[:, is_logged] = np.log(points[:, is_logged])

    statistics = fit_statistics(dataset)
    fit, chi2 = None, None
    if len(statistics) == 1:
        fit = _fit(dataset, statistics[0], parameters, logged, points)
        chi2 = None if statistics[0].is_reduced else statistics[0].chi2
    responses = find_responses(dataset, parameters, points, chi2)
    groups = find_groups(dataset, parameters, points, responses, seed)
    likely = likely_most_sensitive(dataset, responses, points, chi2)
    return Scan(_notes(statistics), parameters, logged, fit, responses, groups, likely)


def _is_scanned_in_logs(dataset: Dataset, name: str) -> bool:
    values = dataset.values[name].to_numpy()
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    if low <= 0 or dataset.metadata_of(name).log:
        return bool(low > 0)
    off_in_logs = abs(np.log(middle / low) / np.log(high / low) - 0.5)
    off_as_given = abs((middle - low) / (high - low) - 0.5)
    return bool(high > _MIN_RATIO_FOR_LOGS * low and off_in_logs < off_as_given)


def _fit(
    dataset: Dataset, statistic: Statistic, parameters: list[str], logged: list[str], points: Floats
) -> Fit:
    from phystour.scan.profiles import profile

    rows = np.flatnonzero(np.isfinite(statistic.chi2))
    points, chi2 = points[rows], statistic.chi2[rows]
    best = rows[chi2.argmin()]
    point = {name: float(dataset.values[name].iloc[best]) for name in parameters}
    value = float(dataset.labels[statistic.name].iloc[best])
    fit = Fit(statistic.name, int(dataset.values.index[best]), point, value, None)
    if statistic.is_reduced or not np.ptp(points, axis=0).all():
        return fit
    found = profile(points, chi2)
    intervals = {
        name: _exponential(one) if name in logged else one
        for name, one in zip(parameters, found.intervals, strict=True)
    }
    within = int(np.count_nonzero(chi2 <= chi2.min() + 1))
    return replace(
        fit, minimum=found.minimum, method=found.method, points_within=within, intervals=intervals
    )


def _exponential(one: Interval) -> Interval:
    best, lower, upper = np.exp([one.best, one.lower, one.upper]).tolist()
    span, gaps = np.exp(one.span).tolist(), np.exp(one.gaps).tolist()
    return replace(one, best=best, lower=lower, upper=upper, span=span, gaps=gaps)


def _notes(statistics: list[Statistic]) -> list[str]:
    if not statistics:
        return [
            "No column is named as a χ² or a log-likelihood, so there is no best point. "
            "'derive: {chi2: …}' can make one."
        ]
    if statistics[1:]:
        return [
            f"None of {listed(one.name for one in statistics)} is known to be the whole χ², so "
            "there is no best point. 'derive: {chi2: …}' can add them up."
        ]
    missing = int(np.count_nonzero(~np.isfinite(statistics[0].chi2)))
    note = f"The intervals leave out {counted(missing, 'point')} without a finite χ²."
    return [note] if missing else []
