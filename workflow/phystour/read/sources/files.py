"""Every file that a dataset's readers open. Light to import: every parse calls this."""

import hashlib
import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from phystour.core.errors import InputError
from phystour.core.wording import free_name
from phystour.read.sources.fetch import download_path
from phystour.read.sources.runs import Run, find_run
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source


def all_sources(settings: ReadSettings) -> list[Source]:
    """The tables, the prior, and the files of metadata and of names for codes."""
    names_from = settings.group.names_from if settings.group else None
    others = [settings.prior, settings.metadata, names_from.source if names_from else None]
    others += [table.source for table in settings.lookup.values()]
    return [*settings.source, *filter(None, others)]


def input_files(
    settings: ReadSettings, objects: Container[str] = (), *, downloads: bool = True
) -> list[Path]:
    """A download is listed where it is or will be. `objects` are paths that stand for no file."""
    sources = (one for one in _file_sources(settings, objects) if downloads or not one.url)
    return list(dict.fromkeys(file for source in sources for file in run_of(source).files))


def sha256_of(path: Path) -> str:
    with _readable(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def change_stamp(path: Path) -> list[int]:
    """The status-change time cannot be set back, so a file replaced by an older one is noticed."""
    with _readable(path):
        status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def source_digests(
    settings: ReadSettings, objects: Container[str] = (), digest: Callable[[Path], str] = sha256_of
) -> dict[str, str]:
    """File name → SHA-256, for every file that reading opens."""
    digests: dict[str, str] = {}
    for source in _file_sources(settings, objects):
        for file in run_of(source).files:
            # Two runs in different folders often have files of one name.
            digests[free_name(file.name, digests)] = (source.sha256 or digest(file)).lower()
    return digests


def _file_sources(settings: ReadSettings, objects: Container[str]) -> list[Source]:
    return [one for one in all_sources(settings) if not (one.is_bundled or one.path in objects)]


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def run_of(source: Source) -> Run:
    if source.url:
        # Downloads share a folder, so the files beside one have nothing to do with it.
        path = download_path(source)
        return Run("file", path, (path,))
    if source.path is None:
        raise InputError("A simulated or example table can only be a dataset's one source.")
    return find_run(Path(source.path))


def dataset_name(path: Path) -> str:
    """The file's stem, without a compression suffix."""
    if not path.is_file():
        return path.resolve().name
    return Path(re.sub(r"(?<=.)\.(gz|bz2|xz)$", "", path.name)).stem
