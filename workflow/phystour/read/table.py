"""What every reader is given and returns: the file's columns, and what it says of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError, suggest
from phystour.core.wording import free_name, listed
from phystour.read import limits
from phystour.read.priors.stated import StatedPrior

Columns = dict[str, pd.Series]
Provenance = Literal["table", "raw_chains", "chains", "nested", "posterior"]
"""`raw_chains` still have their burn-in; a `posterior` is a released set of samples. The weighted
points of a grid count as `nested`: both are in order, and neither is a chain."""

HEAD_ROWS = 100


class SettingNeeded(InputError):
    """The file can be read once the user has decided something."""

    def __init__(self, message: str, key: str, example: Any, assumption: str = "") -> None:
        """`assumption` says what the example takes for granted."""
        super().__init__(message)
        self.key, self.example, self.assumption = key, example, assumption


class UnknownColumn(InputError):
    """The settings are at fault, not the file."""


@dataclass(frozen=True)
class Request:
    path: Path
    name: str
    """The user's name for the file; `path` may be an unpacked copy."""
    table: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    names: list[str] | None = None
    head: bool = False
    """Only the columns' names matter, so a reader may stop after a few rows."""
    whole_chains: bool = False
    """The user has set the burn-in, so the steps before a proposal's last update stay."""

    @property
    def rows(self) -> slice:
        return slice(HEAD_ROWS if self.head else None)


@dataclass(frozen=True)
class Table:
    format: str
    columns: Columns
    provenance: Provenance = "table"
    metadata: dict[str, ColumnMetadata] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    """Only those that the format fixes."""
    weight: str | None = None
    chain: str | None = None
    warm_up_rows: int = 0
    """Rows that the file marks as no samples. They are not in `columns`."""
    cut_lines: int = 0
    """Last lines that a sampler did not finish writing. They are not in `columns` either."""
    notes: list[str] = field(default_factory=list)
    chosen: str | None = None
    """Which of the file's tables this is, in a format that can have several."""
    prior: StatedPrior | None = None
    parameter_roles: dict[str, str] = field(default_factory=dict)
    """`derived` or `nuisance`, where the sampler's files say so."""
    meanings: dict[str, str] = field(default_factory=dict)
    """Column → its quantity, for those that were given another run's name."""
    rescaled: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Column → its scale in the file, and the one that it was given to match another run."""
    places: Ints | None = None
    """Each row's position among the files' data rows, if some of those were skipped."""

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def row_numbers(self, rows: Ints) -> Ints:
        """As the files count their data rows, from 1."""
        return 1 + (rows if self.places is None else self.places[rows])

    def adding(self, name: str, values: Any, role: str) -> "Table":
        """With a column that the reader made; it never takes a name from one of the file's."""
        name = free_name(name, self.columns)
        return replace(
            self,
            columns=self.columns | {name: pd.Series(values, copy=False)},
            roles=self.roles | {name: "label" if role == "chain" else role},
            weight=name if role == "weight" else self.weight,
            chain=name if role == "chain" else self.chain,
        )

    def without_warm_up(self, rows: int) -> "Table":
        rows = min(rows, self.rows)
        columns = {name: one[rows:].reset_index(drop=True) for name, one in self.columns.items()}
        places = self.row_numbers(np.arange(rows, self.rows)) - 1 if rows else self.places
        return replace(self, columns=columns, warm_up_rows=self.warm_up_rows + rows, places=places)

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=[*self.notes, *notes])

    def renamed(self, names: Mapping[str, str]) -> "Table":
        def rekey(by_column: Mapping[str, Any]) -> dict[str, Any]:
            return {names.get(name, name): value for name, value in by_column.items()}

        if len(columns := rekey(self.columns)) < len(self.columns):
            raise InputError("'columns.names' gives two columns the same name.")
        return replace(
            self,
            columns=columns,
            metadata=rekey(self.metadata),
            roles=rekey(self.roles),
            prior=self.prior and self.prior.renamed(names),
            parameter_roles=rekey(self.parameter_roles),
            weight=self.weight and names.get(self.weight, self.weight),
            chain=self.chain and names.get(self.chain, self.chain),
        )


def stacked_places(tables: Sequence[Table]) -> Ints | None:
    """`places` for these tables' rows, one after the other."""
    if all(table.places is None for table in tables):
        return None
    starts = np.cumsum([0, *(one.rows + one.warm_up_rows + one.cut_lines for one in tables)])
    own = (table.row_numbers(np.arange(table.rows)) - 1 for table in tables)
    return np.concatenate([start + places for start, places in zip(starts, own, strict=False)])


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def numbers(column: pd.Series) -> Floats:
    """Gaps are NaN. The result may share the column's memory."""
    if isinstance(column.dtype, np.dtype):
        return np.asarray(column.to_numpy(), dtype=np.float64)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def default_names(count: int) -> list[str]:
    return [f"x{number}" for number in range(1, count + 1)]


def choose_table(request: Request, names: Iterable[str], default: str | None = None) -> str:
    tables = list(names)
    if not tables:
        raise InputError(f"{request.name} holds no table.")
    if request.table is not None:
        if request.table not in tables:
            hint = suggest(request.table, tables)
            raise InputError(f"{request.name} has no table '{request.table}'. {hint}")
        return request.table
    if default is None and len(tables) > 1:
        raise SettingNeeded(
            f"{request.name} holds several tables: {listed(tables, 30)}. "
            "Pick one with the setting 'table', or the option --table.",
            "table",
            next((name for name in tables if "posterior" in name), tables[0]),
        )
    return default or tables[0]


def check_shapes(request: Request, shapes: Iterable[tuple[int, ...]]) -> None:
    """For arrays whose first axis is the rows."""
    sizes = [(shape[0], int(np.prod(shape[1:], dtype=object))) for shape in shapes if shape]
    rows = max((rows for rows, _ in sizes), default=0)
    limits.check_shape(request.name, rows, sum(width for _, width in sizes))


def optional_library(module: str, extra: str, request: Request) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise InputError(
            f"Reading {request.name} needs {library}, which is in the extra phystour[{extra}]. "
            f"Install it with: pip install {library}"
        ) from None
