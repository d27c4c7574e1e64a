"""The results of GetDist, anesthetic, bilby and emcee."""

from dataclasses import replace
from typing import Any

import numpy as np

from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.core.wording import free_name
from phystour.read.columns.guesses import parameters_named_like_weights
from phystour.read.objects.tables import from_columns, from_pandas
from phystour.read.priors.bilby import described
from phystour.read.priors.cosmomc import cosmomc_prior
from phystour.read.samplers.bilby import as_bilby_result
from phystour.read.samplers.chain_files import as_weighted_chains
from phystour.read.samplers.chain_names import as_maths, ranged
from phystour.read.samplers.emcee import from_emcee
from phystour.read.table import Request, Table, choose_table


def from_getdist(samples: Any, request: Request) -> Table:
    """GetDist has removed the burn-in on loading, as far as it was asked to."""
    if samples.samples is None:
        raise InputError(f"{request.name} holds no samples.")
    rows, ranges = len(samples.samples), samples.ranges
    labels = {one.name: one.label for one in samples.paramNames.names}
    # Without likelihoods, GetDist saves zeros.
    minus_logs = np.zeros(rows) if samples.loglikes is None else samples.loglikes
    columns = [
        (free_name("weight", labels), samples.weights),
        (free_name("minuslogpost", labels), minus_logs),
        *zip(labels, samples.samples.T, strict=True),
    ]
    metadata = {
        name: ranged(
            # Where Cobaya has no LaTeX, GetDist repeats the name.
            ColumnMetadata(as_maths(label) if label and label != name else None),
            ranges.getLower(name),
            ranges.getUpper(name),
            name in getattr(ranges, "periodic", ()),
        )
        for name, label in labels.items()
    }
    table = from_columns("GetDist samples", columns, request)
    table = replace(table, metadata=metadata, roles=parameters_named_like_weights(labels))
    derived = {one.name: "derived" for one in samples.paramNames.names if one.isDerived}
    ends = {name: (ranges.getLower(name), ranges.getUpper(name)) for name in labels}
    prior = cosmomc_prior(ends, derived, table.columns)
    table = replace(table, parameter_roles=derived, prior=prior)
    offsets = samples.chain_offsets
    if offsets is not None and offsets[-1] != rows:
        offsets = None
        table = table.noting(
            "The rows are read as one chain: some were removed after the chains were joined, and "
            "GetDist no longer knows where each starts."
        )
    lengths = [rows] if offsets is None else np.diff(offsets)
    table = table.adding("chain", np.repeat(np.arange(len(lengths)) + 1, lengths), "chain")
    if samples.sampler == "uncorrelated":
        return as_weighted_chains(replace(table, chain=None), "posterior", 1)
    temperature = float(samples.properties.params.get("temperature", 1))
    return as_weighted_chains(
        table, "nested" if samples.sampler == "nested" else "chains", temperature
    )


def from_anesthetic(samples: Any, request: Request) -> Table:
    table = from_pandas(samples, request)
    roles = parameters_named_like_weights(table.columns) if table.weight else {}
    roles |= dict.fromkeys({"logL", "logP"} & table.columns.keys(), "statistic")
    return replace(
        table,
        format="anesthetic samples",
        provenance="nested" if "nlive" in table.columns else "table",
        roles=roles | table.roles,
    )


def from_bilby(result: Any, request: Request) -> Table:
    frames = {name: _stored(result, name) for name in ("posterior", "nested_samples")}
    present = [name for name, frame in frames.items() if frame is not None]
    chosen = choose_table(request, present, "posterior" if "posterior" in present else None)
    priors = {
        name: described(prior)
        for name, prior in (_stored(result, "priors") or {}).items()
        if hasattr(prior, "get_instantiation_dict")
    }
    sampled = result.search_parameter_keys or []
    table = as_bilby_result(from_pandas(frames[chosen], request), priors, sampled)
    return replace(
        table, chosen=chosen, provenance="posterior" if chosen == "posterior" else "nested"
    )


def _stored(result: Any, name: str) -> Any:
    """bilby raises an error for a part that a result lacks."""
    try:
        return getattr(result, name)
    except ValueError:
        return None


def from_emcee_run(run: Any, request: Request) -> Table:
    backend = getattr(run, "backend", run)
    if not (backend.initialized and backend.iteration):
        raise InputError(f"{request.name} has stored no steps. Run the sampler first.")
    table = from_emcee("emcee", backend.get_chain(), backend.get_log_prob(), backend.get_blobs())
    names = {}
    for name, places in getattr(run, "parameter_names", {}).items():
        for position, place in enumerate(np.atleast_1d(places)):
            given = f"{name}[{position}]" if np.ndim(places) else name
            names[f"x{place + 1}"] = given
    others = table.columns.keys() - names.keys()
    names = {old: free_name(new, others) for old, new in names.items()}
    return replace(table, roles=table.roles | dict.fromkeys(names, "coordinate")).renamed(names)
