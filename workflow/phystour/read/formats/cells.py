"""Numbers as people and programs spell them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

MISSING = (
    *("", "na", "n/a", "nan", "-nan", "+nan", "null", "none", "<na>", "#n/a"),
    *("-", "--", "---", "–", "—", ".", "?"),
)
# Fortran writes 1.0D-03, and drops the letter from a three-digit exponent: 0.1-100.
_EXPONENT = r"(?:[eEdD][-+−]?\d+|[-+]\d{3})?"
_GROUPED = r"[1-9]\d{{0,2}}(?:[{marks}'’ \x{{a0}}\x{{202f}}]\d{{3}})+"
_ANY_NUMBER = (
    rf"[-+−]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+){_EXPONENT}"
    r"|[1-9]\d{0,2}(?:[.,'’]\d{3})+(?:[.,]\d+)?|(?i:inf|infinity))"
)
_is_number = re.compile(_ANY_NUMBER).fullmatch


def is_number(cell: str) -> bool:
    return _is_number(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def without_gaps(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed, and null wherever a cell says that it has no number."""
    trimmed = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.utf8_lower(trimmed), pa.array(MISSING)), None, trimmed)


def look_like_numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """With either decimal mark, and with or without a percent sign."""
    return pc.match_substring_regex(cells, rf"^{_ANY_NUMBER} ?%?$")


def are_numbers(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    grouped = _GROUPED.format(marks="," if decimal == "." else ".")
    digits = rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return pc.match_substring_regex(cells, rf"^[-+−]?(?:{digits}{_EXPONENT}|(?i:inf|infinity))$")


def parse_numbers(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray | None:
    """None unless every cell is a number or a gap."""
    cells = without_gaps(cells)
    if not pc.all(are_numbers(cells, decimal), min_count=0).as_py():
        return None
    separators = "," if decimal == "." else "."
    for pattern, replacement in (
        (rf"^\+|[{separators}'’ \x{{a0}}\x{{202f}}]", ""),
        (",", "."),
        ("−", "-"),
        ("[dD]", "e"),
        (r"(\.\d*)([-+]\d{3})$", r"\1e\2"),
    ):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    for kind in (pa.int64(), pa.uint64(), pa.float64()):
        try:
            return cells.cast(kind)
        except pa.ArrowInvalid:
            continue
    return None
