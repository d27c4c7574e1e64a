"""Each parameter's median, intervals and limits, for a posterior or for each of several."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.periods import Cut, cut_at_lowest_density
from phystour.core.sampling import Sampling, autocorrelation_sizes
from phystour.core.wording import listed
from phystour.density.distribution import WeightedDistribution, distribution_with_ties
from phystour.density.support import Support, declared_support, given_range
from phystour.posterior.constrained import Constrained
from phystour.posterior.limits import Interval, Limit, credible_intervals
from phystour.settings.constraints import ConstraintsSettings

QUOTED_LEVEL, JUDGED_LEVEL = 0.68, 0.95
_MIN_EFFECTIVE_ROWS = 100
# The standard error of a normal's 2.5% quantile, in standard deviations, times √n.
_ERROR_OF_A_TAIL = 2.67


@dataclass(frozen=True)
class Constraint:
    """A periodic column's median is in the input's range, and its ends run on from there."""

    median: float
    mean: float
    standard_deviation: float
    intervals: list[Interval]
    """At the chosen levels, and at 68% and 95%."""
    effective_rows: float
    nuisance: bool = False
    derived: bool = False
    prior_dominated: bool = False
    circle: Cut | None = None
    """The range that a periodic column is given in."""

    def at(self, level: float) -> Interval:
        return next(one for one in self.intervals if one.level == level)

    @property
    def limit(self) -> Limit:
        return self.at(JUDGED_LEVEL).limit


@dataclass(frozen=True)
class Constraints:
    notes: list[str]
    levels: list[float] = field(default_factory=list)
    runs: dict[str, dict[str, Constraint]] = field(default_factory=dict)
    """Run → column → its constraint. A single posterior is the run ""."""


def find_constraints(
    dataset: Dataset, settings: ConstraintsSettings, constrained: Constrained | None = None
) -> Constraints:
    if dataset.kind != "posterior":
        return Constraints([])
    levels = sorted({*settings.levels, QUOTED_LEVEL, JUDGED_LEVEL})
    runs, notes = {}, []
    for name, run in (dataset.runs or {"": dataset}).items():
        against_prior = constrained and constrained.runs.get(name, constrained)
        dominated = against_prior.prior_dominated if against_prior else []
        runs[name] = {
            column: replace(constraint_on(run, column, levels), prior_dominated=column in dominated)
            for column in run.columns
        }
        notes += [f"{name}: {note}" if name else note for note in _caveats(run, runs[name])]
    return Constraints(notes, settings.levels, runs)


def _caveats(dataset: Dataset, constraints: dict[str, Constraint]) -> Iterator[str]:
    fewest = min(one.effective_rows for one in constraints.values())
    if fewest < _MIN_EFFECTIVE_ROWS:
        error = _ERROR_OF_A_TAIL / math.sqrt(fewest)
        yield (
            f"The samples are worth as few as {fewest:.0f} independent ones, so the ends of a 95% "
            f"interval can be off by {error:.1f} standard deviations."
        )
    if inferred := [
        name for name, one in constraints.items() if _is_undeclared(dataset, name, one)
    ]:
        yield (
            f"The samples of {listed(inferred)} stop at an edge that no file declares, which is "
            "taken for a bound of the prior. 'columns.bounds' states the true ones."
        )


def _is_undeclared(dataset: Dataset, name: str, constraint: Constraint) -> bool:
    metadata = dataset.metadata_of(name)
    open_ends = {"upper": [metadata.lower], "lower": [metadata.upper], "both": []}
    ends = open_ends.get(constraint.limit, [metadata.lower, metadata.upper])
    return not metadata.period and None in ends


def constraint_on(dataset: Dataset, name: str, levels: list[float]) -> Constraint:
    given, sampling = dataset.values[name].to_numpy(), dataset.sampling
    metadata = dataset.metadata_of(name)
    period = metadata.period
    cut = cut_at_lowest_density(given, sampling.weights, period) if period else None
    support = declared_support(metadata, cut)
    values = support.wrap(given).clip(support.lower, support.upper)
    column = distribution_with_ties(values, sampling.weights, dataset.ties.get(name))
    size, median = _effective_rows(values, sampling), float(column.quantiles(0.5))
    constraint = Constraint(
        median,
        float(column.shares @ column.values),
        column.standard_deviation,
        (_in_logarithms if metadata.log else credible_intervals)(column, size, support, levels),
        size,
        nuisance=dataset.account.roles.get(name) == "nuisance",
        derived=dataset.account.roles.get(name) == "derived",
    )
    return _in_range(constraint, given_range(given, period)) if period else constraint


def _in_logarithms(
    column: WeightedDistribution, size: float, support: Support, levels: list[float]
) -> list[Interval]:
    logged = replace(column, values=np.log(column.values), step=0.0)
    return [
        replace(one, lower=math.exp(one.lower), upper=math.exp(one.upper))
        for one in credible_intervals(logged, size, support.logarithm(), levels)
    ]


def _in_range(constraint: Constraint, circle: Cut) -> Constraint:
    turns = circle.period * math.floor((constraint.median - circle.start) / circle.period)
    intervals = [
        replace(one, lower=circle.start, upper=circle.start + circle.period)
        if one.limit == "none"
        else replace(one, lower=one.lower - turns, upper=one.upper - turns)
        for one in constraint.intervals
    ]
    median, mean = constraint.median - turns, constraint.mean - turns
    return replace(constraint, median=median, mean=mean, intervals=intervals, circle=circle)


def _effective_rows(values: Floats, sampling: Sampling) -> float:
    """A slow parameter need not blur the quick ones."""
    if sampling.chains is None:
        return sampling.effective_rows
    own = autocorrelation_sizes(values[:, None], sampling.weights, sampling.chains)[0]
    return max(float(own), sampling.effective_rows)
