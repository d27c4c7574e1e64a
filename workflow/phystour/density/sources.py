"""Whether a feature of a column's density is only that its rows come from several sources."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.sampling import describe_sampling
from phystour.density.column import Column
from phystour.density.distribution import WeightedDistribution
from phystour.density.domain import Observations

_LEVEL = 0.01


def only_repeats_sources(
    dataset: Dataset,
    column: Column,
    pooled: Observations,
    has_feature: Callable[[Observations, int], bool],
) -> bool:
    """True if the sources differ in the column and none has the feature on its own.

    `has_feature` is also told how many sources are tested. Sources that are alike, such as the
    parts of one catalogue, may each be too small to show what they all have.
    """
    sources = list(_by_source(dataset, column, pooled))
    if not sources or any(has_feature(source, len(sources)) for source in sources):
        return False
    # By the bound of Massart (1990) on the largest difference between distribution functions.
    chance = np.log(2 * len(sources) / _LEVEL) / 2
    return any(
        one.effective_rows * _distance(one.distribution, pooled.distribution) ** 2 > chance
        for one in sources
    )


def _by_source(dataset: Dataset, column: Column, pooled: Observations) -> Iterator[Observations]:
    frame = dataset.values if column.name in dataset.values else dataset.labels
    if dataset.origins is None or column.name not in frame:
        return
    values = frame[column.name].to_numpy(dtype=np.float64, na_value=np.nan)
    usable = np.isfinite(values) & (dataset.weights > 0)
    for code in np.unique(dataset.origins.codes[usable]):
        rows = usable & (dataset.origins.codes == code)
        part = dataset.sampling.take(rows)
        sampling = describe_sampling(values[rows], part.weights, part.kind, part.chains)
        source = replace(column, values=values[rows], sampling=sampling, bounds=pooled.bounds)
        with suppress(InputError):
            yield source.observe(pooled.measure)


def _distance(part: WeightedDistribution, whole: WeightedDistribution) -> float:
    below = np.append(0, whole.cumulative)[whole.values.searchsorted(part.values, "right")]
    return float(np.abs(part.cumulative - below).max())
