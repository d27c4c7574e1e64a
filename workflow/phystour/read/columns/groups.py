"""The groups that colour a dataset's rows."""

import numpy as np
import pandas as pd

from phystour.core.arrays import Ints
from phystour.core.dataset import Groups
from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.read.columns import formulas
from phystour.read.columns.guesses import CHAIN, GROUP, plain_name
from phystour.read.columns.lookup import as_code, group_names
from phystour.read.columns.roles import Roles
from phystour.read.sources.origins import Sources
from phystour.read.table import Columns
from phystour.settings.reading import GroupSettings, ReadSettings
from phystour.settings.syntax import parse

_MAX_GROUPS = 200
_MAX_DEFAULT_GROUPS = 10
_MIN_ROWS_PER_DEFAULT_GROUP = 5
_MIN_SHARE_IN_DEFAULT_GROUPS = 0.9
_MISSING = "(no value)"
# Confidence levels and clusters are made from the coordinates, wherever that was done.
_MADE_FROM_COORDINATES = ("cl", "cluster")


def find_groups(
    sources: Sources, labels: Columns, rows: Ints, roles: Roles, settings: ReadSettings
) -> tuple[Groups | None, list[str]]:
    """`labels` are the columns that are no coordinates; `sources` has those a rule needs."""
    rule, notes = settings.group, []
    if rule is None:
        rule = GroupSettings(column=sources.origin_column or _default_column(labels, roles))
        if rule.column and not sources.origin_column:
            notes.append(f"The rows are grouped by {rule.column}; 'group' chooses otherwise.")
    title = rule.column or rule.where
    if title is None:
        return None, []
    named = [rule.column] if rule.column else parse(title).names.values()
    used = [name for name in named if name in sources.table.columns]
    columns = {name: sources.table.columns[name].take(rows) for name in used}
    columns = {name: column.reset_index(drop=True) for name, column in columns.items()}
    names = (group_names(rule.names_from, title) if rule.names_from else {}) | rule.names
    if rule.column:
        codes, levels = _levels(columns[title], in_order_met=title == sources.origin_column)
    else:
        if not columns:
            raise InputError(f"The group's condition, '{title}', names no column.")
        formulas.condition(title, columns)
        met = formulas.evaluate(title, columns).astype("boolean")
        codes, levels = _levels(~met, in_order_met=False)
        levels = [{"false": "true", "true": "false"}.get(level, level) for level in levels]
        names = {"true": title, "false": "the rest"} | names
    if len(levels) > _MAX_GROUPS:
        raise InputError(
            f"The column {title} has {len(levels):,} values, too many for groups. "
            f"Use a condition, such as '{title} < 1'."
        )
    unnamed = [level for level in levels if level not in names and level != _MISSING]
    if names and unnamed:
        notes.append(f"No name is given for {title} {listed(unnamed)}.")
    # Codes that are given one name become one group.
    merged, titles = pd.factorize(np.array([names.get(level, level) for level in levels]))
    if len(titles) < 2:
        return None, [f"Every row has the same value of {title}, so there are no groups."]
    derived = any(_is_derived(name, roles, settings) for name in used)
    return Groups(rule.title or title, list(map(str, titles)), merged[codes], derived), notes


def find_origins(sources: Sources, rows: Ints) -> Groups | None:
    starts = [origin.rows.start for origin in sources.origins]
    present, codes = np.unique(np.searchsorted(starts, rows, "right") - 1, return_inverse=True)
    if len(present) < 2:
        return None
    names = [sources.origins[number].name for number in present]
    return Groups(sources.origin_column or "origin", names, codes, derived=False)


def _default_column(labels: Columns, roles: Roles) -> str | None:
    named, texts = list[str](), list[str]()
    for name, column in labels.items():
        is_class = GROUP.fullmatch(plain_name(name)) and roles.found[name].role == "label"
        is_text = column.dtype.kind not in "biuf" and not CHAIN.fullmatch(plain_name(name))
        if (is_class or is_text) and column.notna().mean() >= _MIN_SHARE_IN_DEFAULT_GROUPS:
            most = min(_MAX_DEFAULT_GROUPS, len(column) // _MIN_ROWS_PER_DEFAULT_GROUP)
            if 2 <= column.nunique() <= most:
                (named if is_class else texts).append(name)
    return next(iter(named + texts), None)


def _levels(column: pd.Series, in_order_met: bool) -> tuple[Ints, list[str]]:
    codes, values = pd.factorize(column, sort=not in_order_met)
    levels = [as_code(value) for value in values] + [_MISSING] * bool((codes < 0).any())
    return np.where(codes < 0, len(values), codes), levels


def _is_derived(name: str, roles: Roles, settings: ReadSettings) -> bool:
    if name in settings.derive:
        inputs = parse(settings.derive[name]).columns
        return roles.of[name].role == "coordinate" or any(
            _is_derived(one, roles, settings) for one in inputs
        )
    made = plain_name(name).rpartition("_")[2] in _MADE_FROM_COORDINATES
    return made or roles.of[name].role in ("coordinate", "statistic", "weight")
