"""How large a table may be. Readers check its stated size before they read it."""

from phystour.core.errors import InputError

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 1_000_000_000
MAX_BYTES = 16 * 10**9
MAX_JSON_BYTES = 2 * 10**9
MAX_LINE_LENGTH = 2**22
# Tables of numbers shrink about threefold, and sparse ones perhaps a hundredfold.
_MAX_COMPRESSION = 500
_ANY_COMPRESSION_UP_TO = 2**27


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(
                f"{name} is too large: it has about {count:,} {what}, and the limit is {most:,}."
            )


def check_bytes(name: str, size: int, most: int = MAX_BYTES) -> None:
    if size > most:
        raise InputError(f"{name} is too large: the limit is {most / 1e9:g} GB unpacked.")


def check_unpacking(name: str, size: int, consumed: int, unpacked: int) -> None:
    """Judges a packed file of `size` bytes by what its first `consumed` bytes have become."""
    if unpacked <= _ANY_COMPRESSION_UP_TO:
        return
    if unpacked > _MAX_COMPRESSION * consumed:
        raise InputError(
            f"{name} is too large: it unpacks to over {_MAX_COMPRESSION} times its size. "
            "If it is a real table, unpack it first."
        )
    # Halved, because the start need not be typical.
    check_bytes(name, max(unpacked, unpacked * size // consumed // 2))
