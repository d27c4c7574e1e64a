"""The combination of few parameters that carries a tension: Fisher's discriminant, made sparse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Bools, Floats
from phystour.posterior.tension.result import Combination, Form
from phystour.posterior.tension.samples import Samples

_MAX_TERMS, _ENOUGH_OF_SEPARATION = 5, 0.85
_MIN_GAIN_OF_POWER = 1.01
_MIN_INDEPENDENT_VARIANCE = 1e-3
_MAX_COLUMNS_IN_ALL_PAIRS = 60
_MAX_VARIANCE_FROM_ROUNDING = 0.01


@dataclass(frozen=True)
class _Differences:
    """Their mean and correlations, in units of their spread."""

    form: Form
    usable: list[int]
    mean: Floats
    correlation: Floats
    spread: Floats

    def direction(self, columns: list[int]) -> Floats:
        block = self.correlation[np.ix_(columns, columns)]
        return np.asarray(np.linalg.solve(block + 1e-12 * np.eye(len(block)), self.mean[columns]))

    def separation(self, columns: list[int]) -> float:
        return float(np.sqrt(np.abs(self.mean[columns] @ self.direction(columns))))

    def rounded(self, columns: list[int], factors: Floats) -> list[float]:
        """To as few digits as serve, so that the formula holds as it is printed."""
        block, spread = self.correlation[np.ix_(columns, columns)], self.spread[columns]
        for digits in range(2, 16):
            short = [float(f"{factor:.{digits}g}") for factor in factors]
            error, exact = (short - factors) * spread, factors * spread
            if error @ block @ error <= _MAX_VARIANCE_FROM_ROUNDING * (exact @ block @ exact):
                break
        return short

    def best_subsets(self, independent: list[int]) -> Iterator[list[int]]:
        """Of 1, 2, … columns. All pairs are tried: neither of the best two need shift alone."""

        def merit(columns: list[int]) -> float:
            block = self.correlation[np.ix_(columns, columns)]
            is_definition = np.linalg.eigvalsh(block)[0] < _MIN_INDEPENDENT_VARIANCE
            if is_definition and not set(columns) <= set(independent):
                return 0.0
            return self.separation(columns)

        best: list[int] = []
        for size in range(1, min(_MAX_TERMS, len(self.usable)) + 1):
            options = [[*best, column] for column in self.usable if column not in best]
            if size == 2:
                some = self.usable[:_MAX_COLUMNS_IN_ALL_PAIRS]
                options += map(list, combinations(some, 2))
            yield (best := max(options, key=merit))


def find_combination(
    pair: tuple[Samples, Samples],
    names: list[str],
    usable: list[int],
    independent: list[int],
    periodic: Bools,
) -> Combination:
    positive = ~periodic & np.all([run.values.min(axis=0) > 0 for run in pair], axis=0)
    linear = _differences(pair, "linear", usable or list(range(len(names))))
    power = _differences(pair, "power", [column for column in usable if positive[column]])
    whole = linear.separation(independent or linear.usable)
    options = [
        (form, columns, form.separation(columns))
        for form in (linear, power)
        for columns in form.best_subsets(independent)
        if form is linear or len(columns) > 1
    ]
    enough = _ENOUGH_OF_SEPARATION * min(whole, max(option[2] for option in options))
    fewest = min(len(columns) for _, columns, separation in options if separation >= enough)
    form, columns, separation = max(
        (option for option in options if len(option[1]) == fewest),
        key=lambda option: option[2] / (_MIN_GAIN_OF_POWER if option[0] is power else 1),
    )
    direction = form.direction(columns) if separation else np.ones(len(columns))
    factors = direction / form.spread[columns]
    # No exponent exceeds 1; a sum starts with its largest part.
    order = np.argsort(-np.abs(factors if form is power else direction), kind="stable")
    columns = [columns[at] for at in order]
    rounded = form.rounded(columns, factors[order] / factors[order[0]])
    terms = dict(zip((names[column] for column in columns), rounded, strict=True))
    found = Combination(
        form.form, terms, [], [], separation, separation / max(whole, separation, 1e-300)
    )
    along = [run.with_values(found.apply(run.values[:, columns])) for run in pair]
    return replace(
        found,
        means=[float(run.mean) for run in along],
        spreads=[float(run.spread) for run in along],
    )


def _differences(pair: tuple[Samples, Samples], form: Form, usable: list[int]) -> _Differences:
    first, second = pair
    if form == "power":
        logged = np.isin(range(first.values.shape[1]), usable)
        first, second = (run.with_values(np.log(np.where(logged, run.values, 1.0))) for run in pair)
    covariance = sum(moments.covariance(run.values, run.weights) for run in (first, second))
    spread = np.sqrt(np.diag(covariance)).clip(min=1e-150)
    return _Differences(
        form,
        usable,
        (second.mean - first.mean) / spread,
        covariance / np.outer(spread, spread),
        spread,
    )
