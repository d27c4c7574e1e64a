"""Every file that a dataset's readers open. Light to import: every parse calls this."""

import re
from pathlib import Path

from phystour.errors import InputError
from phystour.read.fetch import download_path
from phystour.read.runs import Run, find_run
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source


def all_sources(settings: ReadSettings) -> list[Source]:
    """The tables, and the files of metadata and of names for codes."""
    names_from = settings.group.names_from if settings.group else None
    others = [settings.metadata, names_from.source if names_from else None]
    others += [table.source for table in settings.lookup.values()]
    return [*settings.source, *filter(None, others)]


def input_files(settings: ReadSettings) -> list[Path]:
    """A download is listed where it is or will be. Simulated data has no file yet."""
    runs = (run_of(source) for source in all_sources(settings) if not source.is_bundled)
    return list(dict.fromkeys(file for run in runs for file in run.files))


def run_of(source: Source) -> Run:
    if source.url:
        # Downloads share a folder, so the files beside one have nothing to do with it.
        path = download_path(source)
        return Run("file", path, (path,))
    if source.path is None:
        raise InputError("The workflow makes simulated and example tables: use 'phystour run'.")
    return find_run(Path(source.path))


def dataset_name(path: Path) -> str:
    """The file's stem, without a compression suffix."""
    if not path.is_file():
        return path.resolve().name
    return Path(re.sub(r"(?<=.)\.(gz|bz2|xz)$", "", path.name)).stem
