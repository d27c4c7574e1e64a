"""Lines meant for the user. The command picks them out of Snakemake's output by their prefix."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from phystour.errors import InputError

PREFIX = "phystour: "
ERROR = "error: "


def say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    # One write, so that the lines of two jobs never mix.
    stream.write("".join(f"{PREFIX}{line}\n" for line in text.splitlines()))
    stream.flush()


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        say(f"{ERROR}{error}")
        raise SystemExit(1) from None
