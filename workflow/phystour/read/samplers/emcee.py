"""emcee's HDF5 backend: steps × walkers × parameters."""

from typing import Any

from phystour.read.formats.arrays import from_arrays
from phystour.read.formats.hdf5_nodes import children, values
from phystour.read.samplers.sample_arrays import from_walkers
from phystour.read.table import Request, Table, check_shapes


def is_emcee_run(node: Any) -> bool:
    return "iteration" in node.attrs and {"chain", "log_prob"} <= children(node).keys()


def read_emcee(request: Request, run: Any) -> Table:
    # The arrays are allocated for the whole run; only `iteration` steps were taken.
    allocated, walkers, parameters = run["chain"].shape
    steps = min(int(run.attrs["iteration"]), request.rows.stop or allocated)
    check_shapes(request, [(steps * walkers, parameters)])

    stored = (run[name] for name in ("chain", "log_prob", "blobs") if name in children(run))
    table = from_emcee("emcee backend", *(values(request, one, slice(steps)) for one in stored))
    stopped = f"The run has taken {steps:,} of the {allocated:,} steps allocated to it."
    return table.noting(stopped) if steps < allocated else table


def from_emcee(format_name: str, chain: Any, log_prob: Any = None, blobs: Any = None) -> Table:
    table = from_walkers(format_name, chain, {} if log_prob is None else {"log_prob": log_prob})
    if blobs is not None:
        blobs = blobs.reshape(table.rows, *blobs.shape[2:])
        fields = {name: blobs[name] for name in blobs.dtype.names or ()} or {"blob": blobs}
        for name, column in from_arrays("", fields).columns.items():
            table = table.adding(name, column, "statistic")
    return table
