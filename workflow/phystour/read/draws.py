"""How the rows of one origin were drawn: their weights, their chains and their repeats."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from phystour.arrays import Bools, Floats, Ints
from phystour.errors import InputError
from phystour.names import WeightKind
from phystour.read import repeats
from phystour.read.convergence import split_chains
from phystour.read.guesses import CHAIN, LIKELIHOOD, ROW_NUMBER, WEIGHT, is_log_weight, plain_name
from phystour.read.roles import Roles
from phystour.read.table import Columns, Table, counted, is_numeric, numbers
from phystour.read.weights import check_weights, read_weights, weight_column
from phystour.settings.reading import ReadSettings

# A table is taken for a Metropolis chain when this share of its points, and this many, repeat.
_CHAIN_REPEATS = 0.05
_FEWEST_CHAIN_REPEATS = 10
_MOST_ENSEMBLES = 64


@dataclass(frozen=True)
class Chains:
    codes: Ints
    names: list[str]
    certain: bool
    """The format or the user says that these are chains; otherwise only the rows suggest it."""
    raw: bool
    """Their burn-in is still there."""


@dataclass(frozen=True)
class Draws:
    weights: Floats
    weight_column: str | None
    kind: WeightKind
    chains: Chains | None
    points: Ints | None
    """Per row, the first row of its run of repeats. None when nothing is to be merged."""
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
    chains = None if independent else _declared_chains(columns, about, settings)
    may_be_chains = not independent and about.provenance != "nested"
    if chains is None and may_be_chains and about.provenance == "table":
        chains = _named_chains(columns, roles, notes)
    if may_be_chains and about.provenance != "raw_chains":
        chains = _with_walkers(state, chains, notes)
    points = None
    if settings.weight_kind != "counts":
        codes, certain = (chains.codes, chains.certain) if chains else (None, False)
        points = repeats.first_of_repeats(state, codes, certain)
    if points is not None and chains is None and may_be_chains and _is_chain(columns, points):
        chains = Chains(np.zeros(len(weights), np.int64), ["the chain"], certain=False, raw=False)
        notes.append(
            "Rows often repeat the row before, as in a Metropolis chain, so the sample size comes "
            "from the autocorrelation. No burn-in is removed unless 'chain' or 'burn_in' is set; "
            "'chain: false' treats the rows as independent."
        )
    kind: WeightKind = "importance" if name or points is not None else "counts"
    return Draws(
        weights, name, "chain" if chains else settings.weight_kind or kind, chains, points, notes
    )


def _declared_chains(columns: Columns, about: Table, settings: ReadSettings) -> Chains | None:
    name = settings.chain if isinstance(settings.chain, str) else about.chain
    if not (name or settings.chain or settings.weight_kind == "chain"):
        return None
    if about.provenance == "nested":
        raise InputError("Nested samples are no Markov chain; remove 'chain' or 'weight_kind'.")
    raw = about.provenance == "raw_chains" or (about.provenance == "table" and bool(settings.chain))
    if name is None:
        rows = len(next(iter(columns.values())))
        return Chains(np.zeros(rows, np.int64), ["the chain"], True, raw)
    codes, names = _chain_codes(columns[name], name)
    if (codes < 0).any():
        raise InputError(f"Row {np.argmin(codes) + 1} has no value in the chain column, {name}.")
    if isinstance(settings.chain, str) and 2 * len(names) > len(codes):
        raise InputError(
            f"The column {name} has {len(names):,} values in {len(codes):,} rows, so it cannot "
            "say which chain a row belongs to. For one chain, set 'chain: true'."
        )
    return Chains(codes, names, True, raw)


def _named_chains(columns: Columns, roles: Roles, notes: list[str]) -> Chains | None:
    for name in roles.having("label"):
        if CHAIN.fullmatch(plain_name(name)) and is_numeric(columns[name]):
            codes, names = _chain_codes(columns[name], name)
            if codes.min() >= 0 and len(codes) >= 10 * len(names):
                notes.append(
                    f"The column {name} numbers {counted(len(names), 'chain')}, so the sample size "
                    "comes from the autocorrelation. No burn-in is removed unless 'chain' or "
                    "'burn_in' is set; 'chain: false' treats the rows as independent."
                )
                return Chains(codes, names, certain=False, raw=False)
    return None


def _chain_codes(column: pd.Series, name: str) -> tuple[Ints, list[str]]:
    codes, levels = pd.factorize(column, sort=True)
    texts = (f"{level:g}" if isinstance(level, float) else str(level) for level in levels)
    return codes.astype(np.int64), [f"{name} {text}" for text in texts]


def _with_walkers(state: list[pd.Series], chains: Chains | None, notes: list[str]) -> Chains | None:
    """Splits each chain that is really a flattened ensemble into its walkers."""
    rows = len(state[0])
    members = split_chains(chains.codes) if chains else [np.arange(rows)]
    if len(members) > _MOST_ENSEMBLES:
        return chains
    counts = [repeats.count_walkers(state, member) for member in members]
    if min(counts) == 1:
        return chains
    codes, names = np.empty(rows, np.int64), list[str]()
    for number, (member, count) in enumerate(zip(members, counts, strict=True)):
        codes[member] = len(names) + np.arange(len(member)) % count
        parent = f" of {chains.names[number]}" if chains and len(members) > 1 else ""
        names += [f"walker {walker}{parent}" for walker in range(count)]
    notes.append(
        f"Rows recur {counts[0]} rows apart, so they are read as the steps of "
        f"{len(names):,} interleaved walkers; 'chain: false' treats them as independent."
        + " No burn-in is removed unless 'chain' or 'burn_in' is set."
        * (chains is None)
    )
    return Chains(codes, names, bool(chains and chains.certain), bool(chains and chains.raw))


def _is_chain(columns: Columns, points: Ints) -> bool:
    """Resampled nested samples repeat too, but in order of likelihood."""
    moves, copies = np.unique(points, return_counts=True)
    if (copies > 1).sum() < max(_FEWEST_CHAIN_REPEATS, _CHAIN_REPEATS * len(moves)):
        return False
    floats = (column for column in columns.values() if column.dtype.kind == "f")
    measured = (numbers(column.take(moves[:20_000])) for column in floats)
    return not any(repeats.is_sorted(v) and not np.all(v == np.round(v)) for v in measured)
