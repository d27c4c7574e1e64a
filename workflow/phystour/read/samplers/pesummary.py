"""PESummary's HDF5 files, in which LIGO, Virgo and KAGRA release their posteriors."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from phystour.read.formats.hdf5_nodes import children, is_table, read_node, texts, values
from phystour.read.priors.bilby import bilby_prior
from phystour.read.priors.stated import StatedPrior, from_samples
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
    table = replace(table, prior=_stated_prior(request, analyses[chosen][0].file, chosen))
    if len(parts) == 1:
        return table
    frame = pd.concat([pd.DataFrame(part.columns) for part in parts], ignore_index=True)
    chains = np.repeat(np.arange(len(parts)), [part.rows for part in parts])
    burnt = _has_removed_burn_in(request, analyses[chosen][0].parent.parent)
    table = replace(table, provenance="chains" if burnt else "raw_chains")
    return replace(table, columns=dict(frame.items())).adding("chain", chains, "chain")


def _stated_prior(request: Request, file: Any, label: str) -> StatedPrior | None:
    top = children(file)
    priors = children(children(top.get(label)).get("priors"))
    # Early files have the labels inside the group of samples.
    early = children(children(top.get("priors")).get("samples")).get(label)
    if is_table(samples := priors.get("samples", early)):
        return from_samples(read_node(request, samples).columns)
    definitions = children(priors.get("analytic")).items()
    return bilby_prior(
        {name: "".join(texts(request, one)) for name, one in definitions if hasattr(one, "dtype")}
    )


def _has_removed_burn_in(request: Request, analysis: Any) -> bool:
    """Unasked, PESummary removes only the steps that LALInference numbers below zero."""
    sampler = children(children(analysis).get("meta_data")).get("sampler")
    removed = children(sampler).get("nsamples_removed_from_burnin")
    return removed is not None and bool(np.any(values(request, removed, ())))
