"""SHA-256 of input files, remembered so that an unchanged file is read once."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from phystour.errors import InputError

# On a coarse clock, a file changed this recently could change again and keep its times.
_SETTLED_SECONDS = 2


def file_digest(path: Path, memory: Path) -> str:
    """The status-change time cannot be set back, so a file replaced by an older one is noticed."""
    try:
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        note = memory / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.json"
        with suppress(OSError, ValueError):
            known_stamp, digest = json.loads(note.read_bytes())
            if known_stamp == stamp:
                return digest
        settled = time.time() - status.st_ctime > _SETTLED_SECONDS
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if settled:
        memory.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([stamp, digest]))
    return digest
