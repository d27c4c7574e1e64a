"""The table and the widget that the tests use, in their own process and in the notebook's."""

import numpy as np
import pandas as pd

import phystour

ROWS = 400
MARKUP = "</script><img src=x onerror=alert(1)>"


def table():
    """Simulated. One row in 25 has a gap, and a clump lies apart in mass and strain."""
    rng = np.random.default_rng(3)
    normal, clump = rng.standard_normal((4, ROWS)), rng.random(ROWS) < 0.25
    frame = pd.DataFrame(
        {
            "mass": 30 + 2 * (normal[0] + 12 * clump),
            "strain": 1e-21 * (normal[1] + 12 * clump),
            "spin": 0.1 * normal[2],
            MARKUP: normal[3],
            "kind": rng.choice([MARKUP, "plain"], ROWS),
        }
    )
    frame.loc[::25, "spin"] = np.nan
    return frame


def clump_of(frame):
    """The positions of its complete rows."""
    return np.flatnonzero((frame["mass"] > 42) & frame["spin"].notna())


def tour(frame, **keys):
    off = dict.fromkeys(["embed", "pursue", "relations", "outliers", "clusters"], False)
    return phystour.analyse(frame, tours={"kinds": ["grand"], "stops": 3}, **off | keys).tour()
