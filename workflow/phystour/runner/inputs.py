"""The raw files of a dataset, as Snakemake must know them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from phystour.errors import InputError, unknown_name
from phystour.names import EXAMPLE_TABLES, SIMULATIONS
from phystour.read.fetch import download_path, fetch
from phystour.read.files import all_sources, run_of
from phystour.runner.file_digests import file_digest
from phystour.settings.config import DatasetSettings


@dataclass(frozen=True)
class InputFiles:
    local: list[Path]
    digests: dict[str, str]
    """File name → SHA-256, of downloads too."""
    downloads: list[Path]

    @classmethod
    def find(
        cls, name: str, dataset: DatasetSettings, memory: Path, upstream: bool
    ) -> "InputFiles":
        local, downloads, digests = [], [], {}
        with _about(name):
            for source in all_sources(dataset):
                if source.url:
                    downloads.append(download_path(source))
                    _enter(digests, downloads[-1].name, str(source.sha256).lower())
                elif source.path is None:
                    _check_bundled(source.simulate, source.example)
                elif upstream and not any(
                    Path(source.path).parent.glob(Path(source.path).name + "*")
                ):
                    local.append(Path(source.path))
                else:
                    for file in run_of(source).files:
                        local.append(file)
                        _enter(digests, file.name, file_digest(file, memory))
        return cls(local, digests, downloads)

    def size(self) -> int:
        """In bytes, of those that are there."""
        return sum(file.stat().st_size for file in self.local + self.downloads if file.is_file())

    def check(self, name: str, dataset: DatasetSettings) -> None:
        with _about(name):
            for source in all_sources(dataset):
                if source.url:
                    fetch(source)
            also = dataset.columns_named_by_stages()
            there = self.digests and all(file.exists() for file in self.local)
            if there and (also or dataset.mentioned_columns()):
                from phystour.read.preflight import check_columns

                check_columns(dataset, also)


@contextmanager
def _about(dataset: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"[{dataset}] {error}") from None


def _enter(digests: dict[str, str], name: str, digest: str) -> None:
    """Two runs in different folders often have files of one name."""
    key, count = name, 1
    while key in digests:
        count += 1
        key = f"{name} ({count})"
    digests[key] = digest


def _check_bundled(simulation: str | None, example: str | None) -> None:
    if simulation and simulation not in SIMULATIONS:
        raise unknown_name("simulation", simulation, SIMULATIONS)
    if example and example not in EXAMPLE_TABLES:
        raise unknown_name("example table", example, EXAMPLE_TABLES)
