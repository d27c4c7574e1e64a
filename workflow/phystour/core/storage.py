"""Results on disk. A file appears whole or not at all, so a killed run leaves no false result."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args, get_origin

import cattrs
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

Result = TypeVar("Result")

written: list[Path] = []
"""Every file that this process has written, so that a later run can tell if one is damaged."""

_CELLS_PER_ROW_GROUP, _MIN_ROWS_PER_GROUP = 4_000_000, 5_000

_converter = cattrs.Converter()
_converter.register_structure_hook(float, lambda value, _: math.nan if value is None else value)
_converter.register_structure_hook(str | float, lambda value, _: value)
_converter.register_structure_hook_func(
    lambda annotation: get_origin(annotation) is np.ndarray,
    lambda value, annotation: np.array(value, dtype=get_args(get_args(annotation)[1])[0]),
)


@dataclass(frozen=True)
class WithTables(Generic[Result]):
    """A stage's result, and the tables that are stored beside it as <name>.parquet."""

    result: Result
    tables: Mapping[str, pd.DataFrame | Callable[[], Iterable[pd.DataFrame]]]
    """A large one is a function that gives consecutive runs of its rows when they are needed."""

    def parts(self, name: str) -> Iterable[pd.DataFrame]:
        table = self.tables[name]
        return [table] if isinstance(table, pd.DataFrame) else table()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, with the same suffix, that becomes `path` when the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
        written.append(path)
    finally:
        scratch.unlink(missing_ok=True)


def to_plain(result: Any) -> Any:
    """Dataclasses and arrays as what JSON can hold. NaN and infinity become None."""
    if hasattr(result, "__dataclass_fields__"):
        return {name: to_plain(getattr(result, name)) for name in result.__dataclass_fields__}
    if isinstance(result, dict):
        return {key: to_plain(value) for key, value in result.items()}
    if isinstance(result, np.ndarray | np.generic):
        return to_plain(result.tolist())
    if isinstance(result, list | tuple):
        return [to_plain(value) for value in result]
    return None if isinstance(result, float) and not math.isfinite(result) else result


def write_result(path: Path, result: Any) -> None:
    with replacing(path) as scratch:
        text = json.dumps(to_plain(result), indent=1, ensure_ascii=False)
        scratch.write_text(text + "\n", encoding="utf-8")


def from_plain(plain: Any, kind: type[Result]) -> Result:
    return _converter.structure(plain, kind)


def read_plain(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_result(path: Path, kind: type[Result]) -> Result:
    return from_plain(read_plain(path), kind)


def read_table(path: Path) -> pd.DataFrame:
    """pandas' own reader would load Arrow's dataset machinery and start its threads."""
    with pq.ParquetFile(path) as file:
        return file.read(use_threads=False).to_pandas(use_threads=False)


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_table_in_parts(path, [table])


def write_table_in_parts(path: Path, parts: Iterable[pd.DataFrame]) -> None:
    """One Parquet file from consecutive runs of rows, so that the whole need not be in memory."""
    tables = (pa.Table.from_pandas(part, nthreads=1) for part in parts)
    first = next(tables)
    # Dictionaries, statistics and compression cost much time on floats and gain next to nothing.
    options = {"use_dictionary": False, "write_statistics": False, "compression": "none"}
    with replacing(path) as scratch, pq.ParquetWriter(scratch, first.schema, **options) as writer:
        for table in chain([first], tables):
            # Small row groups let a reader fill its array with little held beside it.
            rows = max(_CELLS_PER_ROW_GROUP // max(table.num_columns, 1), _MIN_ROWS_PER_GROUP)
            writer.write_table(table, rows)


def file_stem(text: str) -> str:
    """Users' text as a portable file name. Different texts differ on case-blind disks too."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_-")[:60]
    if plain and plain == text.lower():
        return plain
    return f"{plain}-{sha256(text.encode()).hexdigest()[:6]}".lstrip("-")
