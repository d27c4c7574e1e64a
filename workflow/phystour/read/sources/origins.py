"""A dataset's sources as one table, with the rows that came from each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from phystour.core.errors import InputError, unknown_name
from phystour.core.names import TableKind
from phystour.core.wording import counted, free_name, listed
from phystour.read import limits
from phystour.read.columns.gravitational_waves import with_combinations
from phystour.read.columns.selection import matches_any, matching
from phystour.read.formats.text.lines import numbered_lines
from phystour.read.kinds import kind_of
from phystour.read.objects import table_of
from phystour.read.samplers.chain_files import check_is_no_bare_chain
from phystour.read.sources.fetch import fetch
from phystour.read.sources.files import dataset_name, run_of
from phystour.read.sources.matching import matched
from phystour.read.sources.opening import read_run
from phystour.read.sources.runs import Run
from phystour.read.table import Request, Table, UnknownColumn, is_numeric, stacked_places
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source


@dataclass(frozen=True)
class Origin:
    name: str
    rows: slice
    about: Table
    """What its format says; without the columns."""
    lacks: frozenset[str] = frozenset()
    """Columns that only other posteriors have."""


@dataclass(frozen=True)
class Sources:
    table: Table
    origins: list[Origin]
    origin_column: str | None = None
    unshared: tuple[str, ...] = ()
    """Columns that some of the origins lack. They have gaps there."""
    kind: TableKind = "table"
    runs: dict[str, Table] = field(default_factory=dict)
    """Each of several posteriors by itself."""


def single_source(name: str, table: Table, kind: TableKind) -> Sources:
    origin = Origin(name, slice(0, table.rows), replace(table, columns={}))
    return Sources(table, [origin], kind=kind)


def read_sources(
    settings: ReadSettings, objects: Mapping[str, object], head: bool = False
) -> Sources:
    """`objects` stand in for the files of some paths."""
    tables = read_tables(settings, objects, head)
    kind = kind_of(tables.values(), settings)
    if kind == "posterior":
        # A name that the settings use must stay.
        named = settings.mentioned_columns()
        named += [name for source in settings.source for name in source.rename.values()]
        for number, (name, table) in enumerate(tables.items()):
            table = with_usual_columns(table, settings)
            tables[name] = matched(table, [*tables.values()][:number], named) if number else table
    if len(tables) == 1:
        return single_source(*tables.popitem(), kind)
    runs, everything = {}, frozenset[str]()
    if kind == "posterior":
        runs = {
            name: replace(one, columns=dict(one.columns), notes=[*one.notes])
            for name, one in tables.items()
        }
        everything = frozenset(name for table in tables.values() for name in table.columns)
    stops = np.cumsum([table.rows for table in tables.values()]).tolist()
    origins = [
        Origin(
            name,
            slice(stop - table.rows, stop),
            replace(table, columns={}),
            everything.difference(table.columns),
        )
        for (name, table), stop in zip(tables.items(), stops, strict=True)
    ]
    return replace(_combine(list(tables.values()), origins), kind=kind, runs=runs)


def with_usual_columns(table: Table, settings: ReadSettings) -> Table:
    """Those that the field expects of a posterior, as far as the settings leave room for them."""
    given, names = settings.columns, list(table.columns)
    hidden = [n for one in given.drop if matches_any(one, names) for n in matching(one, names)]

    def is_wanted(name: str) -> bool:
        return given.use is None or any(
            matches_any(pattern, [name]) for pattern in settings.mentioned_columns()
        )

    return with_combinations(table, hidden, [*settings.derive, *settings.lookup], is_wanted)


def read_tables(
    settings: ReadSettings, objects: Mapping[str, object], head: bool = False
) -> dict[str, Table]:
    asked: Sequence[str | None] = settings.table
    parts = [
        (source, table)
        for source in settings.source
        for table in ([source.table] if source.table else asked or [None])
    ]
    runs = [
        Run("file", Path(str(source.path)), ()) if source.path in objects else _fetched_run(source)
        for source, _ in parts
    ]
    # Chains of one run that are listed one by one must not each bring in the others.
    repeated = Counter((run, table) for run, (_, table) in zip(runs, parts, strict=True))
    runs = [
        run.only(Path(source.path or "")) if run.tables and repeated[run, table] > 1 else run
        for run, (source, table) in zip(runs, parts, strict=True)
    ]
    tables = [
        _renamed(_read_one(settings, run, objects.get(source.path or ""), table, head), source)
        for run, (source, table) in zip(runs, parts, strict=True)
    ]
    if isinstance(renames := settings.columns.names, dict):
        present = dict.fromkeys(name for table in tables for name in table.columns)
        for name in (name for name in renames if name not in present):
            raise UnknownColumn(f"In 'columns.names': {unknown_name('column', name, present)}")
        tables = [table.renamed(renames) for table in tables]
    return dict(zip(_origin_names(parts, runs), tables, strict=True))


def _renamed(table: Table, source: Source) -> Table:
    for name in (name for name in source.rename if name not in table.columns):
        raise UnknownColumn(f"In 'rename': {unknown_name('column', name, table.columns)}")
    names = Counter(source.rename.get(name, name) for name in table.columns)
    for name in (name for name, count in names.items() if count > 1):
        raise UnknownColumn(f"'rename' gives two columns the name {name}.")
    return table.renamed(source.rename) if source.rename else table


def read_side_table(source: Source) -> Table:
    run = _fetched_run(source)
    return _renamed(read_run(run, Request(run.root, run.root.name, source.table)), source)


def _fetched_run(source: Source) -> Run:
    if source.url:
        fetch(source)
    return run_of(source)


def _read_one(
    settings: ReadSettings, run: Run, data: object, chosen: str | None, head: bool
) -> Table:
    names = settings.columns.names if isinstance(settings.columns.names, list) else None
    if names and len(set(names)) < len(names):
        raise InputError("'columns.names' gives two columns the same name.")
    text_options = settings.separator, settings.decimal, settings.header
    request = Request(run.root, run.root.name, chosen, *text_options, names, head)
    request = replace(request, whole_chains=settings.burn_in is not None)
    if not run.tables and any(option is not None for option in text_options):
        raise InputError("'separator', 'decimal' and 'header' are for text files.")
    table = read_run(run, request) if run.tables else table_of(data, chosen)
    if run.kind == "file" and not (names or settings.weight is not None or settings.header == 0):
        check_is_no_bare_chain(run.root.name, table)
    if names is not None and list(table.columns) != names:
        own = [name for name in table.columns if table.roles.get(name) in (None, "coordinate")]
        old = list(table.columns) if len(names) == len(table.columns) else own
        if len(old) != len(names):
            raise InputError(
                f"'columns.names' has {counted(len(names), 'name')}, but {run.root.name} has "
                f"{counted(len(own), 'column')}: {listed(own)}."
            )
        table = table.renamed(dict(zip(old, names, strict=True)))
    metadata = _fetched_run(settings.metadata).root if settings.metadata else None
    metadata = metadata or run.extras.get("metadata")
    return _with_metadata(table, metadata, settings.decimal, head) if metadata else table


def _with_metadata(table: Table, path: Path, decimal: str | None, head: bool) -> Table:
    """The Embedding Projector's rule: a header if, and only if, there are several columns."""
    request = Request(path, path.name, separator="\t", decimal=decimal, header=1, head=head)
    if b"\t" not in path.read_bytes().partition(b"\n")[0]:
        lines = [line.strip() for _, line in numbered_lines(request)]
        columns = {"label": pd.Series(lines, dtype="str")}
    else:
        columns = read_run(Run("file", path, (path,)), request).columns
    rows = len(next(iter(columns.values())))
    if head:
        columns = {name: column.reindex(range(table.rows)) for name, column in columns.items()}
    elif rows != table.rows:
        raise InputError(
            f"{path.name} describes {counted(rows, 'row')}, but the vectors number {table.rows:,}."
        )
    for name, column in columns.items():
        table = table.adding(name, column, "label")
    return replace(table, format="Embedding Projector vectors and metadata", notes=[])


def _origin_names(parts: list[tuple[Source, str | None]], runs: list[Run]) -> list[str]:
    """Never from a folder: its name is often a person's, and reports are passed on."""
    files = [dataset_name(run.root) for run in runs]
    tables = [table or "" for _, table in parts]
    both = [f"{file} {table}".strip() for file, table in zip(files, tables, strict=True)]
    numbered = [f"{name} {number}" for number, name in enumerate(both, 1)]
    choices = [files, tables, [run.root.name for run in runs], both, numbered]
    defaults = next(one for one in choices if all(one) and len(set(one)) == len(one))
    names: list[str] = []
    for (source, table), default in zip(parts, defaults, strict=True):
        shared = sum(other is source for other, _ in parts) > 1
        given = source.name and (f"{source.name} {table}" if shared else source.name)
        names.append(free_name(given or default, names))
    return names


def _shared_roles(tables: list[Table]) -> dict[str, str]:
    """A parameter that one run samples is not derived in the pooled rows."""
    roles = {name: role for table in tables for name, role in table.parameter_roles.items()}
    return {
        name: role
        for name, role in roles.items()
        if role == "nuisance" or all(name in table.parameter_roles for table in tables)
    }


def _combine(tables: list[Table], origins: list[Origin]) -> Sources:
    sizes = [table.rows for table in tables]
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    limits.check_shape("The combined table", sum(sizes), len(names))
    unshared = tuple(name for name in names if any(name not in table.columns for table in tables))
    columns, places = {}, stacked_places(tables)
    for name in names:
        pieces = {
            origin.rows.start: table.columns.pop(name)
            for origin, table in zip(origins, tables, strict=True)
            if name in table.columns
        }
        kinds = set(map(is_numeric, pieces.values()))
        placed = [
            (piece.astype("str") if len(kinds) > 1 else piece).set_axis(piece.index + start)
            for start, piece in pieces.items()
        ]
        column = pd.concat(placed)
        if name in unshared and column.dtype.kind in "biu":
            column = column.convert_dtypes()
        columns[name] = column.reindex(range(sum(sizes)))
    metadata = {}
    for name in names:
        known = [table.metadata[name] for table in tables if name in table.metadata]
        units = {one.unit for one in known if one.unit}
        if len({re.sub(r"[${}\s]", "", unit) for unit in units}) > 1:
            raise InputError(f"The sources give {name} different units: {listed(sorted(units))}.")
        if known:
            # A bound that only some runs have is none of the pooled rows.
            shared = len(known) == len(tables) and len({(f.lower, f.upper) for f in known}) == 1
            metadata[name] = known[0] if shared else replace(known[0], lower=None, upper=None)
    combined = Table(
        listed(dict.fromkeys(table.format for table in tables)),
        columns,
        "table" if all(table.provenance == "table" for table in tables) else "posterior",
        metadata,
        {name: role for table in tables for name, role in table.roles.items()},
        warm_up_rows=sum(table.warm_up_rows for table in tables),
        notes=[f"{one.name}: {note}" for one in origins for note in one.about.notes],
        places=places,
        parameter_roles=_shared_roles(tables),
    )
    labels = pd.Series([origin.name for origin in origins], dtype="str").repeat(sizes)
    combined = combined.adding("origin", labels.reset_index(drop=True), "label")
    return Sources(combined, origins, list(combined.columns)[-1], unshared)
