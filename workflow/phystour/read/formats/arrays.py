"""NumPy arrays as columns, and the .npy files that hold them."""

from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd

from phystour.core.errors import InputError
from phystour.core.wording import free_name, listed
from phystour.read.table import Columns, Request, Table, check_shapes, default_names


def from_arrays(format_name: str, arrays: Mapping[str, Any]) -> Table:
    """A vector becomes the columns name[0], name[1], …; what is no number or text is skipped."""
    columns: Columns = {}
    skipped = []
    for name, given in arrays.items():
        array = np.asanyarray(given)
        for position in np.ndindex(array.shape[1:]):
            column = _as_series(array[(slice(None), *position)])
            if column is None:
                skipped.append(name)
                break
            suffix = f"[{','.join(map(str, position))}]" if position else ""
            columns[free_name(name + suffix, columns)] = column
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"The columns differ in length: {listed(sorted(lengths))} rows.")
    return Table(format_name, columns, notes=skipped_note(skipped))


def from_array(format_name: str, array: Any) -> Table:
    """Records, one column, or rows × columns."""
    if array.dtype.names:
        return from_arrays(format_name, {name: array[name] for name in array.dtype.names})
    if array.ndim not in (1, 2):
        raise InputError(
            f"An array of shape {array.shape} is no table. Save it as rows × columns; "
            "for walkers, emcee's get_chain(flat=True) does that."
        )
    matrix = array if array.ndim == 2 else array[:, None]
    names = default_names(matrix.shape[1])
    return from_arrays(format_name, dict(zip(names, matrix.T, strict=True)))


def skipped_note(names: list[str]) -> list[str]:
    note = f"Not read, as they are not one real number or text per row: {listed(names)}."
    return [note] if names else []


def read_npy(request: Request) -> Table:
    with request.path.open("rb") as file:
        shape, dtype = array_header(file)
    check_array(request, shape, dtype)
    return from_array("NumPy array", np.load(request.path, mmap_mode="r")[request.rows])


def array_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    layout = np.lib.format
    is_first = layout.read_magic(file) == (1, 0)
    read = layout.read_array_header_1_0 if is_first else layout.read_array_header_2_0
    shape, _, dtype = read(file)
    return shape, dtype


def check_array(request: Request, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if dtype.hasobject:
        raise InputError(
            f"{request.name} holds pickled Python objects, which can run code and are never "
            "loaded. Save plain numeric arrays."
        )
    check_shapes(request, [(*shape, len(dtype.names or "x"))])


def _as_series(array: Any) -> pd.Series | None:
    gaps = np.ma.getmask(array)
    values, kind = np.asarray(np.ma.getdata(array)), array.dtype.kind
    if kind in "biuf":
        values = np.ascontiguousarray(values, np.float64 if kind == "f" else values.dtype.name)
        column = pd.Series(values, copy=False)
        if not gaps.any():
            return column
        return (column if kind == "f" else column.convert_dtypes()).mask(gaps)
    if kind in "SUMT" or (kind == "O" and all(map(_is_text, values))):
        texts = [v.decode(errors="replace") if isinstance(v, bytes) else v for v in values]
        column = pd.Series(texts, dtype="str").str.strip()
        return column.mask((column == "") | gaps)
    return None


def _is_text(value: object) -> bool:
    return isinstance(value, str | bytes) or pd.isna(value) is True
