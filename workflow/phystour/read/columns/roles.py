"""Each column's role: the default, overridden by the settings."""

from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from phystour.core.dataset import UNLISTED
from phystour.core.errors import InputError, unknown_name
from phystour.core.measurement import ErrorCorrelation
from phystour.core.names import TableKind
from phystour.read.columns.catalogues import measurement_roles
from phystour.read.columns.grids import grid_axes
from phystour.read.columns.guesses import (
    BY_ROLE,
    COORDINATE,
    WEIGHT,
    Guess,
    guess_roles,
    names_rows_or_classes,
)
from phystour.read.columns.selection import expand, expand_keys, matching
from phystour.read.columns.shifts import kinematics
from phystour.read.formats.text import cells
from phystour.read.table import Table, is_numeric
from phystour.settings.reading import ReadSettings

_MIN_FRACTIONS = 5
_MIN_NUMERIC_SHARE = 0.1


@dataclass(frozen=True)
class Roles:
    of: dict[str, Guess]
    """Every column, the coordinates in the order asked for."""
    found: dict[str, Guess]
    """What each column would be without the settings."""
    asked: frozenset[str]
    """Coordinates that the user chose."""
    dropped: frozenset[str]
    errors: dict[str, list[str | float]] = field(default_factory=dict)
    correlations: list[ErrorCorrelation] = field(default_factory=list)

    def having(self, role: str) -> list[str]:
        return [n for n, guess in self.of.items() if guess.role == role and n not in self.dropped]


def assign_roles(table: Table, settings: ReadSettings, kind: TableKind = "table") -> Roles:
    given, names = settings.columns, list(table.columns)
    found = guess_roles(table)
    read = {name: guess for name, guess in found.items() if name not in settings.derive}
    if kind == "scan":
        found |= dict.fromkeys(grid_axes(table.columns, read), COORDINATE)
    elif kind == "residuals":
        found |= kinematics(table.columns, read)
    aside, named = measurement_roles(table, found, kind, settings.derive)
    found |= aside
    roles = found | {name: COORDINATE for name in expand(given.log, names) if name in aside}
    explicit = {n: aside.get(n, BY_ROLE["label"]) for n in expand(given.label_columns, names)}
    stated_errors = _stated_errors(table, given.errors)
    for name, parts in stated_errors.items():
        of_name = Guess("error", f"an error of {name}")
        explicit |= {part: of_name for part in parts if isinstance(part, str)}
    if settings.group and settings.group.column:
        column = settings.group.column
        keeps_role = found[column].role != "coordinate" and is_numeric(table.columns[column])
        explicit[column] = found[column] if keeps_role else Guess("label", "the group")
    if isinstance(settings.chain, str):
        explicit[settings.chain] = Guess("label", "the number of a chain")
    if settings.weight:
        explicit[settings.weight] = WEIGHT
    stated = expand_keys(given.roles, names)
    explicit |= {name: BY_ROLE[role] for name, role in stated.items() if role in BY_ROLE}
    # A pattern for derived or nuisance parameters does not make a coordinate of a statistic.
    roles |= {name: COORDINATE for name in given.roles if name in stated} | explicit
    asked = dict.fromkeys(name for name, guess in explicit.items() if guess is COORDINATE)
    dropped = frozenset(expand(given.drop, names))
    if given.use is not None:
        used = [
            name
            for pattern in given.use
            for name in matching(pattern, names)
            if name == pattern or (name not in explicit and _may_be_used(table, name, found[name]))
        ]
        asked = dict.fromkeys(used) | asked
        unlisted = Guess("label", UNLISTED)
        others = {n: unlisted if g is COORDINATE else g for n, g in roles.items() if n not in asked}
        others |= {
            name: replace(guess, reason=UNLISTED)
            for name, guess in others.items()
            if name in aside and name not in explicit
        }
        roles = dict.fromkeys(asked, COORDINATE) | others
    for name in names:
        is_named = name in given.roles and roles[name] is COORDINATE
        wanted = name in asked or name == settings.weight or is_named
        if name not in dropped and (wanted or (given.use is None and name not in explicit)):
            _check_numbers(table, name, wanted)
    usable = {name for name, guess in roles.items() if guess.role == "error"} - dropped
    errors: dict[str, list[str | float]] = {
        name: [*parts] for name, parts in named.of.items() if usable.issuperset(parts)
    }
    errors |= {n: parts for n, parts in stated_errors.items() if dropped.isdisjoint(parts)}
    correlations = [
        one
        for one in named.correlations
        if one.column in usable and one.first in errors and one.second in errors
    ]
    return Roles(roles, found, frozenset(asked), dropped, errors, correlations)


def _stated_errors(
    table: Table, given: dict[str, list[str | float]]
) -> dict[str, list[str | float]]:
    """A pattern such as `O*` passes over the columns that hold the errors."""
    parts = [part for parts in given.values() for part in parts if isinstance(part, str)]
    for part in parts:
        if part not in table.columns:
            raise InputError(f"In 'columns.errors': {unknown_name('column', part, table.columns)}")
    errors = {
        name: own
        for name, own in expand_keys(given, table.columns).items()
        if name in given or (name not in parts and is_numeric(table.columns[name]))
    }
    for name in (*errors, *parts):
        _check_numbers(table, name, wanted=True)
        if name in errors.get(name, ()):
            raise InputError(f"In 'columns.errors': {name} cannot be its own error.")
    return errors


def _may_be_used(table: Table, name: str, guess: Guess) -> bool:
    return guess is COORDINATE or not guess.firm or _stray_text(table, name) is not None


def _check_numbers(table: Table, name: str, wanted: bool) -> None:
    column = table.columns[name]
    if column.dtype.kind in "biuf":
        return
    labelled = names_rows_or_classes(name) or table.roles.get(name) == "label"
    if (wanted or not labelled) and (row := _stray_text(table, name)) is not None:
        raise InputError(
            f"Row {row + 1} of the column {name} holds '{column.iloc[row]}', which cannot be read "
            "as a number. Correct it, or list the column in 'columns.labels' or 'columns.drop'."
        )
    if wanted:
        example = next(iter(column.dropna()), "")
        raise InputError(f"The column {name} holds text, such as '{example}', and no numbers.")


def _stray_text(table: Table, name: str) -> int | None:
    """In a text column that is meant as numbers, the first cell that kept it from being read so."""
    if table.columns[name].dtype.kind in "biuf":
        return None
    texts = cells.without_gaps(pa.chunked_array(pa.array(table.columns[name].astype("str"))))
    numeric, filled = texts.filter(cells.look_like_numbers(texts)), len(texts) - texts.null_count
    # Labels can be whole numbers or a few fractions, but many fractions are measurements.
    fractions = pc.count_distinct(numeric.filter(pc.match_substring_regex(numeric, "[.,]"))).as_py()
    measured = fractions >= _MIN_FRACTIONS and len(numeric) >= _MIN_NUMERIC_SHARE * filled
    if 2 * len(numeric) <= filled and not measured:
        return None
    readable = (cells.are_numbers(texts, decimal) for decimal in ".,")
    row = pc.index(max(readable, key=lambda ok: pc.sum(ok, min_count=0).as_py()), False).as_py()
    return int(row) if row >= 0 else None
