"""HDF5 files: which program wrote one, and the tables of any other."""

from dataclasses import replace
from typing import Any

from phystour.read.formats.arrays import from_arrays
from phystour.read.formats.hdf5_nodes import children, is_table, read_node, texts, values
from phystour.read.formats.pandas_hdf5 import is_pandas_group, read_pandas_group
from phystour.read.priors.stated import from_samples
from phystour.read.samplers import nested_stores, sample_arrays
from phystour.read.samplers.arviz import read_arviz
from phystour.read.samplers.bilby import as_bilby_result
from phystour.read.samplers.emcee import is_emcee_run, read_emcee
from phystour.read.samplers.pesummary import find_analyses, read_pesummary
from phystour.read.table import Request, Table, check_shapes, choose_table, optional_library

_WHOLE_FILE = "columns"


def read_hdf5(request: Request) -> Table:
    h5py = optional_library("h5py", "hdf5", request)
    # By its name, HDF5 refuses a file that is locked, or that this process has open already.
    with request.path.open("rb") as raw, h5py.File(raw, "r") as file:
        top = children(file)
        if runs := {name: node for name, node in top.items() if is_emcee_run(node)}:
            chosen = choose_table(request, runs)
            return replace(read_emcee(request, runs[chosen]), chosen=chosen)
        # One group that is saved alone is at the top of its file.
        groups = {"posterior": file} if "draw" in top else top
        draws = {n: one for n, one in groups.items() if {"chain", "draw"} <= children(one).keys()}
        if draws and all(getattr(group["draw"], "is_scale", False) for group in draws.values()):
            return read_arviz(request, draws)
        if "posterior" in top and "search_parameter_keys" in top:
            frames = [name for name in ("posterior", "nested_samples") if is_table(top.get(name))]
            chosen = choose_table(request, frames, "posterior")
            priors = (
                values(request, top["priors"], ()) if hasattr(top.get("priors"), "dtype") else None
            )
            sampled = texts(request, top["search_parameter_keys"])
            table = as_bilby_result(read_node(request, top[chosen]), priors, sampled)
            nested = chosen == "nested_samples"
            return replace(table, chosen=chosen, provenance="nested" if nested else "posterior")
        if analyses := find_analyses(top):
            return read_pesummary(request, analyses)
        nested_stores.check_is_no_checkpoint(request, file)
        return _read_any(request, file)


def _read_any(request: Request, file: Any) -> Table:
    tables = {_WHOLE_FILE: file} if is_table(file) else {}
    shapes: dict[str, tuple[int, ...]] = {}

    def visit(name: str, node: Any) -> None:
        # PyTables keeps its search indexes in groups whose names start with _i_.
        internal = is_pandas_group(node.parent) or "/_i_" in node.name
        if not internal and (is_pandas_group(node) or is_table(node)):
            tables[name] = node
        if not internal and hasattr(node, "dtype") and node.ndim and node.dtype.kind in "iuf":
            shapes[name] = node.shape

    file.visititems(visit)
    walkers = sample_arrays.find_walkers(shapes)
    # A matrix of samples and the weights beside it are one table, not two to choose from.
    described = [
        name
        for name in filter(sample_arrays.holds_samples, shapes)
        if name in tables and sample_arrays.companions(name, shapes)
    ]
    likeliest = walkers + described if request.table is None else []
    chosen = choose_table(request, likeliest or [*tables, *walkers])
    names = sample_arrays.companions(chosen, shapes) if chosen in shapes else []
    if chosen in walkers:
        return replace(_read_walkers(request, file[chosen], names), chosen=chosen)
    node = tables[chosen]
    table = (read_pandas_group if is_pandas_group(node) else read_node)(request, node)
    beside = {name.rpartition("/")[2]: values(request, file[name], request.rows) for name in names}
    table = replace(table, columns=table.columns | from_arrays("", beside).columns, chosen=chosen)
    sample_arrays.check_nothing_larger(request, table, shapes)
    if nested_stores.is_lalinference_run(node, table):
        return nested_stores.as_lalinference_run(node, table)
    if chosen.endswith(("_posterior", "_prior")) and "right_ascension" in table.columns:
        if (prior := tables.get(chosen.removesuffix("_posterior") + "_prior")) is not None:
            table = replace(table, prior=from_samples(read_node(request, prior).columns))
        return replace(table, format="GWTC posterior samples", provenance="posterior")
    return table


def _read_walkers(request: Request, chain: Any, statistics: list[str]) -> Table:
    check_shapes(request, [(chain.shape[0] * chain.shape[1], chain.shape[2])])
    beside = {name.rpartition("/")[2]: values(request, chain.file[name]) for name in statistics}
    return sample_arrays.from_saved_walkers("HDF5", values(request, chain), beside)
