"""Recognises a nested sampler's dead points in any table, so they never pass for equal samples."""

import re
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.read.columns.guesses import is_log_weight, is_weight, log_likelihood_sign, plain_name
from phystour.read.table import Columns, SettingNeeded, Table, is_numeric, numbers

_MIN_ROWS = 50
_FIRST_LOOK = 2000
# Heavy tails deepen a posterior: a t with three degrees of freedom about twofold.
_MAX_DEPTH_RATIO = 2.5
# About 1 for dead points, and ln(0.9/0.55) / ln(0.55/0.2) = 0.49 for a scan of any power law.
_MIN_STEADY_GROWTH = 0.75
_MAX_ROUGHNESS = 0.02
_MAX_FIRST_WEIGHT = 1e-3
_SHORT_WEIGHT = re.compile(r"((log|ln)_?)?(w|ws|wts?)")
_UNNAMED = re.compile(r"x\d+|L")
_COUNTER = re.compile(r"n_?calls?|it|iter(ation)?s?|insertion|bound_iter")
_RUNNING_TOTAL = re.compile(r"(log|ln)_?(z|x|w|vol(ume)?|evidence)|h|information")
_SAMPLE_MATRIX = re.compile(r"(samples|points)\[\d+\]")


def with_dead_points_weighted(table: Table) -> Table:
    """Finds their weights under names that could also be a parameter's, such as w."""
    if table.provenance != "table" or table.chain or table.rows < _MIN_ROWS:
        return table
    numeric = {name: column for name, column in table.columns.items() if is_numeric(column)}
    short = [name for name in numeric if _SHORT_WEIGHT.fullmatch(plain_name(name))]
    named = [name for name in numeric if is_weight(name) or name == table.weight]
    if not (short or named):
        return table
    likelihoods = _log_likelihoods(numeric)
    if named:
        rising = [name for name, logs in likelihoods.items() if _rises(logs)]
        return _as_nested(table, rising) if rising else table
    for name in short:
        weights = _weights(numeric, name)
        others = {other: column for other, column in numeric.items() if other != name}
        if not np.all(np.isfinite(weights) & (weights >= 0)):
            continue
        fitting = [
            other
            for other, logs in likelihoods.items()
            if _are_posterior_weights(weights, logs, len(others) - 1)
        ]
        if fitting or (not likelihoods and _are_weights_of(weights, others)):
            table = replace(table, weight=name, roles=table.roles | {name: "weight"})
            return _as_nested(table, fitting)
    return table


def check_are_no_dead_points(columns: Columns, parameters: int) -> None:
    """For rows whose weights are absent or all equal."""
    numeric = {name: column for name, column in columns.items() if is_numeric(column)}
    for name, logs in _log_likelihoods(numeric).items():
        if len(logs) < _MIN_ROWS:
            continue
        rises = _rises(logs)
        if (rises or _are_listed_best_first(logs, numeric)) and _is_too_deep(logs, parameters):
            raise SettingNeeded(
                f"These rows look like a nested sampler's dead points: the likelihood in {name} "
                f"{'rises' if rises else 'falls'} row by row, over a far wider range than in a "
                "posterior. With equal weights they do not describe the posterior. Give the "
                "sampler's weighted or resampled output, or name the column of weights in "
                "'weight'. To take the rows as they are, set 'weight: false'.",
                "weight",
                False,
            )


def _log_likelihoods(columns: Columns) -> dict[str, Floats]:
    found = {}
    for name, column in columns.items():
        if sign := log_likelihood_sign(name, columns):
            values = numbers(column)
            if plain_name(name) in ("likelihood", "posterior") and not np.any(values < 0):
                values = np.log(np.where(values > 0, values, np.nan))
            found[name] = sign * values
        elif _UNNAMED.fullmatch(name) and column.dtype.kind == "f":
            start = numbers(column.iloc[:_FIRST_LOOK])
            for sign in (1, -1):
                if _rises(sign * start) and _converges(sign * numbers(column), columns):
                    found[name] = sign * numbers(column)
    return found


def _rises(values: Floats) -> bool:
    """Also in a few runs one after the other, or with the last live points out of order."""
    values = values[np.isfinite(values)]
    steps = np.diff(values)
    up, down = np.sum(steps > 0), np.sum(steps < 0)
    if up < _MIN_ROWS / 2:
        return False
    return bool(up >= 100 * down or np.mean(values == np.maximum.accumulate(values)) >= 0.75)


def _are_listed_best_first(logs: Floats, columns: Columns) -> bool:
    """Scans are listed so too. But their prior volume grows as the rank, and that of dead points
    exponentially (Skilling, 2006), so only the depth of dead points keeps growing by factors."""
    if not _rises(logs[::-1]):
        return False
    known = logs[np.isfinite(logs)]
    near, middle, far = np.quantile(known.max() - known, [0.2, 0.55, 0.9])
    if near <= 0 or np.log(far / middle) < _MIN_STEADY_GROWTH * np.log(middle / near):
        return False
    return _close_in({name: column.iloc[::-1] for name, column in columns.items()})


def _converges(values: Floats, columns: Columns) -> bool:
    """What tells a likelihood without a name from a time: it levels off as the points close in."""
    lowest, middle, highest = np.nanquantile(values, [0.01, 0.5, 1], method="nearest")
    return bool(highest - middle < (highest - lowest) / 4) and _close_in(columns)


def _close_in(columns: Columns) -> bool:
    """Whether most columns vary far less in the last rows than in the first."""
    part = len(next(iter(columns.values()), ())) // 10
    shrunk = [3 * one.iloc[-part:].std() < one.iloc[:part].std() for one in columns.values()]
    return sum(shrunk) > max(1, len(shrunk) / 2)


def _is_too_deep(logs: Floats, parameters: int, weights: Floats | None = None) -> bool:
    """In a posterior, 2 (ln L_max − ln L) is about χ² (Wilks, 1938), with one degree of freedom
    for each parameter that the data constrain. Dead points reach far below that."""
    from scipy.special import chdtri

    known = np.isfinite(logs)
    depths = 2 * (logs[known].max(initial=-np.inf) - logs[known])
    weights = None if weights is None else weights[known]
    if not known.any() or (weights is not None and not weights.any()):
        return weights is not None
    median, deep = np.quantile(depths, [0.5, 0.99], weights=weights, method="inverted_cdf")
    # The median of χ² is close to its degrees of freedom less 2/3.
    freedom = max(1, min(parameters, median + 2 / 3))
    return bool(deep > _MAX_DEPTH_RATIO * chdtri(freedom, 0.01))


def _weights(columns: Columns, name: str) -> Floats:
    values = numbers(columns[name])
    if is_log_weight(name):
        return np.exp(values - values[np.isfinite(values)].max(initial=-np.inf))
    return values


def _are_posterior_weights(weights: Floats, logs: Floats, parameters: int) -> bool:
    rises, too_deep = _rises(logs), _is_too_deep(logs, parameters)
    if not (rises or too_deep) or _is_too_deep(logs, parameters, weights):
        return False
    if rises and too_deep:
        return True
    # The rows may be shuffled, or no deeper than a posterior because the prior is narrow.
    return _peak_smoothly(weights[np.argsort(logs)])


def _peak_smoothly(weights: Floats) -> bool:
    """A parameter jumps from row to row, and the prior volume only falls."""
    steps = abs(np.diff(weights))
    return bool(
        weights.argmax() > 0 and np.median(steps[steps > 0]) < _MAX_ROUGHNESS * weights.std()
    )


def _are_weights_of(weights: Floats, others: Columns) -> bool:
    """Without a likelihood: beside a bare array of samples, or tiny where the points start."""
    if others and all(map(_SAMPLE_MATRIX.fullmatch, others)):
        return True
    start = np.median(weights[: len(weights) // 20])
    tiny = bool(start < _MAX_FIRST_WEIGHT * weights.mean())
    return tiny and _peak_smoothly(weights) and _close_in(others)


def _as_nested(table: Table, likelihoods: list[str]) -> Table:
    # dynesty's results hold the parameters in `samples`, and in the unit cube in `samples_u`.
    dynesty = "samples[0]" in table.columns
    roles = dict.fromkeys(likelihoods, "statistic")
    for name, column in table.columns.items():
        if name == table.weight or is_weight(name) or not is_numeric(column):
            continue
        # logZ is also a metallicity, but that would not follow the order of the rows.
        total = _RUNNING_TOTAL.fullmatch(plain_name(name))
        follows = total and (_rises(numbers(column)) or _rises(-numbers(column)))
        if follows or _COUNTER.fullmatch(name) or (dynesty and not name.startswith("samples[")):
            roles[name] = "statistic"
    return replace(table, provenance="nested", roles=roles | table.roles)
