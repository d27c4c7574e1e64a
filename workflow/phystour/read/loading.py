"""From a dataset's settings to its Dataset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.read.assembly import NoRowsLeft, assemble
from phystour.read.columns.censoring import mask_limits
from phystour.read.columns.missing import mask_missing_codes
from phystour.read.matched_prior import read_prior, with_given_prior, with_own_prior
from phystour.read.own_settings import settings_within
from phystour.read.preflight import check_names
from phystour.read.sources.origins import Sources, read_sources, single_source
from phystour.read.table import HEAD_ROWS, Table
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source
from phystour.settings.syntax import parse


def load_dataset(
    settings: ReadSettings, seed: int = 0, objects: Mapping[str, object] | None = None
) -> Dataset:
    """Relative paths start from the working directory. `objects` stand in for some paths."""
    settings, source = settings.resolved(Path()), settings.source[0]
    objects = dict(objects or {})
    if source.is_bundled:
        from phystour.simulate.tables import bundled_table

        objects["bundled"] = bundled_table(source.simulate, source.example, source.rows, seed)
        stand_in = Source.model_validate({"path": "bundled", "rename": source.rename})
        settings = settings.model_copy(update={"source": [stand_in]})
    sources = read_sources(settings, objects)
    if source.is_bundled:
        origin = "simulated" if source.simulate else f"scikit-learn's {source.example} table"
        sources = replace(sources, table=replace(sources.table, format=origin))
    check_names(settings, sources.table.columns)
    prior = read_prior(settings, objects) if settings.prior else None
    if not sources.runs:
        return _with_prior(sources, settings, prior, seed)
    runs = {}
    for name in list(sources.runs):
        try:
            runs[name] = _with_prior(*_run(name, sources, settings), prior, seed)
        except NoRowsLeft as error:
            sources.table.notes.append(f"{name} is not analysed by itself. {error}")
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return replace(_assembled(sources, settings), runs=runs if len(runs) > 1 else {})


def _assembled(sources: Sources, settings: ReadSettings) -> Dataset:
    mask_missing_codes(sources.table, settings)
    mask_limits(sources.table, settings)
    return assemble(sources, settings)


def _with_prior(
    sources: Sources, settings: ReadSettings, prior: Table | None, seed: int
) -> Dataset:
    table = sources.table
    if sources.kind != "posterior":
        return _assembled(sources, settings)
    if prior is None:
        return with_own_prior(_assembled(sources, settings), table, settings, seed)
    head = replace(
        table, columns={name: one[:HEAD_ROWS].copy() for name, one in table.columns.items()}
    )
    return with_given_prior(_assembled(sources, settings), head, prior, settings)


def _run(name: str, whole: Sources, settings: ReadSettings) -> tuple[Sources, ReadSettings]:
    table = whole.runs.pop(name)
    formulas = filter(None, (settings.where, *settings.derive.values()))
    if any(whole.origin_column in parse(formula).columns for formula in formulas):
        table = table.adding(str(whole.origin_column), [name] * table.rows, "label")
    own = settings_within(settings, table.columns)
    if not (table.chain or own.chain) and any(origin.about.chain for origin in whole.origins):
        own = own.model_copy(update={"burn_in": None})
    return single_source(name, table, whole.kind), own
