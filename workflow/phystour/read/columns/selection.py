"""Matches the names, patterns and ranges in settings with columns."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from phystour.core.errors import InputError, unknown_name

Value = TypeVar("Value")


def matching(pattern: str, columns: Iterable[str]) -> list[str]:
    """A column's own name always means that column, whatever characters it has."""
    names = list(columns)
    if pattern in names:
        return [pattern]
    for mark in re.finditer(r"\s*(?::|\.\.|–|-)\s*", pattern):
        first, last = pattern[: mark.start()], pattern[mark.end() :]
        # X1-X56 is a range, but mass-radius is more likely a misspelt name.
        family = ":" in mark[0] or first.rstrip("0123456789") == last.rstrip("0123456789")
        if first in names and last in names and (family or ".." in mark[0]):
            start, stop = sorted((names.index(first), names.index(last)))
            return names[start : stop + 1]
    wildcard = re.compile(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", "."))
    if found := list(filter(wildcard.fullmatch, names)):
        return found
    raise unknown_name("column", pattern, names)


def matches_any(pattern: str, columns: Iterable[str]) -> bool:
    try:
        return bool(matching(pattern, columns))
    except InputError:
        return False


def expand(patterns: Iterable[str], columns: Iterable[str]) -> list[str]:
    names = list(columns)
    return list(dict.fromkeys(name for pattern in patterns for name in matching(pattern, names)))


def expand_keys(by_pattern: Mapping[str, Value], columns: Iterable[str]) -> dict[str, Value]:
    names = list(columns)
    return {
        name: value for pattern, value in by_pattern.items() for name in matching(pattern, names)
    }
