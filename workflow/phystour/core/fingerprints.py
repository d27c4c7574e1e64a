"""A cheap mark of a file, which changes when the file is cut short or written anew."""

import zlib
from pathlib import Path

_BYTES_READ = 2**20


def fingerprint(path: Path) -> str:
    """Empty for a file that is missing."""
    try:
        with path.open("rb") as file:
            return f"{path.stat().st_size}-{zlib.crc32(file.read(_BYTES_READ)):08x}"
    except OSError:
        return ""
