"""Markov chains in GetDist's layout: CosmoMC, Cobaya, MontePython and others.

Each row is a weight, minus the log-posterior, and the parameters (Lewis, arXiv:1910.13970).
"""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.read.columns.guesses import is_whole
from phystour.read.formats.text.lines import SPACES, is_comment, numbered_lines
from phystour.read.formats.text.reader import read_text
from phystour.read.rows.repeats import is_sorted
from phystour.read.samplers.chain_names import (
    parameter_metadata,
    parameter_names,
    sampler_state,
    stated_prior,
    stated_roles,
)
from phystour.read.samplers.cut_lines import read_finished_lines
from phystour.read.sources.runs import CHAIN_ENDING, Run
from phystour.read.table import (
    Provenance,
    Request,
    SettingNeeded,
    Table,
    default_names,
    is_numeric,
    numbers,
    stacked_places,
)


def read_getdist(run: Run, requests: list[Request]) -> Table:
    table = stack_chains(requests, lambda request: _read_chain(run, request))
    if table.warm_up_rows and not table.rows:
        raise InputError(
            f"The chains of {run.root.name} have no steps after the last update of their proposal. "
            "Let them run on, or set 'burn_in' to use earlier steps."
        )
    if table.warm_up_rows:
        table = table.noting(
            f"The {counted(table.warm_up_rows, 'row')} before the proposal's last update are no "
            "Markov chain, and count as warm-up. 'burn_in' overrides this."
        )
    table = replace(table, metadata=parameter_metadata(run), prior=stated_prior(run, table))
    return as_weighted_chains(table, *sampler_state(run))


def as_weighted_chains(table: Table, provenance: Provenance, temperature: float) -> Table:
    weight, minus_log = list(table.columns)[:2]
    roles = table.roles | {weight: "weight", minus_log: "statistic"}
    table = replace(table, roles=roles, weight=weight)
    if provenance == "nested" or _is_nested(table):
        return replace(table, provenance="nested", chain=None)
    if temperature != 1:
        table = _cooled(table, weight, minus_log, temperature)
    return replace(table, provenance=provenance)


def read_lone_chain(request: Request) -> Table:
    """One of Cobaya's chains that was renamed, packed or downloaded."""
    return read_getdist(Run("getdist", request.path, (request.path,)), [request])


def check_is_no_bare_chain(name: str, table: Table) -> None:
    """Without its .paramnames, a chain's weights and likelihood would pass for coordinates."""
    names = list(table.columns)
    if names[:3] != default_names(3) or not all(map(is_numeric, table.columns.values())):
        return
    weights, minus_log = (numbers(table.columns[one]) for one in names[:2])
    counts = is_whole(weights) and weights.min() == 1 and not is_sorted(weights)
    chain = counts and re.search(rf"{CHAIN_ENDING}$", name)
    # MultiNest scales its weights to a sum of 1, and PolyChord to a maximum of 1.
    scaled = weights.min() >= 0 and (weights.max() == 1 or abs(weights.sum() - 1) < 1e-3)
    nested = scaled and name.endswith(".txt") and is_sorted(minus_log)
    if (chain or nested) and not is_whole(minus_log):
        kind, also = ("nested samples", "")
        if not nested:
            kind, also = "a GetDist chain", " and set 'chain: true'"
        raise SettingNeeded(
            f"{name} looks like {kind}, with a weight and a likelihood first, but no "
            ".paramnames file lies beside it. Add that file; or name the columns, starting with "
            f"weight and minuslogpost, in 'columns.names'{also}. If it is a plain table, set "
            "'weight: false'.",
            "columns",
            {"names": ["weight", "minuslogpost", *default_names(len(names) - 2)]},
        )


def stack_chains(requests: list[Request], read: Callable[[Request], Table]) -> Table:
    """One file per chain. Each is called by the number in its file's name."""
    # A chain that has not yet written a row is no reason to refuse the others.
    started = [request for request in requests if _has_rows(request)] or requests[:1]
    tables = [read_finished_lines(request, read) for request in started]
    first = tables[0]
    for request, table in zip(started, tables, strict=True):
        if list(table.columns) != list(first.columns):
            raise InputError(f"{request.name} and {started[0].name} have different columns.")
    found = [re.search(r"(\d{1,9})\.\w+(\.gz)?$", request.name) for request in started]
    labels = [int(match[1]) if match else 1 for match in found]
    if len(set(labels)) < len(labels):
        labels = list(range(1, len(labels) + 1))
    chains = np.repeat(labels, [table.rows for table in tables])
    places = stacked_places(tables)
    columns = {
        name: pd.concat([table.columns.pop(name) for table in tables], ignore_index=True)
        for name in list(first.columns)
    }
    empty = [f"{one.name} has no rows yet." for one in requests if one not in started]
    stacked = replace(
        first,
        columns=columns,
        places=places,
        warm_up_rows=sum(table.warm_up_rows for table in tables),
        cut_lines=sum(table.cut_lines for table in tables),
        notes=[*dict.fromkeys(note for table in tables for note in table.notes), *empty],
    )
    return stacked.adding("chain", chains, "chain")


def read_unnamed(run: Run, request: Request, before: list[str], after: list[str]) -> Table:
    """A file without a header: the parameters, between the sampler's own columns."""
    table = read_text(Request(request.path, request.name, None, SPACES, ".", 0, head=request.head))
    for name, column in table.columns.items():
        if not is_numeric(column):
            text = column[pd.to_numeric(column, errors="coerce").isna()]
            raise InputError(
                f"Row {text.index[0] + 1} of {request.name} has '{text.iloc[0]}' in field "
                f"{name[1:]}, where a number belongs."
            )
    count = len(table.columns) - len(before) - len(after)
    names = list(parameter_names(run)) or default_names(count)
    if len(names) != count or count < 1:
        raise InputError(
            f"{request.name} has {counted(len(table.columns), 'field')} in a line, but "
            f"{len(before) + len(names) + len(after)} are expected: "
            f"{counted(len(names), 'named parameter')} and {', '.join(before + after)}."
        )
    renamed = table.renamed(dict(zip(table.columns, before + names + after, strict=True)))
    return replace(renamed, notes=[], parameter_roles=stated_roles(run))


def _read_chain(run: Run, request: Request) -> Table:
    number, line = next(numbered_lines(request), (0, ""))
    if re.match(r"[#\s]*weight\s", line):
        plain = Request(request.path, request.name, None, SPACES, ".", number, head=request.head)
        return replace(read_text(plain), format="Cobaya chains", parameter_roles=stated_roles(run))
    table = read_unnamed(run, request, ["weight", "minuslogpost"], [])
    montepython = run.root.name.endswith("_") or "__" in request.name
    table = replace(table, format="MontePython chains" if montepython else "GetDist chains")
    if request.whole_chains or request.head:
        return table
    return table.without_warm_up(_rows_before_last_update(request))


def _rows_before_last_update(request: Request) -> int:
    """MontePython marks each update of its proposal, and its own analysis starts at the last."""
    rows = before = 0
    for _, line in numbered_lines(request):
        if not is_comment(line):
            rows += 1
        elif "update proposal" in line:
            before = rows
    return before


def _cooled(table: Table, weight: str, minus_log: str, temperature: float) -> Table:
    """A tempered chain samples, and stores, the posterior to the power of 1 / temperature."""
    stored = table.columns[minus_log]
    exponent = (1 - temperature) * stored
    cooled = {
        weight: table.columns[weight] * np.exp(exponent - exponent.max()),
        minus_log: temperature * stored,
    }
    note = f"The chains ran at temperature {temperature:g}, and are reweighted to 1."
    return replace(table, columns=table.columns | cooled, notes=[*table.notes, note])


def _has_rows(request: Request) -> bool:
    return any(re.match(r"\s*[-+.\d]", line) for _, line in numbered_lines(request))


def _is_nested(table: Table) -> bool:
    """Nested samplers write this layout too, in order of likelihood and without counts."""
    weights, minus_log = list(table.columns.values())[:2]
    likelihood = table.columns.get("chi2", minus_log)
    if not (is_numeric(weights) and is_numeric(likelihood)):
        return False
    counts = is_whole(numbers(weights)) and weights.nunique() > 1
    return not counts and is_sorted(numbers(likelihood))
