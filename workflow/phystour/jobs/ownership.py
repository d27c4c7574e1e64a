"""Refuses to write where a user's own files, or another run's, could be overwritten."""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from phystour.core.errors import InputError
from phystour.jobs.layout import STATE

_MARK = ".phystour-results"
# Release 0.1.0 left no mark, but one of these.
_RECEIPTS = ("receipts/read", "receipts/rating", "receipts/simulate")
_SIGNATURE, _HEAD_BYTES = b'name="generator" content="phystour', 4096
_OPENING = (
    b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b'<meta name="viewport" content="width=device-width, initial-scale=1">\n<meta ' + _SIGNATURE
)


def check_ownership(out: Path, folders: Iterable[str], inputs: list[Path]) -> None:
    advice = "Choose another output folder"
    for folder in (out / name for name in folders):
        for file in inputs:
            if file.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"The input {file} lies where results are written. {advice}.")
        is_ours = any((folder / name).is_file() for name in (_MARK, *_RECEIPTS))
        if folder.is_file() or (not is_ours and any(path.is_file() for path in folder.rglob("*"))):
            raise InputError(
                f"{folder.resolve()} holds files that phystour did not write. {advice}, or "
                "another name for the dataset."
            )
    if (report := out / "report.html").is_file():
        with report.open("rb") as page:
            head = page.read(_HEAD_BYTES)
        # A report can have been cut short before its signature.
        if _SIGNATURE not in head and not _OPENING.startswith(head.lstrip()):
            raise InputError(f"{report.resolve()} is not a report of phystour. {advice}.")


def claim(folder: Path) -> None:
    if not (folder / _MARK).exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()


@contextmanager
def locked(out: Path) -> Iterator[None]:
    try:
        (out / STATE).mkdir(parents=True, exist_ok=True)
        lock = (out / STATE / "lock").open("w")
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing to {out}; choose another folder.") from None
        yield
