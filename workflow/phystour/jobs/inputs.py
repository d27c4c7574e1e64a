"""The raw files of a dataset, as Snakemake must know them."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from glob import escape
from hashlib import sha256
from pathlib import Path

from phystour.core.errors import InputError
from phystour.jobs.layout import STATE
from phystour.read.sources.fetch import download_path, fetch
from phystour.read.sources.files import all_sources, change_stamp, run_of, sha256_of, source_digests
from phystour.settings.config import DatasetSettings

# On a coarse clock, a file changed this recently could change again and keep its times.
_SETTLED_SECONDS = 2


@dataclass(frozen=True)
class InputFiles:
    local: list[Path]
    downloads: list[Path]
    digests: dict[str, str]
    """Empty while any file is still to be made."""

    @classmethod
    def find(cls, name: str, dataset: DatasetSettings, out: Path, upstream: bool) -> "InputFiles":
        local, downloads = [], []
        with _about(name):
            for source in all_sources(dataset):
                if source.url:
                    downloads.append(download_path(source))
                elif upstream and source.path and _is_to_be_made(Path(source.path)):
                    local.append(Path(source.path))
                elif source.path:
                    local += run_of(source).files
            there = all(file.exists() for file in local)
            digests = source_digests(dataset, (), partial(file_digest, out=out)) if there else {}
            return cls(local, downloads, digests)

    def size(self) -> int:
        """In bytes, of those that are there."""
        return sum(file.stat().st_size for file in self.local + self.downloads if file.is_file())

    def check(self, name: str, dataset: DatasetSettings, *, columns: bool) -> None:
        with _about(name):
            for source in all_sources(dataset):
                if source.url:
                    fetch(source)
            also = dataset.columns_named_by_stages()
            if columns and self.digests and (also or dataset.mentioned_columns()):
                from phystour.read.preflight import check_columns

                check_columns(dataset, also)


def file_digest(path: Path, out: Path) -> str:
    """Remembered, so that an unchanged file is read once."""
    note = out / STATE / "digests" / f"{sha256(os.fsencode(path)).hexdigest()[:16]}.json"
    stamp = change_stamp(path)
    with suppress(OSError, ValueError):
        known_stamp, digest = json.loads(note.read_bytes())
        if known_stamp == stamp:
            return digest
    is_settled, digest = time.time() - path.stat().st_ctime > _SETTLED_SECONDS, sha256_of(path)
    if is_settled:
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([stamp, digest]))
    return digest


@contextmanager
def _about(dataset: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"[{dataset}] {error}") from None


def _is_to_be_made(path: Path) -> bool:
    """A sampler's root is no file, but files that start with it are there."""
    return not any(path.parent.glob(f"{escape(path.name)}[._]*")) and not path.exists()
