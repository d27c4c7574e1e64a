import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def metropolis(rng):
    def walk(log_density, steps, stride):
        here, path = 0.0, np.empty(steps)
        moves, thresholds = rng.normal(0, stride, steps), -rng.exponential(size=steps)
        for step in range(steps):
            if log_density(here + moves[step]) - log_density(here) > thresholds[step]:
                here += moves[step]
            path[step] = here
        return path

    return walk
