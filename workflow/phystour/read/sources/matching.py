"""Gives the parameters of several posteriors the names and scales that they have in the first."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from phystour.core.dataset import ColumnMetadata
from phystour.core.wording import listed
from phystour.read.columns.synonyms import quantities, stored_scale
from phystour.read.table import Table, is_numeric


def matched(table: Table, earlier: Sequence[Table], fixed: Collection[str] = ()) -> Table:
    """`earlier` have been matched among themselves. The `fixed` columns keep their names."""
    known = {key: name for one in reversed(earlier) for name, key in quantities(one).items()}
    present = {name for one in earlier for name in one.columns}
    own = quantities(table)
    names = {
        name: known[key]
        for name, key in own.items()
        if key in known and name not in (*present, *fixed) and known[key] not in table.columns
    }
    if names:
        pairs = listed((f"{old} as {new}" for old, new in names.items()), most=60)
        # A new name must not change the scale on which a column is taken to be stored.
        scales = {
            new: (stored_scale(table, old), stored_scale(table, old))
            for old, new in names.items()
            if stored_scale(table, old) != stored_scale(table.renamed({old: new}), new)
        }
        table = table.renamed(names).noting(f"Matched by meaning, and so renamed: {pairs}.")
        meanings = {new: own[old] for old, new in names.items()}
        table = replace(table, meanings=meanings, rescaled=table.rescaled | scales)
    for name in [name for name, column in table.columns.items() if is_numeric(column)]:
        first = next((one for one in earlier if name in one.columns), None)
        if first and (scale := stored_scale(first, name)) != stored_scale(table, name):
            label = first.metadata.get(name, ColumnMetadata()).label
            table = _rescaled(table, name, scale, label)
    return table


def _rescaled(table: Table, name: str, scale: float, label: str | None) -> Table:
    stored = stored_scale(table, name)
    factor = scale / stored
    known = table.metadata.get(name, ColumnMetadata())
    lower, upper, period = (
        end and end * factor for end in (known.lower, known.upper, known.period)
    )
    metadata = replace(known, label=label, lower=lower, upper=upper, period=period)
    return replace(
        table,
        columns=table.columns | {name: table.columns[name] * factor},
        metadata=table.metadata | {name: metadata},
        rescaled=table.rescaled | {name: (stored, scale)},
    ).noting(f"{name} is multiplied by {factor:g} to match, as it is stored on another scale.")
