"""PolyChord and MultiNest runs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.read.samplers.chain_files import read_unnamed
from phystour.read.samplers.chain_names import parameter_metadata, stated_roles
from phystour.read.sources.runs import Run
from phystour.read.table import Request, Table

# Both samplers write -1e30 or less for the logarithm of zero.
_LOG_ZERO = -1e30


def read_polychord(run: Run, requests: list[Request]) -> Table:
    frames = [
        pd.DataFrame(read_unnamed(run, request, [], ["logL", "logL_birth"]).columns)
        for request in requests
        if request is requests[0] or request.path.stat().st_size
    ]
    # The last live points of a finished run are in both files.
    points = pd.concat(frames).drop_duplicates()
    points = points[points["logL"] > np.maximum(points["logL_birth"], _LOG_ZERO)]
    points = points.sort_values("logL", kind="stable", ignore_index=True)
    born = np.searchsorted(np.sort(points["logL_birth"]), points["logL"], side="left")
    return _weighted(run, "PolyChord run", points, live=born - np.arange(len(points)))


def read_multinest(run: Run, requests: list[Request]) -> Table:
    if len(requests) == 2:
        dead = pd.DataFrame(read_unnamed(run, requests[0], [], ["logL", "logX", "mode"]).columns)
        live = pd.DataFrame(read_unnamed(run, requests[1], [], ["logL", "mode"]).columns)
        points = pd.concat([dead.drop(columns="logX"), live.sort_values("logL")], ignore_index=True)
        remaining = np.minimum(len(live), np.arange(len(points), 0, -1))
        return _weighted(run, "MultiNest run", points.drop(columns="mode"), remaining)
    if requests[0].name.endswith("post_equal_weights.dat"):
        table = read_unnamed(run, requests[0], [], ["logL"])
    else:
        table = read_unnamed(run, requests[0], ["weight", "minus2logL"], [])
        table = replace(
            table, weight="weight", roles={"weight": "weight", "minus2logL": "statistic"}
        )
    return replace(
        table, format="MultiNest run", provenance="nested", metadata=parameter_metadata(run)
    )


def posterior_weights(log_likelihood: Floats, live: Floats) -> Floats:
    """For points in order of death: likelihood × expected prior volume, by the trapezium rule.

    Each death shrinks the volume by n / (n + 1) for n live points (Skilling, 2006).
    """
    log_volume = np.cumsum(-np.log1p(1 / live))
    before, after = np.append(0.0, log_volume[:-1]), np.append(log_volume[1:], -np.inf)
    log_weights = log_likelihood + before + np.log(-np.expm1(after - before))
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def _weighted(run: Run, format_name: str, points: pd.DataFrame, live: Floats) -> Table:
    roles = dict.fromkeys({"logL", "logL_birth"} & set(points), "statistic")
    table = Table(format_name, dict(points.items()), "nested", parameter_metadata(run), roles)
    table = replace(table, parameter_roles=stated_roles(run))
    return table.adding("weight", posterior_weights(points["logL"].to_numpy(), live), "weight")
