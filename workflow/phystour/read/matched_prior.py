"""A posterior's prior in its own columns: the samples that `prior` names, or else the file's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from phystour.core.arrays import Bools
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.wording import counted, listed
from phystour.read.assembly import assemble
from phystour.read.columns import formulas
from phystour.read.columns.missing import mask_missing_codes
from phystour.read.columns.selection import expand_keys
from phystour.read.own_settings import settings_within
from phystour.read.priors.attach import with_file_prior
from phystour.read.sources.matching import matched
from phystour.read.sources.origins import read_tables, single_source, with_usual_columns
from phystour.read.table import Table, default_names, numbers
from phystour.settings.reading import GroupSettings, ReadSettings
from phystour.settings.syntax import parse
from phystour.settings.validation import validate


def read_prior(settings: ReadSettings, objects: Mapping[str, object]) -> Table:
    """How the posterior's file is laid out says nothing of the prior's, but new names hold."""
    try:
        (table,) = read_tables(
            validate(ReadSettings, {"source": [settings.prior]}), objects
        ).values()
    except InputError as error:
        raise InputError(f"In 'prior': {error}") from None
    names = settings.columns.names
    if isinstance(names, list):
        is_alike = list(table.columns) == default_names(len(names))
        names = dict(zip(table.columns, names, strict=True)) if is_alike else None
    return table.renamed(names) if names else table


def with_own_prior(dataset: Dataset, about: Table, settings: ReadSettings, seed: int) -> Dataset:
    """The file states its prior on the scales that it stores."""
    factors = {name: new / old for name, (old, new) in about.rescaled.items()}

    def extend(prior: Table) -> None:
        for name in factors.keys() & prior.columns.keys():
            prior.columns[name] = prior.columns[name] * factors[name]
        prior.columns.update(with_usual_columns(prior, settings).columns)
        for name, formula in settings_within(settings, prior.columns).derive.items():
            with suppress(InputError):
                prior.columns[name] = formulas.evaluate(formula, prior.columns)
        # What the user cuts from the parameters is cut from their prior.
        inside = _inside_cuts(prior, settings, dataset.columns)
        kept = {name: one[inside].reset_index(drop=True) for name, one in prior.columns.items()}
        prior.columns.update(kept)

    stored = dataset.values
    if factors:
        stored = stored / [factors.get(name, 1) for name in dataset.columns]
    found = with_file_prior(replace(dataset, values=stored), about, seed, extend)
    return replace(dataset, prior=found.prior, account=found.account)


def _inside_cuts(prior: Table, settings: ReadSettings, coordinates: list[str]) -> Bools:
    own, inside = settings_within(settings, prior.columns), np.ones(prior.rows, bool)
    if cut := _cut_on(coordinates, own.where):
        inside &= formulas.condition(cut, prior.columns)
    for name, (lower, upper) in expand_keys(own.columns.bounds, prior.columns).items():
        values = numbers(prior.columns[name])
        inside &= values >= (-np.inf if lower is None else lower)
        inside &= values <= (np.inf if upper is None else upper)
    return inside


def _cut_on(coordinates: list[str], where: str | None) -> str | None:
    """A cut on the parameters is part of the prior, and one on the likelihood is not."""
    return where if where and set(parse(where).columns) <= set(coordinates) else None


def with_given_prior(
    dataset: Dataset, posterior: Table, prior: Table, settings: ReadSettings
) -> Dataset:
    """`posterior` is the table that `dataset` was made from; a few of its rows are enough."""
    prior = matched(replace(with_usual_columns(prior, settings), notes=[]), [posterior])
    matches = prior.notes
    prior = replace(prior, columns=dict(prior.columns), roles=dict(prior.roles), notes=[])
    own = settings_within(settings, prior.columns)
    shared = [name for name in dataset.columns if name in (*prior.columns, *own.derive)]
    if not shared:
        note = (
            f"The samples in 'prior' are not used: they have {listed(prior.columns)}, and none of "
            "the coordinates. 'rename' on a source matches its columns."
        )
        return replace(
            dataset, account=replace(dataset.account, notes=[*dataset.account.notes, note])
        )
    columns = own.columns.model_copy(update={"use": shared, "roles": {}, "log": []})
    changes = {"columns": columns, "where": _cut_on(shared, own.where), "group": GroupSettings()}
    changes |= dict.fromkeys(("burn_in", "weight_kind"))
    changes["chain"] = own.chain if isinstance(own.chain, str) else None
    own = own.model_copy(update=changes)
    try:
        mask_missing_codes(prior, own)
        samples = assemble(single_source("prior", prior, "posterior"), own)
    except InputError as error:
        raise InputError(f"In 'prior': {error}") from None
    note = f"The prior is given as {counted(samples.account.rows_used, 'row')}"
    lacking = [name for name in dataset.columns if name not in samples.columns]
    note += f", which say nothing of {listed(lacking)}." if lacking else "."
    notes = [*dataset.account.notes, note, *(f"The prior: {one}" for one in matches)]
    samples = replace(samples, labels=samples.labels[[]], margins=None, merged=None)
    return replace(dataset, prior=samples, account=replace(dataset.account, notes=notes))
