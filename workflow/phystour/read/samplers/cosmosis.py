"""CosmoSIS's text output, with the run's settings in comments (Zuntz et al., arXiv:1409.3409)."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError
from phystour.core.wording import counted, listed
from phystour.read.formats.text.lines import is_comment, numbered_lines
from phystour.read.formats.text.reader import read_text
from phystour.read.priors.cosmosis import cosmosis_prior
from phystour.read.samplers.chain_files import stack_chains
from phystour.read.samplers.cut_lines import read_finished_lines
from phystour.read.table import Request, Table, numbers

_SETTING = re.compile(r"#(\w+)=(\S+)")
_NESTED = ("multinest", "polychord", "dynesty", "nautilus")
_WRITE_SEVERAL_SETS = ("multinest", "polychord", "pmc")
_MARKOV = ("metropolis", "pymc", "emcee", "zeus", "kombine")
_GRIDS = ("grid", "snake")
_WEIGHT = re.compile(r"(old_)*(log_)?weight( \(\d+\))?", re.IGNORECASE)


def read_cosmosis(requests: list[Request]) -> Table:
    """Under MPI, the Metropolis sampler writes one file for each chain."""
    if len(requests) > 1:
        return stack_chains(requests, _read_file)
    table = read_finished_lines(requests[0], _read_file)
    if table.provenance == "raw_chains" and table.chain is None:
        return table.adding("chain", np.zeros(table.rows, np.int64), "chain")
    return table


def _read_file(request: Request) -> Table:
    settings, header, rows, last_set_end = {}, [], 0, 0
    for _, line in islice(numbered_lines(request), request.rows.stop):
        rows += not is_comment(line)
        if not rows:
            header.append(line)
        if match := _SETTING.match(line):
            settings[match[1]] = match[2]
            last_set_end = rows if match[1] == "nsample" else last_set_end
    sampler = settings.get("sampler")
    table = replace(read_text(replace(request, header=1)), format="CosmoSIS output")
    table = replace(table, prior=cosmosis_prior(header, table.columns))
    if sampler in _WRITE_SEVERAL_SETS and "nsample" in settings:
        table = _last_set(table, int(settings["nsample"]), last_set_end or table.rows)
    # Parameters are named section--name; the other columns are the sampler's own.
    own = [name for name in table.columns if "--" not in name and request.names is None]
    table = replace(table, roles=dict.fromkeys(own, "statistic"))
    if settings.get("n_varied", "").isdigit():
        # The sampled parameters come first, then those of `extra_output`.
        extra = list(table.columns)[int(settings["n_varied"]) :]
        table = replace(table, parameter_roles=dict.fromkeys(extra, "derived"))
    if sampler in _GRIDS:
        return _weighted_by_posterior(request, table)
    table = _with_total_weight(table)
    if sampler in _MARKOV and "walkers" in settings:
        table = table.adding("walker", np.arange(table.rows) % int(settings["walkers"]), "chain")
    if sampler in _MARKOV:
        return replace(table, provenance="raw_chains")
    if sampler == "apriori":
        return table.noting("The apriori sampler's rows are drawn from the prior.")
    return replace(table, provenance="nested") if sampler in _NESTED else table


def _last_set(table: Table, size: int, end: int) -> Table:
    """The whole set is written again as the run goes on, and only the last full one counts."""
    columns = {name: column[:end] for name, column in table.columns.items()}
    last = replace(table, columns=columns).without_warm_up(max(end - size, 0))
    if not (stale := table.rows - last.rows):
        return table
    note = f"The warm-up is {counted(stale, 'row')} from other stages of the run."
    return replace(last.noting(note), warm_up_rows=stale)


def _weighted_by_posterior(request: Request, table: Table) -> Table:
    """The cells of a grid are equally large. Early versions call the log-posterior `like`."""
    named = {name.lower(): name for name in table.columns}
    wanted = ["post"] if "post" in named else ["like", "prior"]
    terms = [named[name] for name in wanted if name in named]
    if wanted[0] not in named:
        raise InputError(f"{request.name} is a grid, but has no column post or like to weight it.")
    logs = np.sum([numbers(table.columns[name]) for name in terms], axis=0)
    table = table.adding("weight", _exponentiated(logs), "weight")
    note = f"The rows are the points of a grid, so each is weighted by exp({' + '.join(terms)})."
    return replace(table.noting(note), provenance="nested")


def _with_total_weight(table: Table) -> Table:
    """The importance sampler keeps the weights of the run it started from beside its own."""
    factors: dict[str, Floats] = {}
    with np.errstate(divide="ignore", invalid="ignore"):
        for name in filter(_WEIGHT.fullmatch, table.columns):
            values = numbers(table.columns[name])
            logs = values if "log" in name.lower() else np.log(values)
            # A sampler can write the same weights twice, once as logarithms.
            if not any(_differ_by_a_constant(logs, other) for other in factors.values()):
                factors[name] = logs
    if len(factors) < 2:
        weight = next(iter(factors), None)
        return replace(table, weight=weight, roles=table.roles | dict.fromkeys(factors, "weight"))
    total = _exponentiated(np.sum(list(factors.values()), axis=0))
    table = table.adding("total_weight", total, "weight")
    return table.noting(f"The column {table.weight} combines {listed(factors)}.")


def _differ_by_a_constant(first: Floats, second: Floats) -> bool:
    differences = (first - second)[np.isfinite(first - second)]
    return differences.size > 1 and bool(np.ptp(differences) < 1e-3)


def _exponentiated(logs: Floats) -> Floats:
    """A point at which the pipeline failed has no logarithm, and no weight."""
    return np.nan_to_num(np.exp(logs - logs[np.isfinite(logs)].max(initial=-np.inf)), posinf=0)
