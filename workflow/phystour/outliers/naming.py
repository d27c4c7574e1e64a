"""Rows named by their labels, so that a physicist can look them up."""

from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_numeric_dtype

from phystour.core.arrays import Ints
from phystour.core.dataset import UNLISTED, Dataset
from phystour.core.errors import unknown_name
from phystour.outliers.result import Crowd

_MAX_NAMING_LABELS, _MAX_LABELS = 3, 8
_MAX_ROWS_COMPARED = 20_000
_MAX_CHARACTERS = 60
_MIN_IN_A_CROWD, _MAX_SHARE_OF_A_CROWD = 5, 0.15
_TEXT, _IDENTIFIER, _WHOLE_NUMBER, _MEASUREMENT = range(4)


@dataclass(frozen=True)
class Namer:
    table: pd.DataFrame
    naming: list[str]
    shown: list[str]

    def name(self, position: int) -> str:
        parts = [
            f"{label} {text}" if is_numeric_dtype(self.table[label]) else text
            for label, text in self._cells(position, self.naming).items()
        ]
        row = f"row {self.table.index[position]}"
        return f"{row} ({', '.join(parts)})" if parts else row

    def labels(self, position: int) -> dict[str, str]:
        return self._cells(position, self.shown)

    def crowd(self, farthest: list[int], everyone: Ints) -> Crowd | None:
        for label in self.naming:
            column = self.table[label]
            for value, count in column.iloc[farthest].value_counts().head(1).items():
                if count >= max(_MIN_IN_A_CROWD, len(farthest) / 2):
                    total = int((column.iloc[everyone] == value).sum())
                    if total <= _MAX_SHARE_OF_A_CROWD * len(everyone):
                        return Crowd(label, _text(value), count, len(farthest), total)
        return None

    def _cells(self, position: int, labels: list[str]) -> dict[str, str]:
        # Column by column: a whole row would turn 64-bit identifiers into floats.
        cells = {label: self.table[label].iloc[position] for label in labels}
        return {label: _text(cell) for label, cell in cells.items() if not pd.isna(cell)}


def shared_labels(dataset: Dataset) -> list[str]:
    """Whoever lists the columns to use does not expect the other measurements to be sent out."""
    return [name for name in dataset.labels if dataset.dropped.get(name) != UNLISTED]


def make_namer(dataset: Dataset, chosen: list[str]) -> Namer:
    """Unless labels are `chosen`, a name takes the first few that each tell more rows apart."""
    roles, groups = dataset.account.roles, dataset.groups
    labels = dataset.labels[shared_labels(dataset)]
    for label in chosen:
        if label not in (*dataset.labels, *dataset.columns):
            raise unknown_name("label column", label, dataset.labels.columns)
        labels[label] = (dataset.labels if label in dataset.labels else dataset.values)[label]
    # A group's name says more than its code, unless it is only a number too.
    if groups and not groups.derived and any(map(str.isalpha, "".join(groups.names))):
        labels[groups.title] = pd.Categorical.from_codes(groups.codes, groups.names)
    some = labels.iloc[:: max(1, len(labels) // _MAX_ROWS_COMPARED)]
    kinds = {
        label: _kind(some[label], roles.get(label))
        for label in labels.columns
        if roles.get(label) != "weight" and not _is_the_row_number(some[label])
    }
    order = sorted(
        kinds,
        key=lambda label: (kinds[label], -some[label].nunique() * (kinds[label] < _MEASUREMENT)),
    )
    naming, told_apart = list(chosen), 1
    for label in [] if chosen else order:
        if kinds[label] < _MEASUREMENT and len(naming) < _MAX_NAMING_LABELS:
            distinct = len(some[[*naming, label]].drop_duplicates())
            if distinct > told_apart:
                naming, told_apart = [*naming, label], distinct
    if not chosen:
        naming.sort(key=lambda label: (kinds[label] != _TEXT, labels.columns.get_loc(label)))
    return Namer(labels, naming, list(dict.fromkeys([*naming, *order]))[:_MAX_LABELS])


def _is_the_row_number(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and bool((column == column.index).all())


def _kind(column: pd.Series, role: str | None) -> int:
    if not is_numeric_dtype(column):
        return _TEXT
    if role == "identifier":
        return _IDENTIFIER
    whole = column.dropna().astype(float).map(float.is_integer).all()
    return _WHOLE_NUMBER if whole and role != "statistic" else _MEASUREMENT


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.6g}"
    return " ".join(str(cell).split())[:_MAX_CHARACTERS]
