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
# Most text is known for text from its first cells.
_FIRST_LOOK = 100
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


def typed(cells: pa.ChunkedArray, decimal: str, grouped: bool = True) -> pa.ChunkedArray:
    """Numbers or truth values if every cell is one or a gap, and otherwise tidy text.

    `grouped` allows 1,234 for a thousand.
    """
    if (parsed := parse_numbers(cells, decimal, grouped)) is not None:
        return parsed
    trimmed = pc.utf8_normalize(pc.utf8_trim_whitespace(cells), "NFC")
    texts = pc.if_else(pc.equal(trimmed, ""), None, trimmed)
    truths = pc.is_in(pc.utf8_lower(texts), pa.array(["true", "false", "na", None]))
    return without_gaps(texts).cast(pa.bool_()) if pc.all(truths).as_py() else texts


def parse_numbers(cells: pa.ChunkedArray, decimal: str, grouped: bool) -> pa.ChunkedArray | None:
    if not _all_numbers(without_gaps(cells[:_FIRST_LOOK]), decimal):
        return None
    cells = without_gaps(cells)
    if decimal == "." and (plain := _cast(cells)) is not None:
        return plain
    if not _all_numbers(cells, decimal):
        return None
    if not grouped and pc.any(pc.match_substring(cells, ",")).as_py():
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
    return _cast(cells)


def _all_numbers(cells: pa.ChunkedArray, decimal: str) -> bool:
    return bool(pc.all(are_numbers(cells, decimal), min_count=0).as_py())


def _cast(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    for kind in (pa.int64(), pa.uint64(), pa.float64()):
        try:
            return cells.cast(kind)
        except pa.ArrowInvalid:
            continue
    return None
