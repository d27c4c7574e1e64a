"""Densities and mixtures of chosen columns, and the test for modes of every coordinate."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from phystour.core.dataset import Dataset
from phystour.core.errors import InputError, unknown_name
from phystour.core.periods import Cut
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.core.subsample import subsample
from phystour.density.column import Column, choose_measure, column_of, columns_of
from phystour.density.domain import Observations
from phystour.density.estimate import estimate_column
from phystour.density.mixtures.mixture import FittedMixture, fit_observations
from phystour.density.modes import MIN_EFFECTIVE_ROWS, column_modes
from phystour.density.populations import is_one_population
from phystour.density.results import Densities
from phystour.density.sources import only_repeats_sources
from phystour.settings.density import ColumnDensity

_MAX_DEFAULT_COLUMNS = 3
_ROWS_PER_PART = 500_000
_MAX_SCANNED_ROWS, _MIN_SCANNED_ROWS, _MAX_SCANNED_CELLS = 100_000, 5000, 4_000_000


def fit_densities(
    dataset: Dataset, cuts: dict[str, Cut], settings: dict[str, ColumnDensity], seed: int
) -> WithTables[Densities]:
    for name in settings:
        _check_column(dataset, name)
    found = Densities({}, {}, [], [])
    spans = _scan(dataset, cuts, seed, found)
    fits = {}
    for name, asked in (settings or _default_columns(spans, found.notes)).items():
        progress(f"Estimating the density of {name}")
        column = column_of(dataset, name, cuts)
        try:
            observations = column.observe(choose_measure(column, asked), asked.cut)
        except InputError as error:
            found.notes.append(f"'{name}' has no density. {error}")
            continue
        fitted = _mixture(dataset, column, observations, asked, seed, found.notes)
        found.estimates[name] = estimate_column(observations, asked.bandwidth, fitted)
        if fitted is not None:
            found.mixtures[name] = fitted.mixture
            fits[name] = fitted, _fitted_values(dataset, name, observations)
    return WithTables(found, {"memberships": lambda: _memberships(dataset, fits)})


def _source(dataset: Dataset, name: str) -> pd.DataFrame:
    """The table that `Dataset.margin` takes this column from."""
    if dataset.margins is not None and name in dataset.margins.values:
        return dataset.margins.values
    return dataset.values if name in dataset.values else dataset.labels


def _check_column(dataset: Dataset, name: str) -> None:
    source = _source(dataset, name)
    if name not in source and name in dataset.dropped:
        raise InputError(f"'{name}' has no density: it was left out ({dataset.dropped[name]}).")
    if name not in source:
        margins = [] if dataset.margins is None else list(dataset.margins.values)
        names = dict.fromkeys([*dataset.columns, *margins, *dataset.labels])
        raise unknown_name("density column", name, names)
    if not is_numeric_dtype(source[name]):
        raise InputError(f"'{name}' has no density: it does not hold numbers.")


def _scan(dataset: Dataset, cuts: dict[str, Cut], seed: int, found: Densities) -> dict[str, float]:
    """Tests every coordinate for modes, and returns the decades that each spans."""
    size = _MAX_SCANNED_CELLS // len(dataset.columns)
    size = min(max(size, _MIN_SCANNED_ROWS), _MAX_SCANNED_ROWS)
    drawn = subsample(dataset.values.to_numpy(), dataset.weights, size, np.random.default_rng(seed))
    if len(drawn.rows) < len(dataset.values):
        found.notes.append(
            f"Columns were tested for modes on {len(drawn.rows):,} of {len(dataset.values):,} rows."
        )
    spans, untested = {}, 0
    for column in columns_of(dataset, cuts, drawn):
        spans[column.name] = column.decades
        untested += column.sampling.effective_rows < MIN_EFFECTIVE_ROWS
        if modes := column_modes(dataset, column):
            found.modes.append(modes)
    found.modes.sort(key=lambda modes: -modes.dip)
    if untested:
        found.notes.append(
            f"{untested:,} of the columns have too few independent rows to be tested for modes."
        )
    return spans


def _default_columns(spans: dict[str, float], notes: list[str]) -> dict[str, ColumnDensity]:
    wide = sorted((name for name in spans if spans[name]), key=lambda name: -spans[name])
    if len(wide) > _MAX_DEFAULT_COLUMNS:
        notes.append(
            f"{len(wide):,} columns span decades, and the {_MAX_DEFAULT_COLUMNS} widest got a "
            "density. Name others under 'density'."
        )
    return {name: ColumnDensity(domain="log") for name in wide[:_MAX_DEFAULT_COLUMNS]}


def _mixture(
    dataset: Dataset,
    column: Column,
    observations: Observations,
    settings: ColumnDensity,
    seed: int,
    notes: list[str],
) -> FittedMixture | None:
    if not settings.mixture:
        return None
    if observations.support.periodic:
        notes.append(
            f"'{column.name}' has no mixture: normal components do not wrap around a period."
        )
        return None
    try:
        fitted = fit_observations(observations, settings.components, seed)
    except InputError as error:
        notes.append(f"'{column.name}' has no mixture. {error}")
        return None
    mixture = fitted.mixture
    if settings.components or mixture.only_a_fit or len(mixture.components) == 1:
        return fitted
    if only_repeats_sources(
        dataset, column, observations, lambda one, _: not is_one_population(one)
    ):
        note = (
            "The components only tell the sources apart: each source alone may be one population."
        )
        mixture = replace(mixture, only_a_fit=True, notes=[*mixture.notes, note])
    return replace(fitted, mixture=mixture)


def _memberships(
    dataset: Dataset, fits: dict[str, tuple[FittedMixture, pd.Series]]
) -> Iterator[pd.DataFrame]:
    """By input row; empty where a row was left out of a fit."""
    rows = (dataset.margins or dataset).values.index[: None if fits else 0]
    values = {name: column.reindex(rows).to_numpy() for name, (_, column) in fits.items()}
    for start in range(0, max(len(rows), 1), _ROWS_PER_PART):
        part = slice(start, start + _ROWS_PER_PART)
        table = {"row": rows[part].to_numpy()}
        for name, (fitted, _) in fits.items():
            for number, shares in enumerate(fitted.memberships(values[name][part]), start=1):
                table[f"{name}: component {number}"] = shares
        yield pd.DataFrame(table, copy=False)


def _fitted_values(dataset: Dataset, name: str, observations: Observations) -> pd.Series:
    column = _source(dataset, name)[name]
    valid = np.isfinite(column.to_numpy(dtype=np.float64, na_value=np.nan))
    return pd.Series(observations.values, column.index[valid][observations.kept], copy=False)
