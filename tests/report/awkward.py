"""Simulated tables that are hard on the player, with no search, so that their report is quick."""

import numpy as np
import pandas as pd

ROWS, OUTLIER = 400, 17
LONG = [f"posterior_component_{number}_mass_in_the_source_frame" for number in (1, 2)]
CONFIG = """\
datasets:
  awkward:
    source: awkward.parquet
    kind: table
    columns: {labels: [survey, depth]}
    group: kind
    tours: [grand]
    planes: {units: {a: [1, 0], c: [0, 1]}}
    <<: &quick {overview: false, animate: false, embed: false, pursue: false, relations: false,
                clusters: false, density: false, constraints: false}
  stars:
    source: {simulate: neutron_stars, rows: 1200}
    columns: {log: [L1, L2], labels: {L1: '$\\Lambda_1$', m1: $m_1$}, units: {m1: '$M_\\odot$'}}
    outliers: false
    <<: *quick
report: {rows: 1000}"""


def awkward_table():
    """a and b lie on a thin line. The outlier is of the kind "first"."""
    rng = np.random.default_rng(2)
    normal, rows = rng.standard_normal((7, ROWS)), np.arange(ROWS)
    return pd.DataFrame(
        {
            "a": normal[0],
            "b": normal[0] + 0.05 * normal[1],
            LONG[0]: normal[2] + 15 * (rows == OUTLIER),
            LONG[1]: normal[3],
            "c": 1e-21 * normal[4],
            "d": normal[5],
            "kind": np.where(rows % 2, "first", "second"),
            "survey": pd.Series(np.where(rows % 3, "north", "south")).where(rows % 10 > 0),
            "depth": np.where(rows % 8, normal[6], np.nan),
        }
    )
