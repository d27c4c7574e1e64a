"""Which rows of one origin belong to which Markov chain, whether declared or recognised."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from phystour.arrays import Ints
from phystour.errors import InputError
from phystour.read import convergence, repeats
from phystour.read.guesses import CHAIN, ROW_NUMBER, plain_name
from phystour.read.roles import Roles
from phystour.read.table import Columns, Table, counted, is_numeric, numbers
from phystour.read.wandering import count_wanderers
from phystour.settings.reading import ReadSettings

_FEWEST_CHAIN_REPEATS = 10
_MOST_ENSEMBLES = 64
_INFERRED = (
    "so the sample size comes from the autocorrelation. No burn-in is removed unless 'chain' or "
    "'burn_in' is set; 'chain: false' treats the rows as independent."
)


@dataclass(frozen=True)
class Chains:
    codes: Ints
    names: list[str]
    certain: bool = False
    """The format or the user says that these are chains; otherwise only the rows suggest it."""
    raw: bool = False
    """Their burn-in is still there."""


def declared_chains(columns: Columns, about: Table, settings: ReadSettings) -> Chains | None:
    name = settings.chain if isinstance(settings.chain, str) else about.chain
    if not (name or settings.chain or settings.weight_kind == "chain"):
        return None
    if about.provenance == "nested":
        raise InputError("Nested samples are no Markov chain; remove 'chain' or 'weight_kind'.")
    raw = about.provenance == "raw_chains" or (about.provenance == "table" and bool(settings.chain))
    if name is None:
        return _one_chain(len(next(iter(columns.values()))), certain=True, raw=raw)
    codes, names = _chain_codes(columns[name], name)
    if (codes < 0).any():
        raise InputError(f"Row {np.argmin(codes) + 1} has no value in the chain column, {name}.")
    if isinstance(settings.chain, str) and 2 * len(names) > len(codes):
        raise InputError(
            f"The column {name} has {len(names):,} values in {len(codes):,} rows, so it cannot "
            "say which chain a row belongs to. For one chain, set 'chain: true'."
        )
    return Chains(codes, names, True, raw)


def named_chains(columns: Columns, roles: Roles, notes: list[str]) -> Chains | None:
    for name in roles.having("label"):
        if CHAIN.fullmatch(plain_name(name)) and is_numeric(columns[name]):
            codes, names = _chain_codes(columns[name], name)
            if codes.min() >= 0 and len(codes) >= 10 * len(names):
                numbered = counted(len(names), "chain")
                notes.append(f"The column {name} numbers {numbered}, {_INFERRED}")
                return Chains(codes, names)
    return None


def chains_by_order(
    columns: Columns, roles: Roles, state: list[pd.Series], chains: Chains | None, notes: list[str]
) -> Chains | None:
    """Finds a chain by its steps, and splits each flattened ensemble into its walkers."""
    rows = len(state[0])
    members = convergence.split_chains(chains.codes) if chains else [np.arange(rows)]
    if len(members) > _MOST_ENSEMBLES:
        return chains
    counts = [repeats.count_walkers(state, member) for member in members]
    if min(counts) == 1 and (chains or not _describes_its_rows(columns, roles)):
        coordinates = [columns[name] for name in roles.having("coordinate")]
        counts = _wanderers_per_chain(coordinates, members)
        if counts == [1] and chains is None:
            notes.append(f"The rows follow each other as in a Markov chain, {_INFERRED}")
            return _one_chain(rows)
    if min(counts) <= 1:
        return chains
    codes, names = np.empty(rows, np.int64), list[str]()
    for number, (member, count) in enumerate(zip(members, counts, strict=True)):
        codes[member] = len(names) + np.arange(len(member)) % count
        parent = f" of {chains.names[number]}" if chains and len(members) > 1 else ""
        names += [f"walker {walker}{parent}" for walker in range(count)]
    notes.append(
        f"Rows that lie {counts[0]} apart are alike, so they are read as the steps of "
        f"{len(names):,} interleaved walkers; 'chain: false' treats them as independent."
        + " No burn-in is removed unless 'chain' or 'burn_in' is set."
        * (chains is None)
    )
    return Chains(codes, names, bool(chains and chains.certain), bool(chains and chains.raw))


def chain_by_repeats(columns: Columns, points: Ints, notes: list[str]) -> Chains | None:
    moves, copies = np.unique(points, return_counts=True)
    if (copies > 1).sum() < max(_FEWEST_CHAIN_REPEATS, repeats.SHARE_IN_A_CHAIN * len(moves)):
        return None
    # Resampled nested samples repeat too, but in order of likelihood.
    floats = (column for column in columns.values() if column.dtype.kind == "f")
    measured = (numbers(column.take(moves[:20_000])) for column in floats)
    if any(repeats.is_sorted(v) and not np.all(v == np.round(v)) for v in measured):
        return None
    notes.append(f"Rows often repeat the row before, as in a Metropolis chain, {_INFERRED}")
    return _one_chain(len(points))


def _one_chain(rows: int, certain: bool = False, raw: bool = False) -> Chains:
    return Chains(np.zeros(rows, np.int64), ["the chain"], certain, raw)


def _chain_codes(column: pd.Series, name: str) -> tuple[Ints, list[str]]:
    codes, levels = pd.factorize(column, sort=True)
    texts = (f"{level:g}" if isinstance(level, float) else str(level) for level in levels)
    return codes.astype(np.int64), [f"{name} {text}" for text in texts]


def _describes_its_rows(columns: Columns, roles: Roles) -> bool:
    """A sampler does not name or classify its rows; a table that does is a catalogue."""
    return any(
        guess.role in ("label", "identifier")
        and guess is not ROW_NUMBER
        and columns[name].iloc[:: len(columns[name]) // 1000 + 1].nunique() > 1
        for name, guess in roles.found.items()
    )


def _wanderers_per_chain(coordinates: list[pd.Series], members: list[Ints]) -> list[int]:
    first = count_wanderers(coordinates, members[0])
    if first <= 1 or len(members) == 1:
        return [first]
    # Ensembles that disagree are worth no more for having many walkers each.
    equal = np.ones(len(coordinates[0]))
    r_hats = (convergence.r_hat(numbers(column), equal, members) for column in coordinates)
    if any(r_hat > convergence.AGREEMENT for r_hat in r_hats):
        return [1]
    return [first, *(count_wanderers(coordinates, member) for member in members[1:])]
