"""HDF5 files: which program wrote one, and the tables of any other."""

from dataclasses import replace
from typing import Any

from phystour.read.formats.arviz import read_arviz
from phystour.read.formats.bilby import as_bilby_result
from phystour.read.formats.emcee import is_emcee_run, read_emcee
from phystour.read.formats.hdf5_nodes import children, is_table, read_node, texts, values
from phystour.read.formats.pandas_hdf5 import is_pandas_group, read_pandas_group
from phystour.read.formats.pesummary import find_analyses, read_pesummary
from phystour.read.table import Request, Table, choose_table, optional_library

_WHOLE_FILE = "columns"


def read_hdf5(request: Request) -> Table:
    h5py = optional_library("h5py", "hdf5", request)
    with h5py.File(request.path, "r", locking=False) as file:
        top = children(file)
        if runs := {name: node for name, node in top.items() if is_emcee_run(node)}:
            chosen = choose_table(request, runs)
            return replace(read_emcee(request, runs[chosen]), chosen=chosen)
        draws = {
            n: group for n, group in top.items() if {"chain", "draw"} <= children(group).keys()
        }
        if draws and all(group["draw"].is_scale for group in draws.values()):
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
        return _read_any(request, file)


def _read_any(request: Request, file: Any) -> Table:
    tables = {_WHOLE_FILE: file} if is_table(file) else {}

    def visit(name: str, node: Any) -> None:
        # PyTables keeps its search indexes in groups whose names start with _i_.
        internal = is_pandas_group(node.parent) or "/_i_" in node.name
        if not internal and (is_pandas_group(node) or is_table(node)):
            tables[name] = node

    file.visititems(visit)
    chosen = choose_table(request, tables)
    read = read_pandas_group if is_pandas_group(tables[chosen]) else read_node
    table = replace(read(request, tables[chosen]), chosen=chosen)
    if chosen.endswith(("_posterior", "_prior")) and "right_ascension" in table.columns:
        return replace(table, format="GWTC posterior samples", provenance="posterior")
    return table
