"""How large a table may be. Readers check its stated size before they read it."""

from phystour.errors import InputError

MOST_ROWS = 100_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 1_000_000_000
MOST_BYTES = 16 * 10**9
MOST_JSON_BYTES = 2 * 10**9
LONGEST_LINE = 2**22
# Tables of numbers shrink about threefold, and sparse ones perhaps a hundredfold.
MOST_COMPRESSION = 500
ANY_COMPRESSION_UP_TO = 2**28


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(
                f"{name} is too large: it has about {count:,} {what}, and the limit is {most:,}."
            )


def check_bytes(name: str, size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise InputError(f"{name} is too large: the limit is {most / 1e9:g} GB unpacked.")
