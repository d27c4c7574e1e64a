"""From a dataset's settings to its Dataset."""

from pathlib import Path

from phystour.dataset import Dataset
from phystour.read.assembly import assemble
from phystour.read.missing import mask_missing_codes
from phystour.read.origins import read_sources
from phystour.read.preflight import check_names
from phystour.settings.reading import ReadSettings


def load_dataset(settings: ReadSettings) -> Dataset:
    """Relative paths start from the working directory."""
    settings = settings.resolved(Path())
    sources = read_sources(settings)
    check_names(settings, sources.table.columns)
    mask_missing_codes(sources.table, settings)
    return assemble(sources, settings)
