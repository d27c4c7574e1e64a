"""The HDF5 files in which nested samplers keep their dead points."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.errors import InputError
from phystour.read.formats.hdf5_nodes import children
from phystour.read.samplers.nested import posterior_weights
from phystour.read.table import Request, Table, numbers


def check_is_no_checkpoint(request: Request, file: Any) -> None:
    """These hold points of the unit cube, and do not say which columns are the parameters."""
    top = children(file)
    if list(top) == ["points"] and ("ncalls" in file.attrs or _starts_unbounded(top["points"])):
        raise InputError(
            f"{request.name} is UltraNest's store of dead points, which has no weights and no "
            "names. Give chains/weighted_post.txt from the same run."
        )
    if {"points_0", "log_l_0"} <= children(top.get("sampler")).keys():
        raise InputError(
            f"{request.name} is a checkpoint of nautilus, whose points are in the unit cube and "
            "have no weights. Save what sampler.posterior() returns, as points, log_w and log_l."
        )


def _starts_unbounded(points: Any) -> bool:
    """UltraNest's first column is the likelihood that a point had to exceed."""
    is_matrix = getattr(points, "ndim", 0) == 2 and points.size and points.dtype.kind == "f"
    return bool(
        is_matrix and not (points.external or points.is_virtual) and points[0, 0] == -np.inf
    )


def is_lalinference_run(node: Any, table: Table) -> bool:
    is_nested = node.name.endswith("/nested_samples") and "logL" in table.columns
    return is_nested and _live_points(node) > 0


def as_lalinference_run(node: Any, table: Table) -> Table:
    """Its column logw is the prior volume alone, and no posterior weight."""
    logs = numbers(table.columns["logL"])
    order = np.argsort(logs, kind="stable")
    weights = np.empty(table.rows)
    live = np.minimum(_live_points(node), np.arange(table.rows, 0, -1))
    weights[order] = posterior_weights(logs[order], live)
    roles = dict.fromkeys({"logL", "logw"} & table.columns.keys(), "statistic")
    table = replace(table, format="LALInference nested samples", provenance="nested", roles=roles)
    return table.adding("weight", weights, "weight")


def _live_points(node: Any) -> int:
    return int(np.ravel({**node.parent.attrs, **node.attrs}.get("number_live_points", 0))[0])
