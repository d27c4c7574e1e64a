"""From a dataset's settings to its Dataset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from phystour.core.dataset import Dataset
from phystour.read.assembly import assemble
from phystour.read.columns.missing import mask_missing_codes
from phystour.read.preflight import check_names
from phystour.read.sources.origins import read_sources
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source


def load_dataset(
    settings: ReadSettings, seed: int = 0, objects: Mapping[str, object] | None = None
) -> Dataset:
    """Relative paths start from the working directory. `objects` stand in for some paths."""
    settings, source = settings.resolved(Path()), settings.source[0]
    if source.is_bundled:
        from phystour.simulate.tables import bundled_table

        objects = {"bundled": bundled_table(source.simulate, source.example, source.rows, seed)}
        settings = settings.model_copy(
            update={"source": [Source.model_validate({"path": "bundled"})]}
        )
    sources = read_sources(settings, objects=objects or {})
    if source.is_bundled:
        origin = "simulated" if source.simulate else f"scikit-learn's {source.example} table"
        sources = replace(sources, table=replace(sources.table, format=origin))
    check_names(settings, sources.table.columns)
    mask_missing_codes(sources.table, settings)
    return assemble(sources, settings)
