"""Embeds fonts in a PDF without the OpenType tables that only a typesetter reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from fontTools import subset

_LAYOUT_TABLES = ["GDEF", "GPOS", "GSUB", "MATH"]


@contextmanager
def without_layout_tables() -> Iterator[None]:
    """A PDF places each glyph itself, and subsetting these takes a third of the time to save it."""
    usual = subset.Options
    subset.Options = partial(usual, drop_tables=usual().drop_tables + _LAYOUT_TABLES)
    try:
        yield
    finally:
        subset.Options = usual
