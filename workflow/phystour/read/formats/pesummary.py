"""PESummary's HDF5 files, in which LIGO, Virgo and KAGRA release their posteriors."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from phystour.read.formats.hdf5_nodes import children, read_node
from phystour.read.table import Request, Table, choose_table


def find_analyses(top: dict[str, Any]) -> dict[str, list[Any]]:
    """Label → its samples, or its chains."""
    analyses = {}
    for label, node in top.items():
        members = children(node)
        if "posterior_samples" in members:
            analyses[label] = [members["posterior_samples"]]
        elif chains := children(members.get("mcmc_chains")):
            order = sorted(chains, key=lambda name: list(map(int, re.findall(r"\d+", name))))
            analyses[label] = [chains[name] for name in order]
    # Early files have the labels inside one group.
    for label, node in children(top.get("posterior_samples")).items():
        if "parameter_names" in children(node):
            analyses[label] = [node]
    return analyses


def read_pesummary(request: Request, analyses: dict[str, list[Any]]) -> Table:
    chosen = choose_table(request, analyses)
    parts = [read_node(request, node) for node in analyses[chosen]]
    table = replace(parts[0], format="PESummary result", provenance="posterior", chosen=chosen)
    if len(parts) == 1:
        return table
    frame = pd.concat([pd.DataFrame(part.columns) for part in parts], ignore_index=True)
    chains = np.repeat(np.arange(len(parts)), [part.rows for part in parts])
    # PESummary removes the burn-in before it stores chains.
    table = replace(table, columns=dict(frame.items()), provenance="chains")
    return table.adding("chain", chains, "chain")
