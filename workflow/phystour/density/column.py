"""One column of a Dataset with all that its density depends on, and the choice of its domain."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.periods import Cut, cut_at_lowest_density
from phystour.core.sampling import Sampling
from phystour.core.subsample import Subsample
from phystour.core.ties import Ties, find_ties
from phystour.density.domain import Observations, decades, observe, suits_logarithm
from phystour.density.results import Measure
from phystour.density.support import Support, declared_support
from phystour.settings.density import ColumnDensity


@dataclass(frozen=True)
class Column:
    name: str
    values: Floats
    sampling: Sampling
    ties: Ties | None
    bounds: Support
    logged: bool
    """Whether the user asked for its logarithm."""

    @cached_property
    def decades(self) -> float:
        return 0.0 if self.bounds.periodic else decades(self.values, self.sampling.weights)

    def observe(self, measure: Measure, cut: float | None = None) -> Observations:
        return observe(self.values, self.sampling, measure, self.bounds, cut, self.ties)


def column_of(dataset: Dataset, name: str, cuts: Mapping[str, Cut]) -> Column:
    """On every row that is valid in it."""
    return _column(dataset, name, cuts, *dataset.margin(name))


def columns_of(dataset: Dataset, cuts: Mapping[str, Cut], drawn: Subsample) -> Iterator[Column]:
    """Every coordinate, on the rows drawn."""
    if len(drawn.rows) == len(dataset.values):
        yield from (column_of(dataset, name, cuts) for name in dataset.columns)
        return
    sampling = drawn.sampling(dataset.sampling)
    for name, values in zip(dataset.columns, dataset.values.to_numpy()[drawn.rows].T, strict=True):
        yield _column(dataset, name, cuts, np.ascontiguousarray(values), sampling)


def choose_measure(column: Column, settings: ColumnDensity) -> Measure:
    if settings.domain == "log" or settings.has_lognormal:
        return "ln x"
    if settings.domain == "linear" or column.bounds.periodic or (settings.cut or 0) < 0:
        return "x"
    above = column.values > (-math.inf if settings.cut is None else settings.cut)
    x, weights = column.values[above], column.sampling.weights[above]
    if column.logged or decades(x, weights):
        return "ln x"
    return "ln x" if column.bounds == Support() and suits_logarithm(x, weights) else "x"


def _column(
    dataset: Dataset, name: str, cuts: Mapping[str, Cut], values: Floats, sampling: Sampling
) -> Column:
    metadata, cut = dataset.metadata_of(name), cuts.get(name)
    if cut is None and metadata.period and sampling.weights.any():
        cut = cut_at_lowest_density(values, sampling.weights, metadata.period)
    # A column that was left out for its gaps is in the margins alone.
    known = name in dataset.values or name in dataset.labels
    ties = dataset.ties.get(name) if known else find_ties(values)
    return Column(name, values, sampling, ties, declared_support(metadata, cut), metadata.log)
