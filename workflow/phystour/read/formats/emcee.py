"""emcee's HDF5 backend: steps × walkers × parameters."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.read.formats.arrays import from_array, from_arrays
from phystour.read.formats.hdf5_nodes import children, values
from phystour.read.table import Request, Table, check_shapes


def is_emcee_run(node: Any) -> bool:
    return "iteration" in node.attrs and {"chain", "log_prob"} <= children(node).keys()


def read_emcee(request: Request, run: Any) -> Table:
    # The arrays are allocated for the whole run; only `iteration` steps were taken.
    allocated, walkers, parameters = run["chain"].shape
    steps = min(int(run.attrs["iteration"]), request.rows.stop or allocated)
    check_shapes(request, [(steps * walkers, parameters)])

    def flat(name: str) -> Any:
        array = values(request, run[name], slice(steps))
        return array.reshape(steps * walkers, *array.shape[2:])

    table = from_array("emcee backend", flat("chain"))
    table = table.adding("log_prob", flat("log_prob"), "statistic")
    if "blobs" in children(run):
        blobs = flat("blobs")
        fields = {name: blobs[name] for name in blobs.dtype.names or ()} or {"blob": blobs}
        for name, column in from_arrays("", fields).columns.items():
            table = table.adding(name, column, "statistic")
    table = table.adding("walker", np.tile(np.arange(walkers), steps), "chain")
    stopped = f"The run has taken {steps:,} of the {allocated:,} steps allocated to it."
    return replace(table, provenance="raw_chains", notes=[stopped] * (steps < allocated))
