"""From what a file says of its prior to the samples that a Dataset carries."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from phystour.core.arrays import Floats
from phystour.core.dataset import Account, Dataset
from phystour.core.errors import InputError
from phystour.core.sampling import Sampling, negligible
from phystour.core.wording import listed
from phystour.read.columns import formulas
from phystour.read.priors.stated import UNREAD, Quantile, StatedPrior
from phystour.read.table import Columns, Table, is_numeric, numbers

_DRAWS, _MIN_DRAWS, _MAX_ROUNDS = 10_000, 100, 50
# Files round their values, so these can lie just outside a bound.
_ROUNDING = 1e-3
_MIN_FINITE_SHARE = 0.99

Extend = Callable[[Table], None]


class _Unknown(Exception):
    """Why the prior as a whole is unknown."""


def with_file_prior(
    dataset: Dataset, about: Table, seed: int, extend: Extend = lambda table: None
) -> Dataset:
    """`extend` adds to a table of the prior the derived columns that can be computed."""
    if (stated := about.prior) is None:
        return dataset
    try:
        return replace(dataset, prior=_as_dataset(stated, dataset, seed, extend))
    except _Unknown as reason:
        notes = [*dataset.account.notes, f"The prior is unknown: {reason}."]
        return replace(dataset, account=replace(dataset.account, notes=notes))


def _as_dataset(stated: StatedPrior, posterior: Dataset, seed: int, extend: Extend) -> Dataset:
    if stated.unknown:
        raise _Unknown(stated.unknown)
    marginals, by_reason = {}, dict[str, list[str]]()
    for own, marginal in stated.marginals.items():
        name = stated.names.get(own, own)
        if callable(checked := _checked(marginal, posterior, name)):
            marginals[own] = checked
        elif name in posterior.values:
            by_reason.setdefault(checked, []).append(name)
    reasons = [f"for {listed(names)} it is {reason}" for reason, names in by_reason.items()]
    stated = replace(stated, formulas=_confirmed_formulas(stated, posterior))
    columns = dict(stated.samples) or _drawn(stated, marginals, np.random.default_rng(seed))
    table = Table("prior", {stated.names.get(own, own): one for own, one in columns.items()})
    if columns:
        extend(table)
    usable = {
        name: numbers(table.columns[name])
        for name in posterior.columns
        if name in table.columns and _varies(table.columns[name])
    }
    if not usable:
        raise _Unknown("; ".join(reasons) or "the source states it for none of the coordinates")
    values = pd.DataFrame(usable)
    values = values[np.isfinite(values).all(axis=1)]
    values.index += 1
    rows = len(values)
    notes = [f"The prior is {stated.source}.", *(f"{one[0].upper()}{one[1:]}." for one in reasons)]
    sampling = Sampling(np.ones(rows), "counts", None, float(rows))
    account = Account("prior", table.rows, rows, notes=notes)
    return Dataset(values, sampling, pd.DataFrame(index=values.index), account)


def _varies(column: pd.Series) -> bool:
    if not is_numeric(column):
        return False
    finite = np.isfinite(values := numbers(column))
    return bool(finite.mean() >= _MIN_FINITE_SHARE and np.ptp(values[finite]) > 0)


def _checked(marginal: Quantile | str, posterior: Dataset, name: str) -> Quantile | str:
    """A definition that excludes some of the posterior's samples is not that of this run."""
    if not callable(marginal):
        return marginal
    try:
        with np.errstate(all="ignore"):
            lower, first, third, upper = marginal(np.array([0, 0.25, 0.75, 1]))
    except (TypeError, ValueError, ArithmeticError):
        return UNREAD
    if not 0 < third - first < np.inf:
        return UNREAD
    if name in posterior.values:
        values = posterior.values[name].to_numpy()[~negligible(posterior.weights)]
        slack = _ROUNDING * (third - first + np.abs(values).max())
        if values.min() < lower - slack or values.max() > upper + slack:
            return "stated with bounds that the samples exceed"
    return marginal


def _confirmed_formulas(stated: StatedPrior, posterior: Dataset) -> dict[str, str]:
    """Without those that the posterior's own rows contradict."""
    own_names = {name: own for own, name in stated.names.items()}
    rows = posterior.values.iloc[:_MIN_DRAWS].reset_index(drop=True)
    stored = {own_names.get(name, name): rows[name] for name in posterior.columns}
    known = dict(stored)
    _add_derived(known, stated)
    confirmed = dict(stated.formulas)
    for name in confirmed.keys() & stored.keys():
        with suppress(InputError):
            errors = (formulas.evaluate(confirmed[name], known) - stored[name]).abs()
            if errors.max() > _ROUNDING * stored[name].abs().max():
                del confirmed[name]
    return confirmed


def _drawn(
    stated: StatedPrior, marginals: dict[str, Quantile], rng: np.random.Generator
) -> Columns:
    if not marginals:
        return {}
    kept: list[pd.DataFrame] = []
    while sum(map(len, kept)) < _DRAWS and len(kept) < _MAX_ROUNDS:
        columns = {name: pd.Series(one(_stratified(rng))) for name, one in marginals.items()}
        _add_derived(columns, stated)
        inside = np.ones(_DRAWS, bool)
        for name, (lower, upper) in stated.cuts.items():
            if name not in columns:
                raise _Unknown(f"it is cut in {name}, which cannot be computed for draws from it")
            inside &= columns[name].between(lower, upper).to_numpy()
        kept.append(pd.DataFrame(columns)[inside])
    if sum(map(len, kept)) < _MIN_DRAWS:
        raise _Unknown("its constraints leave too few draws")
    return {str(name): one[:_DRAWS] for name, one in pd.concat(kept, ignore_index=True).items()}


def _stratified(rng: np.random.Generator) -> Floats:
    """One axis of a Latin hypercube, so that the prior's widths hardly depend on the seed."""
    return (rng.permutation(_DRAWS) + 0.5) / _DRAWS


def _add_derived(columns: Columns, stated: StatedPrior) -> None:
    """Formulas come in any order, and some need what only the sampler's theory code knows."""
    before = None
    while before != len(columns):
        before = len(columns)
        for name, text in stated.formulas.items():
            if name not in columns:
                with suppress(InputError):
                    columns[name] = formulas.evaluate(text, columns)
