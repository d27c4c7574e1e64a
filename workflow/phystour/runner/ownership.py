"""Refuses to write where a user's own files could be overwritten."""

from collections.abc import Iterable
from pathlib import Path

from phystour.errors import InputError

_FIRST_LOGS = ("simulate.log", "read.log", "rating.log")
_SIGNATURE, _HEAD_BYTES = b'name="generator" content="phystour', 4096


def check_ownership(out: Path, folders: Iterable[str], inputs: list[Path]) -> None:
    advice = "Choose another output folder"
    for folder in (out / name for name in folders):
        for file in inputs:
            if file.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"The input {file} lies where results are written. {advice}.")
        is_ours = any((folder / "logs" / name).exists() for name in _FIRST_LOGS)
        is_ours = is_ours or (folder / "receipts" / "read").exists()
        if folder.is_file() or (not is_ours and any(path.is_file() for path in folder.rglob("*"))):
            raise InputError(
                f"{folder.resolve()} holds files that phystour did not write. {advice}, or "
                "another name for the dataset."
            )
    if (report := out / "report.html").is_file():
        with report.open("rb") as page:
            if _SIGNATURE not in page.read(_HEAD_BYTES):
                raise InputError(f"{report.resolve()} is not a report of phystour. {advice}.")
