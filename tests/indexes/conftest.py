from pathlib import Path

import pandas as pd
import pytest

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def reference_views():
    """Name → (400 × 2 view, groups)."""
    return {
        name: (rows[["x", "y"]].to_numpy().copy(order="C"), rows["group"].to_numpy())
        for name, rows in pd.read_csv(DATA / "views.csv").groupby("view")
    }


@pytest.fixture(scope="session")
def reference_values():
    return pd.read_csv(DATA / "index-values.csv", index_col="view")
