"""Each parameter's median, intervals and limits, for a posterior or for each of several."""

from dataclasses import dataclass, field, replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.periods import cut_at_lowest_density
from phystour.core.sampling import Sampling, autocorrelation_sizes, independent_size
from phystour.density.distribution import WeightedDistribution, distribution_with_ties
from phystour.density.kernel.smooth import smooth
from phystour.density.support import Support, declared_support, given_range
from phystour.posterior.limits import Interval, Limit, credible_interval
from phystour.settings.constraints import ConstraintsSettings

QUOTED_LEVEL, JUDGED_LEVEL = 0.68, 0.95
_MIN_ROWS = 20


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


def find_constraints(dataset: Dataset, settings: ConstraintsSettings) -> Constraints:
    if dataset.kind != "posterior":
        return Constraints([])
    levels = sorted({*settings.levels, QUOTED_LEVEL, JUDGED_LEVEL})
    runs = {
        name: {column: constraint_on(run, column, levels) for column in run.columns}
        for name, run in (dataset.runs or {"": dataset}).items()
    }
    return Constraints([], settings.levels, runs)


def constraint_on(dataset: Dataset, name: str, levels: list[float]) -> Constraint:
    given, sampling = dataset.values[name].to_numpy(), dataset.sampling
    metadata = dataset.metadata_of(name)
    cut = cut_at_lowest_density(given, sampling.weights, metadata.period) if metadata.period else None
    support = declared_support(metadata, cut)
    values = support.wrap(given)
    column = distribution_with_ties(values, sampling.weights, dataset.ties.get(name))
    size = _effective_rows(values, sampling)
    smoothed = smooth(column, size, support)
    density = smoothed.without_ripples()
    intervals = [credible_interval(column, density, smoothed.support, level) for level in levels]
    return Constraint(
        float(column.quantiles(0.5)), float(column.shares @ column.values), column.standard_deviation, intervals, size,
        dataset.account.roles.get(name) == "nuisance",
    )


def _effective_rows(values: Floats, sampling: Sampling) -> float:
    """A slow parameter need not blur the quick ones."""
    if sampling.chains is None:
        return sampling.effective_rows
    own = autocorrelation_sizes(values[:, None], sampling.weights, sampling.chains)[0]
    return max(float(own), sampling.effective_rows)
