"""Whether a view of several sources owes its index to their differences."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints, rows_by_code
from phystour.projection.drivers import negligible_change
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample


def repeats_sources(index: Index, sample: Sample, plane: Floats, origins: Ints) -> bool:
    """Whether the index falls once each source is looked at by itself."""
    parts = list(map(sample.take, rows_by_code(origins)))
    merits = [
        index.at(part.table - moments.mean(part.table, part.weights), plane, part.weights)
        for part in parts
    ]
    within = index.sign * np.average(merits, weights=[part.weights.sum() for part in parts])
    together = sample.merit(index, plane)
    return bool(together - within > negligible_change(index, together))
