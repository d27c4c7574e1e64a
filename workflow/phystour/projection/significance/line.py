"""Null tables in which one column follows the other along a line, with Gaussian scatter.

That is a plain correlation, but no Gaussian copula unless the leading column is Gaussian.
"""

import numpy as np

from phystour.core.arrays import Floats


class NoisyLine:
    def __init__(self, pair: Floats, follower: int) -> None:
        centred = pair - pair.mean(axis=0)
        leader = centred[:, [1 - follower]]
        scatter = centred[:, follower] - leader @ np.linalg.lstsq(leader, centred[:, follower])[0]
        axis = np.eye(2)[follower]
        self._line, self._scatter = pair - np.outer(scatter, axis), scatter.std() * axis

    def draw(self, rng: np.random.Generator) -> Floats:
        return self._line + np.outer(rng.standard_normal(len(self._line)), self._scatter)
