"""A Dataset from bare arrays, with the decisions on its rows that a file gets."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from phystour.core.arrays import as_codes, as_floats, as_weights
from phystour.core.dataset import Account, Dataset, Groups
from phystour.core.errors import InputError, unknown_name
from phystour.core.names import WeightKind
from phystour.read.assembly import sift_draws, size_notes
from phystour.read.columns.guesses import BY_ROLE
from phystour.read.columns.roles import Roles
from phystour.read.rows.gaps import Ledger
from phystour.read.sources.origins import Origin, Sources
from phystour.read.table import Table, default_names
from phystour.settings.reading import ReadSettings


def dataset_from_arrays(
    values: ArrayLike,
    columns: Sequence[str] | None = None,
    weights: ArrayLike | None = None,
    weight_kind: WeightKind | None = None,
    chains: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Dataset:
    """Every column is a coordinate, even a constant one; a 1-D array is one column.

    `values.index - 1` are the positions of the rows that are kept. The others have a gap or no
    weight, are burn-in, or were merged into the weight of the row that they copy.
    """
    array = as_floats(values, "The table")
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(f"The table must have rows and columns; its shape is {array.shape}.")
    rows = len(array)
    array = array.reshape(rows, -1)
    names = default_names(array.shape[1]) if columns is None else list(columns)
    if len(names) != array.shape[1] or len(set(names)) < len(names):
        raise InputError(f"Give each column a name of its own; the table has {array.shape[1]}.")
    if weight_kind not in (None, *get_args(WeightKind)):
        raise unknown_name("weight_kind", str(weight_kind), get_args(WeightKind))
    if chains is not None and weight_kind not in (None, "chain"):
        raise InputError(f"'chains' contradicts the weight_kind '{weight_kind}'.")

    series = (pd.Series(column, copy=False) for column in array.T)
    roles = dict.fromkeys(names, "coordinate")
    table = Table("array", dict(zip(names, series, strict=True)), roles=roles)
    if weights is not None:
        table = table.adding("weight", as_weights(weights, rows), "weight")
    if chains is not None:
        table = table.adding("chain", as_codes(chains, rows, "chains"), "chain")
    if groups is not None:
        table = table.adding("group", as_codes(groups, rows, "groups"), "label")
    guesses = {name: BY_ROLE[role] for name, role in table.roles.items()}
    ledger = Ledger(np.ones(rows, bool))
    ledger.leave_out("a gap", np.any(~np.isfinite(array), axis=1))
    if not ledger.kept.any():
        raise InputError("No row is free of gaps and infinities.")
    pool, r_hat, notes = sift_draws(
        Sources(table, [Origin("array", slice(0, rows), table)]),
        Roles(guesses, guesses, frozenset(names), frozenset()),
        ReadSettings.model_construct(source=[], weight_kind=weight_kind, chain=table.chain),
        ledger,
    )
    if not ledger.kept.any():
        raise InputError("Every row that is free of gaps has the weight zero.")
    points, used = pool.points(ledger.kept), int(ledger.kept.sum())
    # In a file's memory order, or sums would round differently.
    kept = np.asfortranarray(array if len(points.rows) == rows else array[points.rows])
    sampling, index = pool.sampling(points, kept), pd.Index(points.rows + 1)
    notes += size_notes(pool, sampling, used)
    return Dataset(
        pd.DataFrame(kept, index, names, copy=False),
        sampling,
        pd.DataFrame(index=index),
        Account("array", rows, used, {}, names, ledger.left_out, {}, roles, r_hat, notes),
        groups=None if groups is None else _groups(np.asarray(groups)[points.rows]),
        merged=pool.merged(ledger.kept),
    )


def _groups(labels: ArrayLike) -> Groups:
    codes = as_codes(labels, np.size(labels), "groups")
    names = np.asarray(labels)[np.unique(codes, return_index=True)[1]]
    return Groups("group", list(map(str, names)), codes, derived=False)
