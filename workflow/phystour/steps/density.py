"""Densities and mixtures of chosen columns, and the test for modes of every coordinate."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from phystour.arrays import Floats
from phystour.dataset import Dataset
from phystour.density.domain import Observations, decades, observe, suits_logarithm
from phystour.density.estimate import estimate_column
from phystour.density.mixture import FittedMixture, fit_observations
from phystour.density.results import Densities, Measure
from phystour.density.support import Support, declared_support
from phystour.errors import InputError, unknown_name
from phystour.findings.modes import FEWEST_EFFECTIVE_ROWS, find_modes
from phystour.prepare.periodic import cut_at_lowest_density
from phystour.sampling import Sampling
from phystour.settings.density import ColumnDensity
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table_in_parts
from phystour.subsample import subsample

_MOST_DEFAULT_COLUMNS = 3
_ROWS_PER_PART = 500_000
_MOST_SCANNED_ROWS, _FEWEST_SCANNED_ROWS, _MOST_SCANNED_CELLS = 100_000, 5000, 4_000_000


def run(job: Job, density: dict[str, ColumnDensity] | None) -> None:
    results = Results(job)
    dataset = results.dataset
    for name in density or ():
        _check_column(dataset, name)
    found = Densities({}, {}, [], [])
    spans = _scan(results, found)
    if density is None:
        density = _default_columns(spans, found.notes)
    fits = {}
    for name, settings in density.items():
        progress(f"Estimating the density of {name}")
        x, sampling = dataset.margin(name)
        bounds = _bounds(results, name, x, sampling)
        measure = _measure(settings, x, sampling, bounds, dataset.facts_of(name).log)
        try:
            observations = observe(x, sampling, measure, bounds, settings.cut)
        except InputError as error:
            found.notes.append(f"'{name}' has no density. {error}")
            continue
        fitted = _mixture(name, observations, settings, job.seed, found.notes)
        found.estimates[name] = estimate_column(observations, settings.bandwidth, fitted)
        if fitted is not None:
            found.mixtures[name] = fitted.mixture
            fits[name] = fitted, _fitted_values(dataset, name, observations)
    write_table_in_parts(job.folder / "memberships.parquet", _memberships(dataset, fits))
    write_result(job.folder / "density.json", found)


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


def _scan(results: Results, found: Densities) -> dict[str, float]:
    """Tests every coordinate for modes, and returns the decades that each spans."""
    dataset, spans, untested = results.dataset, {}, 0
    for name, x, sampling in _scanned_columns(dataset, results.job.seed, found.notes):
        bounds = _bounds(results, name, x, sampling)
        spans[name] = 0.0 if bounds.periodic else decades(x, sampling.weights)
        measure: Measure = "ln x" if spans[name] or dataset.facts_of(name).log else "x"
        try:
            observations = observe(x, sampling, measure, bounds)
        except InputError:
            untested += 1
            continue
        untested += observations.effective_rows < FEWEST_EFFECTIVE_ROWS
        if modes := find_modes(name, observations, len(dataset.columns)):
            found.modes.append(modes)
    found.modes.sort(key=lambda modes: -modes.dip)
    if untested:
        found.notes.append(
            f"{untested:,} of the columns have too few independent rows to be tested for modes."
        )
    return spans


def _scanned_columns(
    dataset: Dataset, seed: int, notes: list[str]
) -> Iterator[tuple[str, Floats, Sampling]]:
    size = _MOST_SCANNED_CELLS // len(dataset.columns)
    size = min(max(size, _FEWEST_SCANNED_ROWS), _MOST_SCANNED_ROWS)
    if len(dataset.values) <= size:
        yield from ((name, *dataset.margin(name)) for name in dataset.columns)
        return
    values = dataset.values.to_numpy()
    drawn = subsample(values, dataset.weights, size, np.random.default_rng(seed))
    notes.append(f"Columns were tested for modes on {len(drawn.rows):,} of {len(values):,} rows.")
    sampling = drawn.sampling(dataset.sampling)
    for name, column in zip(dataset.columns, values[drawn.rows].T, strict=True):
        yield name, np.ascontiguousarray(column), sampling


def _default_columns(spans: dict[str, float], notes: list[str]) -> dict[str, ColumnDensity]:
    wide = sorted((name for name in spans if spans[name]), key=lambda name: -spans[name])
    if len(wide) > _MOST_DEFAULT_COLUMNS:
        notes.append(
            f"{len(wide):,} columns span decades, and the {_MOST_DEFAULT_COLUMNS} widest got a "
            "density. Name others under 'density'."
        )
    return {name: ColumnDensity(domain="log") for name in wide[:_MOST_DEFAULT_COLUMNS]}


def _bounds(results: Results, name: str, x: Floats, sampling: Sampling) -> Support:
    facts, cut = results.dataset.facts_of(name), results.cuts.get(name)
    if cut is None and facts.period and sampling.weights.any():
        cut = cut_at_lowest_density(x, sampling.weights, facts.period)
    return declared_support(facts, cut)


def _measure(
    settings: ColumnDensity, x: Floats, sampling: Sampling, bounds: Support, logged: bool
) -> Measure:
    if settings.domain == "log" or settings.has_lognormal:
        return "ln x"
    if settings.domain == "linear" or bounds.periodic or (settings.cut or 0) < 0:
        return "x"
    above = x > (-math.inf if settings.cut is None else settings.cut)
    x, weights = x[above], sampling.weights[above]
    if logged or decades(x, weights):
        return "ln x"
    return "ln x" if bounds == Support() and suits_logarithm(x, weights) else "x"


def _mixture(
    name: str, observations: Observations, settings: ColumnDensity, seed: int, notes: list[str]
) -> FittedMixture | None:
    if not settings.mixture:
        return None
    if observations.support.periodic:
        notes.append(f"'{name}' has no mixture: normal components do not wrap around a period.")
        return None
    try:
        return fit_observations(observations, settings.components, seed)
    except InputError as error:
        notes.append(f"'{name}' has no mixture. {error}")
        return None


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
