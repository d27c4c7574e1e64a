"""Along which axes clusters differ."""

import numpy as np

from phystour import moments
from phystour.arrays import Floats, Ints


def share_between(values: Floats, weights: Floats, codes: Ints) -> Floats:
    """Per column, the share of its variance that lies between the clusters."""
    members = (codes == np.unique(codes[weights > 0])[:, None]) * moments.shares(weights)
    sums = members @ moments.standardise(values, weights)
    return (sums**2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
