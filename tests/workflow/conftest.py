import numpy as np
import pandas as pd
import pytest

from phystour.simulate.planted import planted


@pytest.fixture(scope="session")
def write_ring():
    def write(path, seed=0):
        table = planted("pipe", 300, 4, np.random.default_rng(seed))[0]
        pd.DataFrame(table, columns=["m 1", "m_2", "χ", "$x"]).to_csv(path, index=False)

    return write
