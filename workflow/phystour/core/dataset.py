"""The one table type: coordinates, weights, labels, and an account of what was left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.measurement import ErrorCorrelation, correlation_of_errors, standard_error
from phystour.core.names import TableKind
from phystour.core.sampling import Sampling, describe_sampling
from phystour.core.ties import Ties, find_ties

UNLISTED = "not in 'columns.use'"
"""The reason given for a column that the user left out. The report never embeds such a column."""


@dataclass(frozen=True)
class ColumnMetadata:
    label: str | None = None
    """Display name; LaTeX goes between dollar signs."""
    unit: str | None = None
    lower: float | None = None
    upper: float | None = None
    period: float | None = None
    log: bool = False
    """Analyse the natural logarithm. The Dataset itself keeps the input's units."""


@dataclass(frozen=True)
class Account:
    """What was read, and what became of it. It holds no path or URL: reports are shared."""

    format: str
    rows_read: int
    rows_used: int
    """Input rows that enter the analysis, before repeats are merged."""
    files: dict[str, str] = field(default_factory=dict)
    """File name → SHA-256; the workflow fills it in."""
    header: list[str] = field(default_factory=list)
    """Every column, in the order that ranges such as `X1:X56` refer to."""
    rows_left_out: dict[str, int] = field(default_factory=dict)
    """Reason → rows."""
    dropped: dict[str, str] = field(default_factory=dict)
    """Column → why it is no coordinate."""
    roles: dict[str, str] = field(default_factory=dict)
    """Column → coordinate, derived, nuisance, observable, error, bookkeeping, weight, statistic,
    identifier or label."""
    r_hat: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Whole sentences, shown in the terminal and in the report."""
    errors: dict[str, list[str | float]] = field(default_factory=dict)
    """Column → its error, or its lower and upper error: each a column's name or a constant."""
    error_correlations: list[ErrorCorrelation] = field(default_factory=list)
    sparse: list[str] = field(default_factory=list)
    """Measured columns that are no coordinates only because of gaps."""


@dataclass(frozen=True)
class Groups:
    title: str
    names: list[str]
    codes: Ints
    derived: bool
    """Made from the coordinates (clusters, cuts), so different by construction."""

    def take(self, rows: Ints) -> "Groups":
        return Groups(self.title, self.names, self.codes[rows], self.derived)


@dataclass(frozen=True)
class Margins:
    """Numeric columns with their gaps as NaN, on the rows before incomplete ones were left out."""

    values: pd.DataFrame
    weights: Floats
    chains: Ints | None
    labels: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The other columns, on the same rows."""


@dataclass(frozen=True)
class Dataset:
    values: pd.DataFrame
    """Finite float64 coordinates in the input's units. The index is the row's number in the
    input, from 1."""
    sampling: Sampling
    labels: pd.DataFrame
    """Columns that describe rows without being coordinates. Never one that the user dropped."""
    account: Account
    metadata: dict[str, ColumnMetadata] = field(default_factory=dict)
    groups: Groups | None = None
    margins: Margins | None = None
    """Only when gaps or the log domain cost rows or columns."""
    origins: Groups | None = None
    """The source of each row, if there are several."""
    merged: pd.Series | None = None
    """The number of each input row that was merged away → that of the row that took its weight."""
    kind: TableKind = "table"
    prior: "Dataset | None" = None
    """Samples of a posterior's prior, in those of its columns for which that is known."""
    runs: "dict[str, Dataset]" = field(default_factory=dict)
    """Each source by itself, with all its own columns, if there are several posteriors."""

    @cached_property
    def ties(self) -> dict[str, Ties]:
        """The coordinates and numeric labels that are rounded or counted."""
        columns = (*self.values.items(), *self.labels.select_dtypes("number").items())
        found = {
            str(name): find_ties(column.to_numpy(dtype=np.float64, na_value=np.nan))
            for name, column in columns
        }
        return {name: ties for name, ties in found.items() if ties}

    def rounded(self, columns: Iterable[str]) -> Bools:
        return np.array([name in self.ties for name in columns], dtype=bool)

    @property
    def weights(self) -> Floats:
        return self.sampling.weights

    @property
    def dropped(self) -> dict[str, str]:
        return self.account.dropped

    @property
    def columns(self) -> list[str]:
        return list(self.values.columns)

    @property
    def sparse_columns(self) -> list[str]:
        return self.account.sparse

    @property
    def measured_columns(self) -> list[str]:
        return [*self.columns, *self.sparse_columns]

    @property
    def errors(self) -> dict[str, list[str | float]]:
        return self.account.errors

    def error_of(self, column: str, rows: pd.Index) -> Floats | None:
        """The standard error in the column's unit, on rows given by their numbers; gaps are NaN."""
        if column not in self.errors:
            return None
        return standard_error(self.errors[column], lambda name: self._on(name, rows), len(rows))

    def error_correlation(self, first: str, second: str, rows: pd.Index) -> Floats | None:
        for given in self.account.error_correlations:
            if {given.first, given.second} == {first, second}:
                one, other = self.error_of(first, rows), self.error_of(second, rows)
                if one is not None and other is not None:
                    return correlation_of_errors(given, self._on(given.column, rows), one, other)
        return None

    def valid_rows(self, columns: Iterable[str]) -> tuple[pd.DataFrame, Sampling]:
        """Coordinates and labels on every row that has a value in all of them."""
        names = list(dict.fromkeys(columns))
        margins = self.margins or Margins(self.values, self.weights, self.sampling.chains)
        rows = margins.values.index
        frame = pd.DataFrame({name: self._column(name).reindex(rows) for name in names}, rows)
        valid = frame.notna().all(axis=1).to_numpy(copy=True)
        numeric = list(frame.select_dtypes("number"))
        for name in numeric:
            valid &= np.isfinite(frame[name].to_numpy(dtype=np.float64, na_value=np.nan))
        frame = (frame if valid.all() else frame[valid]).astype(dict.fromkeys(numeric, np.float64))
        if frame.index.equals(self.values.index):
            return frame, self.sampling
        values = frame[numeric].to_numpy() if numeric else frame.index.to_numpy(np.float64)
        return frame, self._sampling_of(values, margins.weights, margins.chains, valid)

    def _column(self, name: str) -> pd.Series:
        if self.margins is not None and name in self.margins.values:
            return self.margins.values[name]
        if self.margins is not None and name in self.margins.labels:
            return self.margins.labels[name]
        return self.values[name] if name in self.values else self.labels[name]

    def _on(self, name: str, rows: pd.Index) -> Floats:
        return self._column(name).reindex(rows).to_numpy(dtype=np.float64, na_value=np.nan)

    def _sampling_of(
        self, values: Floats, weights: Floats, chains: Ints | None, valid: Bools
    ) -> Sampling:
        kind = self.sampling.kind
        if not valid.any():
            return Sampling(weights[valid], kind, None, 0.0)
        # Few columns can hold copies where the rows do not, as of a star that has several planets.
        is_unweighted = kind == "counts" and np.all(weights == 1)
        return describe_sampling(
            values,
            None if is_unweighted else weights[valid],
            None if is_unweighted else kind,
            None if chains is None else chains[valid],
        )

    def having_role(self, role: str) -> list[str]:
        """Of the coordinates: `derived`, `nuisance`, `observable`, or a plain `coordinate`."""
        return [name for name in self.columns if self.account.roles.get(name) == role]

    def metadata_of(self, column: str) -> ColumnMetadata:
        return self.metadata.get(column, ColumnMetadata())

    def margin(self, column: str) -> tuple[Floats, Sampling]:
        """A coordinate or numeric label on every row that is valid in it."""
        if self.margins is not None and column in self.margins.values:
            frame, weights, chains = self.margins.values, self.margins.weights, self.margins.chains
        else:
            frame = self.values if column in self.values else self.labels
            weights, chains = self.weights, self.sampling.chains
        numbers = frame[column].to_numpy(dtype=np.float64, na_value=np.nan)
        valid = np.isfinite(numbers)
        values = numbers[valid]
        own = self._sampling_of(values, weights, chains, valid)
        if not valid.any() or column not in self.values or len(weights) != len(self.weights):
            return values, own
        whole = self.sampling
        if chains is None:
            return values, min(whole, own, key=lambda sampling: sampling.effective_rows)
        # No column is slower than the slowest, which allows for groups and sources that differ.
        return values, replace(own, effective_rows=max(own.effective_rows, whole.effective_rows))
