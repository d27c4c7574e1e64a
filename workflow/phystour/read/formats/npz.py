"""NumPy's .npz archives of named arrays."""

import zipfile
from dataclasses import replace

import numpy as np

from phystour.core.errors import InputError
from phystour.read import limits
from phystour.read.formats.arrays import (
    array_header,
    check_array,
    from_array,
    from_arrays,
    skipped_note,
)
from phystour.read.samplers import sample_arrays
from phystour.read.table import Request, Table, choose_table

_ALL_ARRAYS = "columns"
_FORMAT = "NumPy archive"


def read_npz(request: Request) -> Table:
    with zipfile.ZipFile(request.path) as archive:
        if not all(name.endswith(".npy") for name in archive.namelist()):
            raise InputError(
                f"{request.name} is a spreadsheet or a zip archive. Save or unpack it as CSV."
            )
        limits.check_bytes(request.name, sum(member.file_size for member in archive.infolist()))
        headers = {}
        for member in archive.namelist():
            with archive.open(member) as file:
                headers[member.removesuffix(".npy")] = array_header(file)
    # Pickled objects are refused where they are all there is, and otherwise left unread.
    plain = {name: shape for name, (shape, dtype) in headers.items() if not dtype.hasobject}
    shapes = plain if any(plain.values()) else {name: one[0] for name, one in headers.items()}
    tables = [name for name, shape in shapes.items() if len(shape) > 1 or headers[name][1].names]
    longest = max((shape[0] for shape in shapes.values() if shape), default=0)
    # Arrays as long as each other are one table when one of them is a plain column.
    together = [name for name, shape in shapes.items() if shape[:1] == (longest,)]
    joined = not set(together) <= set(tables)
    walkers = sample_arrays.find_walkers(shapes)
    if joined and request.table is None:
        tables = [name for name in tables if name not in together]
    choices = walkers if walkers and request.table is None else [_ALL_ARRAYS] * joined + tables
    chosen = choose_table(request, choices)
    whole = joined and chosen == _ALL_ARRAYS
    names = together if whole else [chosen, *sample_arrays.companions(chosen, shapes)]
    for name in names:
        check_array(request, *headers[name])
    with np.load(request.path, allow_pickle=False) as file:
        arrays = {name: file[name] for name in names}
    if whole:
        table = from_arrays(_FORMAT, arrays)
    elif chosen in walkers:
        table = sample_arrays.from_saved_walkers(_FORMAT, arrays.pop(chosen), arrays)
    else:
        table = from_array(_FORMAT, arrays.pop(chosen))
        table = replace(table, columns=table.columns | from_arrays(_FORMAT, arrays).columns)
    table = replace(table, chosen=chosen)
    if chosen not in walkers:
        sample_arrays.check_nothing_larger(request, table, shapes)
    unread = [name for name in headers if name not in names]
    return table.noting(*skipped_note(unread)) if whole else table
