"""From a start's many small steps to the few planes of a guided tour."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.index import Index
from phystour.projection.search.sample import Sample
from phystour.projection.search.view import Optimum, Trace
from phystour.projection.tours.geodesic import without_spin

_SHORTEST_LEG = np.radians(4)
_MAX_LEGS = 16


def traced(
    index: Index, sample: Sample, path: Floats, merit: float, starts: int = 1, agreeing: int = 1
) -> Optimum:
    """The optimum at the end of `path`. Along its trace the index only improves.

    `merit` belongs to the last plane; the others are scored on `sample`.
    """
    planes = np.array(without_spin(list(path))) if index.rotation_invariant else path
    to_go = np.cumsum(np.linalg.norm(np.diff(planes[::-1], axis=0), axis=(1, 2)))
    leg = max(_SHORTEST_LEG, to_go.max(initial=0) / _MAX_LEGS)
    milestones = np.diff(to_go // leg, prepend=0) > 0
    milestones[-1:] |= to_go[-1:] > 0
    kept, merits = [planes[-1]], [merit]
    for plane in planes[-2::-1][milestones]:
        if (earlier := sample.merit(index, plane)) < merits[-1]:
            kept.append(plane)
            merits.append(earlier)
    kept = without_spin(kept[::-1]) if index.rotation_invariant else kept[::-1]
    values = index.sign * np.array(merits[::-1])
    return Optimum(kept[-1], index.sign * merit, Trace(np.array(kept), values, starts, agreeing))
