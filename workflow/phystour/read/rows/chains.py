"""Which rows of one origin belong to which chain, whether declared or recognised."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from phystour.chains import convergence, dependence
from phystour.chains.dependence import Dependence
from phystour.core.arrays import Floats, Ints, rows_by_code
from phystour.core.autocorrelation import have_mixed
from phystour.core.copies import refined
from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.read.columns.guesses import CHAIN, ROW_NUMBER, plain_name
from phystour.read.columns.roles import Roles
from phystour.read.table import Columns, Table, is_numeric, numbers
from phystour.settings.reading import ReadSettings

_MAX_ENSEMBLES, _MAX_LABELS = 64, 16
# The test looks at this much of each end of a table.
_MAX_ROWS, _MAX_CELLS = 20_000, 1_000_000
_SORTED_STRETCH = 200
_CONSEQUENCE = (
    "so the sample size comes from the autocorrelation; 'chain: false' treats the rows as "
    "independent."
)


@dataclass(frozen=True)
class Chains:
    codes: Ints
    names: list[str]
    certain: bool = False
    """The format or the user says that these are chains; otherwise only the rows suggest it."""
    raw: bool = False
    """Their burn-in may still be there."""
    apart: bool = False
    """They are groups of rows, which need not agree."""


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


def recognised_chains(
    columns: Columns, roles: Roles, settings: ReadSettings, notes: list[str]
) -> Chains | None:
    """Of a table that declares none."""
    coordinates = [numbers(columns[name]) for name in roles.having("coordinate")]
    others = {
        name: column
        for name, column in columns.items()
        if roles.of[name].role in ("label", "identifier") and roles.found[name] is not ROW_NUMBER
    }
    # Those that the settings name come first, since the group is among them.
    chosen = sorted(others, key=lambda name: roles.of[name] is roles.found[name])[:_MAX_LABELS]
    labels = {name: others[name] for name in chosen}
    if (found := _dependence(coordinates, labels, np.arange(len(coordinates[0])))) is None:
        return None
    # Whoever asks for a burn-in has a sampler's rows, and their sorted column is its clock.
    found = replace(found, is_sorted=False) if settings.burn_in else found
    chains = _one_chain(len(coordinates[0]), raw=not found.is_sorted)
    if found.walkers > 1:
        chains = _walkers(chains, [found.walkers], notes)
    else:
        within = ""
        if found.label is not None:
            name = chosen[found.label]
            chains = Chains(
                *_chain_codes(labels[name].astype("str").fillna("none"), name), raw=True
            )
            within = f" with the same {name}"
        notes.append(f"Neighbouring rows{within} are alike, as in a Markov chain, {_CONSEQUENCE}")
    return _by_group(chains, found, coordinates, labels)


def named_chains(columns: Columns, roles: Roles, notes: list[str]) -> Chains | None:
    for name in roles.having("label"):
        if CHAIN.fullmatch(plain_name(name)) and is_numeric(columns[name]):
            codes, names = _chain_codes(columns[name], name)
            if codes.min() >= 0 and len(codes) >= dependence.MIN_ROWS_PER_SERIES * len(names):
                numbered = counted(len(names), "chain")
                notes.append(f"The column {name} numbers {numbered}, {_CONSEQUENCE}")
                return Chains(codes, names, raw=True)
    return None


def split_into_walkers(chains: Chains, columns: Columns, roles: Roles, notes: list[str]) -> Chains:
    """Each of the chains may be a flattened ensemble."""
    members, counts = rows_by_code(chains.codes), []
    if len(members) > _MAX_ENSEMBLES:
        return chains
    coordinates = [numbers(columns[name]) for name in roles.having("coordinate")]
    for member in members:
        if (found := _dependence(coordinates, {}, member)) is None or found.walkers == 1:
            return chains
        counts.append(found.walkers)
    # Ensembles that disagree are worth no more for having many walkers each.
    equal = np.ones(len(chains.codes))
    r_hats = (convergence.r_hat(column, equal, members) for column in coordinates)
    if len(members) > 1 and any(r_hat > convergence.AGREEMENT for r_hat in r_hats):
        return chains
    return _walkers(chains, counts, notes)


def _dependence(coordinates: list[Floats], labels: Columns, rows: Ints) -> Dependence | None:
    for window in [rows[-_MAX_ROWS:], rows[:_MAX_ROWS]][: 1 + (len(rows) > 1.5 * _MAX_ROWS)]:
        chosen = coordinates[:: len(coordinates) * len(window) // _MAX_CELLS + 1]
        described = [column.take(window) for column in labels.values()]
        if found := dependence.find_dependence(
            [column[window] for column in chosen],
            [_codes(column) for column in described],
            [numbers(column) for column in described if is_numeric(column)],
        ):
            return found
    return None


def _walkers(chains: Chains, counts: list[int], notes: list[str]) -> Chains:
    codes, names = np.empty_like(chains.codes), list[str]()
    for member, count, name in zip(rows_by_code(chains.codes), counts, chains.names, strict=True):
        codes[member] = len(names) + np.arange(len(member)) % count
        names += [f"walker {one}" + f" of {name}" * (len(counts) > 1) for one in range(count)]
    notes.append(
        f"Rows that lie {counts[0]} apart are alike, so they are read as the steps of "
        f"{len(names):,} interleaved walkers; 'chain: false' treats them as independent."
    )
    return replace(chains, codes=codes, names=names)


def _by_group(
    chains: Chains, found: Dependence, coordinates: list[Floats], labels: Columns
) -> Chains:
    """Each group as a chain of its own, provided that the groups are long enough to mix. Otherwise
    a label could cut one slow chain into many pieces that each seem to have settled."""
    rows = len(chains.codes)
    runs = (dependence.starts_of_runs(_codes(column)) for column in labels.values())
    cuts = np.any([np.arange(rows) == 0, *filter(dependence.has_long_runs, runs)], axis=0)
    # Along a sorted column the level drifts, so each stretch of rows is a group.
    lengths = (_SORTED_STRETCH, rows // dependence.STRETCHES) if found.is_sorted else (rows,)
    for length in lengths:
        starts = cuts | (np.arange(rows) % length == 0)
        if starts.sum() == 1 and found.label is None:
            break
        codes = refined(chains.codes, np.cumsum(starts))
        if have_mixed(coordinates, rows_by_code(codes)):
            names = [f"part {number + 1}" for number in range(codes.max() + 1)]
            return replace(chains, codes=codes, names=names, apart=True)
    return chains


def _codes(column: pd.Series) -> Ints:
    return pd.factorize(column, use_na_sentinel=False)[0]


def _one_chain(rows: int, certain: bool = False, raw: bool = False) -> Chains:
    return Chains(np.zeros(rows, np.int64), ["the chain"], certain, raw)


def _chain_codes(column: pd.Series, name: str) -> tuple[Ints, list[str]]:
    codes, levels = pd.factorize(column, sort=True)
    texts = (f"{level:g}" if isinstance(level, float) else str(level) for level in levels)
    return codes.astype(np.int64), [f"{name} {text}" for text in texts]
