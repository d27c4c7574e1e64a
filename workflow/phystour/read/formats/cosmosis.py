"""CosmoSIS's text output, with the run's settings in comments (Zuntz et al., arXiv:1409.3409)."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from phystour.read.formats.lines import numbered_lines
from phystour.read.formats.text import read_text
from phystour.read.table import Request, Table, numbers

_SETTING = re.compile(r"#(\w+)=(\S+)")
_NESTED = ("multinest", "polychord", "dynesty", "nautilus")
_WRITE_SEVERAL_SETS = ("multinest", "polychord", "pmc")
_MARKOV = ("metropolis", "emcee", "zeus")
_WEIGHTS = ("weight", "log_weight", "old_weight", "old_log_weight")
_STATISTICS = ("post", "old_post", "old_like", "old_prior")


def read_cosmosis(request: Request) -> Table:
    lines = islice(numbered_lines(request), request.rows.stop)
    settings = {match[1]: match[2] for _, line in lines if (match := _SETTING.match(line))}
    sampler = settings.get("sampler")
    table = replace(read_text(replace(request, header=1)), format="CosmoSIS output")
    table = _with_total_weight(table)
    if sampler in _WRITE_SEVERAL_SETS and "nsample" in settings:
        # The whole set is written again as the run goes on, and only the last one counts.
        stale = max(table.rows - int(settings["nsample"]), 0)
        columns = {name: one[stale:].reset_index(drop=True) for name, one in table.columns.items()}
        note = f"The first {stale:,} rows are from earlier stages of the run, and count as warm-up."
        notes = table.notes + [note] * bool(stale)
        table = replace(table, columns=columns, warm_up_rows=stale, notes=notes)
    if sampler in _MARKOV:
        walkers = np.arange(table.rows) % int(settings.get("walkers", 1))
        name = "walker" if "walkers" in settings else "chain"
        return replace(table.adding(name, walkers, "chain"), provenance="raw_chains")
    return replace(table, provenance="nested") if sampler in _NESTED else table


def _with_total_weight(table: Table) -> Table:
    """The importance sampler keeps the weights of the run it started from apart from its own."""
    statistics = [name for name in table.columns if name.lower() in _STATISTICS]
    factors = [name for name in _WEIGHTS if name in table.columns]
    several = len(factors) > 1 and factors[-1].startswith("old")
    table = replace(table, roles=dict.fromkeys(statistics + factors * several, "statistic"))
    if not several:
        return table
    own, old = (numbers(table.columns[name]) for name in (factors[0], factors[-1]))
    with np.errstate(divide="ignore"):
        own = own if "log" in factors[0] else np.log(own)
        logs = own + (old if "log" in factors[-1] else np.log(old))
    table = table.adding("total_weight", np.exp(logs - np.nanmax(logs)), "weight")
    note = f"The column {table.weight} combines {factors[0]} and {factors[-1]}."
    return replace(table, notes=[*table.notes, note])
