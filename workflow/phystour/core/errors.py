"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_NAMES_LISTED = 20


class InputError(ValueError):
    """A file, setting or argument that cannot be used. The message names the cause."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that points to the nearest valid name, or lists them when none is near."""
    names = list(valid)
    by_lower_case = {candidate.lower(): candidate for candidate in names}
    if nearest := get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    more = ", …" if len(names) > _MAX_NAMES_LISTED else "."
    return f"Valid names: {', '.join(names[:_MAX_NAMES_LISTED])}{more}"


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    return InputError(f"Unknown {kind} '{name}'. {suggest(name, valid)}")
