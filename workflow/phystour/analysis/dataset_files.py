"""A Dataset as Parquet tables and one JSON file. Users' column names never share a table
with ours."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Account, ColumnMetadata, Dataset, Groups, Margins
from phystour.core.names import TableKind, WeightKind
from phystour.core.sampling import Sampling
from phystour.core.storage import file_stem, read_result, read_table, write_result, write_table


@dataclass(frozen=True)
class Description:
    account: Account
    facts: dict[str, ColumnMetadata]
    """The columns' metadata, under the name that it is stored by."""
    weight_kind: WeightKind
    effective_rows: float
    groups: Groups | None
    """Without its codes, which are in rows.parquet."""
    has_margins: bool
    origins: Groups | None = None
    has_merged: bool = False
    kind: TableKind = "table"
    has_prior: bool = False
    runs: list[str] = field(default_factory=list)


def run_folder(folder: Path, name: str) -> Path:
    """Where one of several posteriors is stored, within its dataset's folder."""
    return folder / "runs" / file_stem(name)


def write_dataset(folder: Path, dataset: Dataset) -> None:
    sampling, groups, margins = dataset.sampling, dataset.groups, dataset.margins
    _remove_earlier_parts(folder, dataset)
    rows = _row_table(dataset.values.index, sampling.weights, sampling.chains)
    if sampling.copies is not None:
        rows["copy_of"] = sampling.copies
    for key, classes in (("group", groups), ("origin", dataset.origins)):
        if classes is not None:
            rows[key] = pd.Categorical.from_codes(classes.codes, classes.names)
    write_table(folder / "table.parquet", dataset.values.reset_index(drop=True))
    write_table(folder / "labels.parquet", dataset.labels.reset_index(drop=True))
    write_table(folder / "rows.parquet", rows)
    if margins is not None:
        write_table(folder / "margins/table.parquet", margins.values.reset_index(drop=True))
        if margins.labels.shape[1]:
            write_table(folder / "margins/labels.parquet", margins.labels.reset_index(drop=True))
        margin_rows = _row_table(margins.values.index, margins.weights, margins.chains)
        write_table(folder / "margins/rows.parquet", margin_rows)
    if (merged := dataset.merged) is not None:
        pairs = pd.DataFrame({"row": merged.index, "into": merged.to_numpy()})
        write_table(folder / "merged.parquet", pairs)
    if dataset.prior is not None:
        write_dataset(folder / "prior", dataset.prior)
    for name, run in dataset.runs.items():
        write_dataset(run_folder(folder, name), run)
    write_result(folder / "dataset.json", description_of(dataset))


def _remove_earlier_parts(folder: Path, dataset: Dataset) -> None:
    """Samples that have left the analysis must not be shared along with its results."""
    (folder / "merged.parquet").unlink(missing_ok=True)
    current = {run_folder(folder, name) for name in dataset.runs}
    for pattern in ("margins/rows.parquet", "prior/dataset.json", "runs/*/dataset.json"):
        for part in {file.parent for file in folder.glob(pattern)} - current:
            shutil.rmtree(part)
    with suppress(OSError):
        (folder / "runs").rmdir()


def description_of(dataset: Dataset) -> Description:
    return Description(
        dataset.account,
        dataset.metadata,
        dataset.sampling.kind,
        dataset.sampling.effective_rows,
        _without_codes(dataset.groups),
        dataset.margins is not None,
        _without_codes(dataset.origins),
        dataset.merged is not None,
        dataset.kind,
        dataset.prior is not None,
        list(dataset.runs),
    )


def read_dataset(folder: Path) -> Dataset:
    description = read_result(folder / "dataset.json", Description)
    rows = read_table(folder / "rows.parquet")
    index = pd.Index(rows["row"].to_numpy())
    labels = read_table(folder / "labels.parquet")
    margins = merged = None
    if description.has_merged:
        pairs = read_table(folder / "merged.parquet")
        merged = pd.Series(pairs["into"].to_numpy(), pairs["row"].to_numpy())
    if description.has_margins:
        margin_rows = read_table(folder / "margins/rows.parquet")
        numbers = _read_numbers(folder / "margins/table.parquet")
        margins = Margins(numbers.set_axis(margin_rows["row"].to_numpy()), *_unpack(margin_rows))
        if (texts := folder / "margins/labels.parquet").exists():
            margins = replace(margins, labels=read_table(texts).set_axis(margins.values.index))
    weights, chains = _unpack(rows)
    copies = rows["copy_of"].to_numpy(copy=True) if "copy_of" in rows else None
    return Dataset(
        _read_numbers(folder / "table.parquet").set_axis(index),
        Sampling(weights, description.weight_kind, chains, description.effective_rows, copies),
        labels.set_axis(index) if labels.shape[1] else pd.DataFrame(index=index),
        description.account,
        description.facts,
        _with_codes(description.groups, rows, "group"),
        margins,
        _with_codes(description.origins, rows, "origin"),
        merged,
        description.kind,
        read_dataset(folder / "prior") if description.has_prior else None,
        {name: read_dataset(run_folder(folder, name)) for name in description.runs},
    )


def _without_codes(groups: Groups | None) -> Groups | None:
    return groups and replace(groups, codes=np.empty(0, np.int64))


def _with_codes(groups: Groups | None, rows: pd.DataFrame, key: str) -> Groups | None:
    if groups is None:
        return None
    codes = pd.Categorical(rows[key], categories=groups.names).codes
    return replace(groups, codes=codes.astype(np.int64))


def _row_table(index: pd.Index, weights: Floats, chains: Ints | None) -> pd.DataFrame:
    table = pd.DataFrame({"row": index.to_numpy(), "weight": weights})
    return table if chains is None else table.assign(chain=chains)


def _unpack(rows: pd.DataFrame) -> tuple[Floats, Ints | None]:
    chains = rows["chain"].to_numpy(copy=True) if "chain" in rows else None
    return rows["weight"].to_numpy(copy=True), chains


def _read_numbers(path: Path) -> pd.DataFrame:
    """Fills one array a row group at a time, so that a large table is held once."""
    file = pq.ParquetFile(path)
    names = file.schema_arrow.names
    values = np.empty((file.metadata.num_rows, len(names)), order="F")
    start = 0
    for group in range(file.num_row_groups):
        table = file.read_row_group(group, use_threads=False)
        for number, column in enumerate(table.columns):
            values[start : start + len(table), number] = column.to_numpy()
        start += len(table)
    pa.default_memory_pool().release_unused()
    return pd.DataFrame(values, columns=names, copy=False)
