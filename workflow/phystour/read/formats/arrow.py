"""Parquet and Arrow (Feather) files."""

from ast import literal_eval
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from phystour.core.dataset import ColumnMetadata
from phystour.core.wording import free_name
from phystour.read import limits
from phystour.read.formats.arrays import skipped_note
from phystour.read.table import Columns, Request, Table

_COLUMNS_AT_ONCE = 8


def read_parquet(request: Request) -> Table:
    with pq.ParquetFile(request.path) as file:
        about = file.metadata
        limits.check_shape(request.name, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(request.name, sum(group.total_byte_size for group in groups))
        if request.head:
            batch = next(file.iter_batches(request.rows.stop), None)
            parts: Iterable[pa.Table] = [pa.table(batch or file.schema_arrow.empty_table())]
        else:
            # A few columns at a time, so that the file's bytes are never held beside its numbers.
            names = list(dict.fromkeys(file.schema_arrow.names))
            starts = range(0, len(names), _COLUMNS_AT_ONCE)
            parts = (file.read(names[i : i + _COLUMNS_AT_ONCE]) for i in starts)
        return _with_labels_apart(from_arrow("Parquet", parts), file.schema_arrow)


def _with_labels_apart(table: Table, schema: pa.Schema) -> Table:
    """anesthetic's columns are pairs of a name and a label, which pandas stores as their text."""
    levels = (schema.pandas_metadata or {}).get("column_indexes", [])
    if [level["name"] for level in levels[1:]] != ["labels"]:
        return table
    pairs = {text: literal_eval(text) for text in table.columns if text.startswith("(")}
    metadata = {text: ColumnMetadata(label=label) for text, (_, label) in pairs.items() if label}
    return replace(table, metadata=metadata).renamed(
        {text: name for text, (name, _) in pairs.items()}
    )


def read_feather(request: Request) -> Table:
    with pa.ipc.open_file(request.path) as file:
        batches = []
        for number in range(file.num_record_batches):
            batches.append(file.get_batch(number))
            # The format does not state its size, but batches are equally long as a rule.
            rows = len(batches[0]) * (file.num_record_batches - 1) + len(batches[-1])
            limits.check_shape(request.name, rows, len(file.schema))
            if request.head:
                break
        return from_arrow("Arrow", [pa.Table.from_batches(batches, file.schema)])


def from_arrow(format_name: str, parts: Iterable[pa.Table]) -> Table:
    columns: Columns = {}
    skipped = []
    for part in parts:
        for field, values in zip(part.column_names, part.columns, strict=True):
            for name, flat in _flattened(field, values):
                if flat is None:
                    skipped.append(name)
                else:
                    columns[free_name(name, columns)] = as_series(flat)
    return Table(format_name, columns, notes=skipped_note(skipped))


def as_series(values: pa.ChunkedArray) -> pd.Series:
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        if not values.null_count:
            return pd.Series(values.to_numpy(), copy=False)
        # Through floats, a 64-bit identifier would lose digits.
        filled = values.fill_null(pa.scalar(0).cast(kind)).to_numpy()
        return pd.Series(filled).convert_dtypes().mask(values.is_null().to_numpy())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return pd.Series(values.cast(pa.float64()).to_numpy(), copy=False)
    return pd.Series(values.cast(pa.large_string()), dtype="str")


def _flattened(name: str, values: pa.ChunkedArray) -> Iterator[tuple[str, pa.ChunkedArray | None]]:
    kind = values.type
    if pa.types.is_dictionary(kind):
        yield name, values.cast(kind.value_type)
    elif pa.types.is_struct(kind):
        for field, part in zip(kind, values.flatten(), strict=True):
            yield from _flattened(f"{name}.{field.name}", part)
    elif isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        lengths = pc.unique(pc.list_value_length(values)).drop_null().to_pylist()
        if len(lengths) != 1 or pa.types.is_map(kind):
            yield name, None
            return
        limits.check_shape(f"The column {name}", len(values), lengths[0])
        for position in range(lengths[0]):
            yield from _flattened(f"{name}[{position}]", pc.list_element(values, position))
    else:
        opaque = pa.types.is_nested(kind) or "binary" in str(kind) or "extension" in str(kind)
        yield name, None if opaque else values
