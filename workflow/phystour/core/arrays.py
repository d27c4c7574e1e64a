"""Array types, and the checks on arrays that users pass to the Python interface."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phystour.core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
CompactInts = NDArray[np.integer]
"""Of a narrower type, where a kernel is bound by memory."""
Bools = NDArray[np.bool_]


def rows_by_code(codes: Ints) -> list[Ints]:
    """The positions, ascending, of each code that occurs."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def as_floats(values: ArrayLike, what: str) -> Floats:
    try:
        return np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must hold numbers only: {error}") from None


def as_table(values: ArrayLike, what: str = "The table") -> Floats:
    """A finite, C-ordered rows × columns array."""
    table = as_floats(values, what)
    if table.ndim != 2 or table.size == 0:
        raise InputError(f"{what} must have rows and columns; its shape is {table.shape}.")
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise InputError(f"{what} holds {table[row, column]} at row {row}, column {column}.")
    return table


def as_weights(weights: ArrayLike | None, rows: int) -> Floats:
    """One finite, non-negative weight per row; ones when none are given."""
    if weights is None:
        return np.ones(rows)
    checked = as_floats(weights, "The weights")
    if checked.shape != (rows,):
        raise InputError(f"There are {rows} rows but the weights have shape {checked.shape}.")
    for cause, bad in (("not finite", ~np.isfinite(checked)), ("negative", checked < 0)):
        if bad.any():
            raise InputError(
                f"{bad.sum():,} of the weights are {cause}; the first is {checked[bad][0]}."
            )
    if not checked.any():
        raise InputError("Every weight is zero.")
    return checked


def as_codes(labels: ArrayLike, rows: int, what: str) -> Ints:
    """Labels of any type as the integers 0 … k − 1."""
    array = np.asarray(labels)
    if array.shape != (rows,):
        raise InputError(f"There are {rows} rows but the {what} have shape {array.shape}.")
    comparable = array.astype(str) if array.dtype == object else array
    return np.unique(comparable, return_inverse=True)[1].astype(np.int64)
