import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import phystour


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def frame(rng):
    """Three simulated parameters."""
    return pd.DataFrame(rng.normal(5, 3, (200, 3)).round(5), columns=["m1", "m2", "spin"])


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or a DataFrame (as CSV), and returns the path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(save):
    return lambda content, **options: phystour.load(save(content), **options)


@pytest.fixture
def walk(rng):
    """Steps × columns of a stationary chain with unit variance and this lag-1 correlation."""

    def draw(steps, columns=2, correlation=0.8):
        noise = rng.normal(size=(steps + 200, columns)) * np.sqrt(1 - correlation**2)
        return lfilter([1], [1, -correlation], noise, axis=0)[200:]

    return draw
