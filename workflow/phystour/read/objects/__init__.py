"""From an object in memory to the Table that its saved file gives.

Objects are known by the names of their classes, so no library is imported to look for them.
"""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.objects import labelled_arrays, samplers, tables
from phystour.read.samplers.dead_points import with_dead_points_weighted
from phystour.read.table import Request, Table

_Reader = Callable[[Any, Request], Table]

_READERS: dict[str, _Reader] = {
    "anesthetic.WeightedDataFrame": samplers.from_anesthetic,
    "arviz.InferenceData": labelled_arrays.from_groups,
    "astropy.Table": tables.from_astropy_table,
    "bilby.Result": samplers.from_bilby,
    "emcee.Backend": samplers.from_emcee_run,
    "emcee.EnsembleSampler": samplers.from_emcee_run,
    "getdist.MCSamples": samplers.from_getdist,
    "numpy.ndarray": tables.from_numpy,
    "pandas.DataFrame": tables.from_pandas,
    "pandas.Series": tables.from_pandas,
    "phystour.Dataset": tables.from_dataset,
    "xarray.DataArray": labelled_arrays.from_xarray,
    "xarray.Dataset": labelled_arrays.from_xarray,
    "xarray.DataTree": labelled_arrays.from_groups,
}
_ACCEPTED = (
    "a path, a pandas, polars, Arrow or astropy table, a NumPy array, a dict of columns, an ArviZ "
    "or xarray object, GetDist's MCSamples, anesthetic's samples, a bilby Result, an emcee sampler "
    "or backend, or a dict from the names of runs to any of these"
)


def table_of(data: Any, table: str | None = None) -> Table:
    """`table` picks one of several, such as ArviZ's prior. No memory is shared with `data`."""
    kind = type(data).__name__
    if (reader := _reader_for(data)) is None:
        raise InputError(f"Cannot read an object of type {kind}. Give {_ACCEPTED}.")
    request = Request(Path(), f"The {kind}", table)
    read = reader(data, request)
    if table is not None and read.chosen is None:
        raise InputError(f"'table' is set, but the {kind} holds just one table.")
    if not read.rows:
        lacking = "rows" if read.columns else "columns of real numbers or text"
        raise InputError(f"{request.name} has no {lacking}.")
    limits.check_shape(request.name, read.rows, len(read.columns))
    for name, column in read.columns.items():
        read.columns[name] = column.copy()
    return with_dead_points_weighted(read)


def is_table(data: Any) -> bool:
    """Whether `table_of` takes it. ArviZ's and xarray's objects are mappings, but not of runs."""
    return _reader_for(data) is not None


def is_columns(mapping: Any) -> bool:
    """Whether a dict holds one table's columns, and not runs by name or the keys of a source.

    Matrices alone are runs. Beside a plain column, they are columns of vectors.
    """
    if not isinstance(mapping, Mapping) or _reader_by_class(mapping):
        return False
    shapes: dict[str, tuple[int, ...]] = {}
    for name, value in mapping.items():
        if isinstance(value, str | PathLike | Mapping):
            return False
        if isinstance(value, list | tuple | range):
            is_matrix = len(value) > 0 and isinstance(value[0], list | tuple | np.ndarray)
            shapes[str(name)] = (len(value), -1) if is_matrix else (len(value),)
        elif not getattr(getattr(value, "dtype", None), "names", None):
            shapes[str(name)] = getattr(value, "shape", ())
    return any(len(shape) == 1 for shape in shapes.values()) or bool(tables.walkers_in(shapes))


def _reader_for(data: Any) -> _Reader | None:
    if is_columns(data):
        return tables.from_mapping
    streams = hasattr(type(data), "__arrow_c_stream__")
    return _reader_by_class(data) or (tables.from_arrow_stream if streams else None)


def _reader_by_class(data: Any) -> _Reader | None:
    names = (f"{one.__module__.partition('.')[0]}.{one.__name__}" for one in type(data).__mro__)
    return next((_READERS[name] for name in names if name in _READERS), None)
