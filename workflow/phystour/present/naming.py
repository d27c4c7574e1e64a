"""Marks where a text names a column, so that the page can show the column's label there.

Searching a finished sentence would not do: a column may be called `a`, `p` or `scatter`.
"""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any, Literal, get_origin

# Unicode keeps these two for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
MARKED_NAME = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def named(column: str) -> str:
    return f"{_OPEN}{column}{_CLOSE}"


def unmarked(text: str) -> str:
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def needs_brackets(label: str, before: str, after: str) -> bool:
    """0.4 times 100θ is not 0.4 100θ, and the square of Ωh² is not Ωh²^2."""
    if after.startswith("^"):
        return bool(re.search(r"[-+^ ]", label))
    return bool(re.search(r"\d $", before) and re.search(r"^\$?\d|[-+](?![^{]*\})", label))


def with_marks(result: Any, columns: Iterable[str]) -> Any:
    """A copy of a result, or of a formula's text, in which these columns are marked."""
    names = "|".join(map(re.escape, sorted(columns, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?<!\d\.)(?:{names})(?!\w)")

    def marked(value: Any) -> Any:
        if isinstance(value, str):
            return pattern.sub(lambda match: named(match[0]), value)
        if isinstance(value, dict):
            return {marked(key): marked(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(marked, value))
        if is_dataclass(value):
            value = copy(value)
            for field in fields(value):
                if get_origin(field.type) is not Literal:
                    vars(value)[field.name] = marked(getattr(value, field.name))
        return value

    return marked(result) if names else result
