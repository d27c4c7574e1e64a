"""How the rows of one origin were drawn: their weights, their chains and their repeats."""

from dataclasses import dataclass, field, replace

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.names import WeightKind
from phystour.read.columns.guesses import LIKELIHOOD, ROW_NUMBER, WEIGHT, is_log_weight
from phystour.read.columns.roles import Roles
from phystour.read.rows import repeats
from phystour.read.rows.chains import (
    Chains,
    declared_chains,
    named_chains,
    recognised_chains,
    split_into_walkers,
)
from phystour.read.rows.weights import check_weights, read_weights, weight_column
from phystour.read.table import Columns, Table
from phystour.settings.reading import ReadSettings


@dataclass(frozen=True)
class Draws:
    weights: Floats
    weight_column: str | None
    kind: WeightKind
    chains: Chains | None
    points: Ints | None
    """Per row, the first row that it copies. None when nothing is to be merged."""
    notes: list[str] = field(default_factory=list)


def find_draws(
    columns: Columns, about: Table, roles: Roles, settings: ReadSettings, wanted: Bools
) -> Draws:
    weights, notes = np.ones(len(wanted)), []
    if name := weight_column(columns, about, roles, settings):
        weights = read_weights(columns, name)
        check_weights(weights, wanted, name)
        weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0.0)
        notes += [f"The column {name} is read as ln(weight)."] * is_log_weight(name)
    elif settings.weight is None:
        unused = [key for key in columns if roles.found[key] is WEIGHT and key in roles.dropped]
        notes += [f"The rows are not weighted: {key} is in 'columns.drop'." for key in unused]
    # A sampler's counters and statistics can change while it stays at one point.
    state = [
        column
        for key, column in columns.items()
        if key != name
        and roles.found[key] is not ROW_NUMBER
        and (roles.found[key].role != "statistic" or roles.found[key] is LIKELIHOOD)
    ] or list(columns.values())
    independent = settings.chain is False or settings.weight_kind in ("counts", "importance")
    chains = None if independent else declared_chains(columns, about, settings)
    may_be_chains = not independent and about.provenance != "nested"
    if chains is None and may_be_chains and about.provenance == "table":
        chains = named_chains(columns, roles, notes)
    if chains is None and may_be_chains:
        chains = recognised_chains(columns, roles, settings, notes)
        if chains and about.provenance != "table":
            chains = replace(chains, raw=False)
    elif chains and about.provenance != "raw_chains":
        chains = split_into_walkers(chains, columns, roles, notes)
    points = None
    if chains and chains.certain:
        points = repeats.first_of_repeats(state, chains.codes)
    elif settings.weight_kind != "counts":
        points = repeats.first_of_copies(state, chains.codes if chains else None)
    kind: WeightKind = "importance" if name or points is not None else "counts"
    return Draws(
        weights, name, "chain" if chains else settings.weight_kind or kind, chains, points, notes
    )
