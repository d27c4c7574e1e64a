import numpy as np
import pytest

from phystour.projection.tours.geodesic import principal_angles


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.fixture(scope="session")
def degrees_between():
    """The larger principal angle between two planes, or between two centred views."""
    return lambda first, second: np.degrees(principal_angles(first, second).max())
