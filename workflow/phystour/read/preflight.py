"""Checks the columns that settings name, before any work is done."""

from collections.abc import Iterable

import pandas as pd

from phystour.core.dataset import UNLISTED, Dataset
from phystour.core.errors import InputError, unknown_name
from phystour.read.columns import formulas
from phystour.read.columns.guesses import ROW_NUMBER
from phystour.read.columns.roles import assign_roles
from phystour.read.columns.selection import expand
from phystour.read.sources.fetch import download_path
from phystour.read.sources.files import run_of
from phystour.read.sources.opening import has_quick_head
from phystour.read.sources.origins import read_sources
from phystour.read.table import Table, UnknownColumn
from phystour.settings.config import DatasetSettings
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source
from phystour.settings.syntax import parse


def check_columns(settings: ReadSettings, also: Iterable[str] = ()) -> None:
    """From the files' first rows. `also` are columns that later stages need.

    Nothing is checked for a file still to be downloaded or simulated, or for a large one that
    can only be read whole; the read step then makes the same check. It also reports a fault in
    the file, so that one bad file does not keep the other datasets from running.
    """
    also = list(also)
    if not also and not settings.mentioned_columns():
        return
    try:
        if not all(map(_is_at_hand, filter(None, (*settings.source, settings.metadata)))):
            return
        head = read_sources(settings, {}, head=True).table
    except UnknownColumn:
        raise
    except InputError:
        return
    check_names(settings, head.columns, also)
    if also and isinstance(settings, DatasetSettings):
        _check_roles(settings, head)


def check_stage_columns(settings: DatasetSettings, dataset: Dataset) -> None:
    """The same check, for data that has been read."""
    for name in settings.columns_named_by_stages():
        if name not in dataset.account.roles:
            raise unknown_name("column", name, dataset.account.roles)
    for name, setting in settings.coordinates_named_by_stages().items():
        # A law uses all rows that are valid in its own columns.
        if name not in (
            dataset.measured_columns if setting == "relations.ask" else dataset.columns
        ):
            raise _no_coordinate(setting, name, dataset.dropped[name])


def _no_coordinate(setting: str, name: str, reason: str) -> InputError:
    return InputError(
        f"'{setting}' needs the column {name} as a coordinate, but it is {reason}. "
        "'columns.use' or 'columns.roles' makes it one."
    )


def _check_roles(settings: DatasetSettings, head: Table) -> None:
    """Refuses only what further rows could not change."""
    needed = settings.coordinates_named_by_stages()
    try:
        for name in settings.lookup:
            head.columns[name] = pd.Series("name", range(head.rows), dtype="str")
        for name, formula in settings.derive.items():
            head.columns[name] = formulas.evaluate(formula, head.columns)
        roles = assign_roles(head, settings)
    except InputError:
        return
    for name in (*needed, *(settings.density or ())):
        guess, is_filled = roles.of[name], head.columns[name].notna().any()
        if is_filled and head.columns[name].dtype.kind not in "biuf":
            raise InputError(f"'{needed.get(name, 'density')}' needs numbers, but {name} is text.")
        is_firm = settings.columns.use is not None or (guess.firm and guess is not ROW_NUMBER)
        is_certain = guess.reason == UNLISTED or (is_filled and is_firm)
        if name in needed and guess.role != "coordinate" and is_certain:
            raise _no_coordinate(needed[name], name, guess.reason)


def _is_at_hand(source: Source) -> bool:
    absent = source.is_bundled or (source.url and not download_path(source).is_file())
    return not absent and has_quick_head(run_of(source))


def check_names(settings: ReadSettings, columns: Iterable[str], also: Iterable[str] = ()) -> None:
    names = list(columns)

    def require(wanted: Iterable[object], setting: str) -> None:
        for name in wanted:
            if isinstance(name, str) and name not in names:
                raise InputError(f"In '{setting}': {unknown_name('column', name, names)}")

    def add(name: str, inputs: Iterable[object], setting: str) -> None:
        require(inputs, setting)
        if name in names:
            raise InputError(
                f"In '{setting}': there already is a column {name}. Choose a new name."
            )
        names.append(name)

    for name, table in settings.lookup.items():
        add(name, [table.key], "lookup")
    for name, formula in settings.derive.items():
        add(name, parse(formula).columns, "derive")
    group = settings.group
    require(parse(settings.where).columns if settings.where else (), "where")
    require([settings.weight], "weight")
    require([settings.chain], "chain")
    require(parse(group.where).columns if group and group.where else (), "group")
    require([group and group.column], "group")
    expand(settings.columns.mentioned_columns(), names)
    dropped = expand(settings.columns.drop, names)
    for name in also:
        if name not in names:
            raise unknown_name("column", name, names)
    for needed in (*also, group and group.column):
        if needed in dropped:
            raise InputError(f"The column {needed} is needed, but it is in 'columns.drop'.")
