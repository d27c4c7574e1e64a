"""Arrays, dicts of columns, and the tables of pandas, astropy and Arrow."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from phystour.core.dataset import ColumnMetadata, Dataset
from phystour.core.errors import InputError
from phystour.core.wording import free_name, listed
from phystour.read.columns.guesses import is_weight
from phystour.read.formats.arrays import skipped_note
from phystour.read.formats.arrow import from_arrow
from phystour.read.formats.astro import from_astropy
from phystour.read.priors.stated import from_samples
from phystour.read.samplers import sample_arrays
from phystour.read.table import Request, Table, check_shapes, default_names


def from_numpy(array: Any, request: Request) -> Table:
    array = np.asarray(array) if isinstance(array, np.matrix) else array
    if array.ndim == 3 and array.dtype.kind in "iuf" and array.size:
        return sample_arrays.from_saved_walkers("NumPy array", array, {})
    if array.ndim not in (1, 2):
        raise InputError(
            f"An array of shape {array.shape} is no table. Give rows × columns, or the numbers "
            "of steps × walkers × parameters."
        )
    check_shapes(request, [array.shape])
    if names := array.dtype.names:
        return from_columns("NumPy array", ((name, array[name]) for name in names), request)
    columns = [array] if array.ndim == 1 else list(array.T)
    named = zip(default_names(len(columns)), columns, strict=True)
    return from_columns("NumPy array", named, request)


def from_mapping(mapping: Mapping[Any, Any], request: Request) -> Table:
    columns = {str(name): values for name, values in mapping.items()}
    shapes = {name: getattr(values, "shape", ()) for name, values in columns.items()}
    if walkers := walkers_in(shapes):
        beside = sample_arrays.companions(walkers, shapes)
        statistics = {name: np.asarray(columns.pop(name)) for name in beside}
        chain = np.asarray(columns.pop(walkers))
        table = sample_arrays.from_saved_walkers("dict of arrays", chain, statistics)
        return table.noting(*skipped_note(list(columns)))
    table = from_columns("dict of columns", columns.items(), request)
    indexes = [values.index for values in columns.values() if isinstance(values, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError(
            "The Series in the dict have different indexes, so their rows may not belong together. "
            "Match them with pandas.DataFrame(…), or pass their .values to pair them by position."
        )
    return with_index(table, indexes[0], request) if indexes else table


def walkers_in(shapes: sample_arrays.Shapes) -> str | None:
    """The array of three axes that has its likelihoods or weights beside it."""
    found = sample_arrays.find_walkers(shapes)
    return next((name for name in found if sample_arrays.companions(name, shapes)), None)


def from_pandas(data: Any, request: Request) -> Table:
    if data.ndim == 1:
        data = pd.Series(data).to_frame("x1" if data.name is None else str(data.name))
    frame = pd.DataFrame(data)
    header, labels = frame.columns, {}
    # anesthetic keeps LaTeX in a level of its own.
    if header.nlevels > 1 and "labels" in header.names:
        header = header.droplevel("labels")
        labels = dict(
            zip(map(_name, header), frame.columns.get_level_values("labels"), strict=True)
        )
    columns = zip(map(_name, header), (column for _, column in frame.items()), strict=True)
    table = from_columns("DataFrame", columns, request)
    metadata = {
        name: ColumnMetadata(label) for name, label in labels.items() if pd.notna(label) and label
    }
    return with_index(replace(table, metadata=metadata), frame.index, request)


def with_index(table: Table, index: pd.Index, request: Request) -> Table:
    """Numbers without a name only count the rows."""
    for level, name in enumerate(index.names):
        values = index.get_level_values(level)
        if name is not None or values.dtype.kind not in "iuf":
            name = "index" if name is None else _name(name)
            for column in _read_column(name, pd.Series(values), request).columns.values():
                table = table.adding(name, column, "weight" if is_weight(name) else "label")
    return table


def from_astropy_table(table: Any, request: Request) -> Table:
    from astropy.table import represent_mixins_as_columns
    from astropy.utils.data_info import serialize_context_as

    # A SkyCoord or a Time becomes the plain columns that an ECSV file holds.
    with serialize_context_as("ecsv"):
        plain = represent_mixins_as_columns(table)
    return from_columns("astropy table", plain.columns.items(), request)


def from_arrow_stream(data: Any, request: Request) -> Table:
    rows = pa.chunked_array(data)
    names, columns = [getattr(data, "name", None) or "x1"], [rows]
    if pa.types.is_struct(rows.type):
        names, columns = [field.name for field in rows.type], rows.flatten()
    return from_arrow("Arrow", [pa.table(list(map(_without_views, columns)), names)])


def _without_views(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """polars holds its categories as views of text, which pyarrow cannot look up."""
    kind = column.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return column.cast(pa.dictionary(kind.index_type, pa.large_string()))
    return column


def from_columns(format_name: str, columns: Iterable[tuple[str, Any]], request: Request) -> Table:
    table = Table(format_name, {})
    for name, values in columns:
        part = _read_column(free_name(name, table.columns), values, request)
        part = part.renamed({one: free_name(one, table.columns) for one in part.columns})
        table.columns.update(part.columns)
        table.metadata.update(part.metadata)
        table.notes.extend(part.notes)
        if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
            table.roles.update(dict.fromkeys(part.columns, "label"))
    lengths = {len(column): name for name, column in reversed(table.columns.items())}
    if len(lengths) > 1:
        sizes = listed(f"{name} has {rows:,}" for rows, name in sorted(lengths.items()))
        raise InputError(f"The columns differ in their number of rows: {sizes}.")
    return table


def _read_column(name: str, values: Any, request: Request) -> Table:
    """NumPy's own types are read as from an array's file, and all others as from Parquet."""
    if isinstance(values, list | tuple | range | pd.Index | pd.api.extensions.ExtensionArray):
        values = pd.Series(values)
    if isinstance(values, pd.Series):
        if not (isinstance(values.dtype, np.dtype) and values.dtype.kind in "biufc"):
            return _read_cells(name, pd.Series(values))
        values = values.to_numpy()
    array = np.asanyarray(values)
    if array.ndim == 1 and array.dtype.kind == "O":
        return _read_cells(name, pd.Series(np.asarray(array)).mask(np.ma.getmaskarray(array)))
    return from_astropy("", request, {name: array}) if array.ndim else _unread(name)


def _read_cells(name: str, column: pd.Series) -> Table:
    if isinstance(column.dtype, pd.SparseDtype | pd.CategoricalDtype):
        column = column.astype(object)
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        cells = None
    if cells is None or isinstance(cells.type, pa.ExtensionType):
        if not all(map(pd.api.types.is_scalar, column)):
            return _unread(name)
        # Among mixed types, the check for text among numbers will point to the cell.
        cells = pa.array(column.astype("str"))
    return from_arrow("", [pa.table({name: cells})])


def _unread(name: str) -> Table:
    return Table("", {}, notes=skipped_note([name]))


def _name(name: Any) -> str:
    return ".".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _equally_weighted(samples: Dataset) -> dict[str, pd.Series]:
    """By systematic resampling, which keeps every row if the weights are equal."""
    cumulative, count = np.cumsum(samples.weights), len(samples.weights)
    rows = np.searchsorted(cumulative, (np.arange(count) + 0.5) / count * cumulative[-1])
    return dict(samples.values.iloc[rows].reset_index(drop=True).items())


def from_dataset(dataset: Dataset, request: Request) -> Table:
    """As one of several runs. Its burn-in is gone already."""
    frame = pd.concat([dataset.values, dataset.labels], axis=1).reset_index(drop=True)
    roles = {name: dataset.account.roles[name] for name in frame if name not in dataset.values}
    roles = {name: "statistic" if role == "weight" else role for name, role in roles.items()}
    roles |= dict.fromkeys(dataset.columns, "coordinate")
    table = Table(
        dataset.account.format,
        dict(frame.items()),
        "posterior" if dataset.kind == "posterior" else "table",
        dict(dataset.metadata),
        roles,
        prior=from_samples(_equally_weighted(dataset.prior)) if dataset.prior else None,
        parameter_roles={
            name: role for role in ("derived", "nuisance") for name in dataset.having_role(role)
        },
    )
    if np.any(dataset.weights != 1):
        table = table.adding("weight", dataset.weights, "weight")
    if dataset.sampling.chains is not None:
        table = replace(
            table.adding("chain", dataset.sampling.chains, "chain"), provenance="chains"
        )
    return table
