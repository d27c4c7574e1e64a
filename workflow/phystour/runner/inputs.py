"""The raw files of a dataset, as Snakemake must know them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from glob import escape
from pathlib import Path

from phystour.errors import InputError, unknown_name
from phystour.names import EXAMPLE_TABLES, SIMULATIONS
from phystour.read.fetch import download_path, fetch
from phystour.read.files import all_sources, run_of
from phystour.runner.file_digests import source_digests
from phystour.settings.config import DatasetSettings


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
                elif source.path is None:
                    _check_bundled(source.simulate, source.example)
                elif upstream and _is_to_be_made(Path(source.path)):
                    local.append(Path(source.path))
                else:
                    local += run_of(source).files
            there = all(file.exists() for file in local)
            return cls(local, downloads, source_digests(dataset, out) if there else {})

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


@contextmanager
def _about(dataset: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"[{dataset}] {error}") from None


def _is_to_be_made(path: Path) -> bool:
    """A sampler's root is no file, but files that start with it are there."""
    return not any(path.parent.glob(f"{escape(path.name)}[._]*")) and not path.exists()


def _check_bundled(simulation: str | None, example: str | None) -> None:
    if simulation and simulation not in SIMULATIONS:
        raise unknown_name("simulation", simulation, SIMULATIONS)
    if example and example not in EXAMPLE_TABLES:
        raise unknown_name("example table", example, EXAMPLE_TABLES)
