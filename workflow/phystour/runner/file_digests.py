"""SHA-256 of input files, remembered so that an unchanged file is read once."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from phystour.errors import InputError
from phystour.read.fetch import download_path
from phystour.read.files import all_sources, run_of
from phystour.runner.layout import STATE
from phystour.settings.reading import ReadSettings

# On a coarse clock, a file changed this recently could change again and keep its times.
_SETTLED_SECONDS = 2


def source_digests(settings: ReadSettings, out: Path) -> dict[str, str]:
    """File name → SHA-256, for every file that reading opens."""
    named = []
    for source in all_sources(settings):
        if source.url:
            named.append((download_path(source).name, str(source.sha256).lower()))
        elif source.path:
            named += [(file.name, file_digest(file, out)) for file in run_of(source).files]
    digests: dict[str, str] = {}
    for name, digest in named:
        # Two runs in different folders often have files of one name.
        key, count = name, 1
        while key in digests:
            count += 1
            key = f"{name} ({count})"
        digests[key] = digest
    return digests


def file_digest(path: Path, out: Path) -> str:
    """The status-change time cannot be set back, so a file replaced by an older one is noticed."""
    note = out / STATE / "digests" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.json"
    try:
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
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
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([stamp, digest]))
    return digest
