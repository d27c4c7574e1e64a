"""Fits the mixture that is asked for, or chooses one by BIC (Schwarz, 1978)."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phystour.arrays import Floats
from phystour.density.domain import Observations
from phystour.density.model import MEAN, Model
from phystour.density.points import Points, compress
from phystour.density.results import Candidate, Component, Family, Mixture
from phystour.density.search import Fit, Search
from phystour.density.uncertainty import standard_errors
from phystour.errors import InputError
from phystour.settings.density import ComponentSettings

_MOST_COMPONENTS = 6
_SIZES_PAST_THE_BEST = 2
# Every value of most columns; for more, ln L is still right to well under 0.01.
_POINTS_FOR_THE_LIKELIHOOD = 100_000
_ROWS_PER_CHUNK = 2**14
_NAMES = ("weight", "mean", "sd")

Specification = list[ComponentSettings]


@dataclass(frozen=True)
class FittedMixture:
    mixture: Mixture
    fit: Fit
    """With its components in the mixture's order."""

    def memberships(self, values: Floats) -> Floats:
        """Components × values, which are in the mixture's measure. NaN gives NaN."""
        return np.hstack([shares for _, shares in _in_chunks(self.fit, values)])


def fit_observations(
    observations: Observations, components: Specification | None, seed: int
) -> FittedMixture:
    search = Search(observations, np.random.default_rng(seed))
    usual: Family = "lognormal" if observations.measure == "ln x" else "normal"
    notes = []
    if components is None:
        plain = ComponentSettings(family=usual)
        firsts = [plain]
        if observations.measure == "ln x":
            firsts.append(ComponentSettings(family="normal", mean=0))
        tried = [pair for first in firsts for pair in _ladder(search, first, plain)]
    else:
        asked = [one.model_copy(update={"family": one.family or usual}) for one in components]
        model = _model(asked, observations)
        if not _is_determined(model, observations):
            raise InputError(
                f"A mixture with {model.parameter_count} free parameters needs more than "
                f"{len(observations.tally.values):,} distinct values and "
                f"{observations.effective_rows:,.3g} effective rows."
            )
        if (found := search.best(model)) is None:
            found = search.held_open(model)
            notes.append(
                "From every start a component emptied or collapsed onto a few values, so the "
                "widths were held above a floor. The data do not support this many components."
            )
        tried = [(asked, found)]
    points = compress(observations.tally, _POINTS_FOR_THE_LIKELIHOOD)
    candidates = [_candidate(asked, fit, observations, points) for asked, fit in tried]
    best = int(np.nanargmin([candidate.bic for candidate in candidates]))
    asked, fit = tried[best]
    assert fit is not None
    fit = _in_order(fit, asked)
    errors = standard_errors(fit, search.fine, observations)
    if np.isnan(errors).any():
        notes.append("The data do not determine every parameter; those have no error.")
    if components is None and len(asked) == _MOST_COMPONENTS:
        notes.append(f"BIC chose the most components that are tried, {_MOST_COMPONENTS}.")
    bounds = observations.bounds
    mixture = Mixture(
        components=list(map(_component, asked, fit.parameters, errors)),
        bic=candidates[best].bic,
        log_likelihood=candidates[best].log_likelihood,
        measure=observations.measure,
        effective_rows=observations.effective_rows,
        excluded=sum(observations.excluded_by_reason.values()),
        excluded_by_reason=observations.excluded_by_reason,
        lower=bounds.lower if math.isfinite(bounds.lower) else None,
        upper=bounds.upper if math.isfinite(bounds.upper) else None,
        candidates=candidates,
        notes=notes,
    )
    return FittedMixture(mixture, fit)


def _ladder(
    search: Search, first: ComponentSettings, added: ComponentSettings
) -> Iterator[tuple[Specification, Fit | None]]:
    """Ever more components, until BIC has stopped falling."""
    observations, fit = search.observations, None
    bics: list[float] = []
    for size in range(1, _MOST_COMPONENTS + 1):
        asked = [first] + [added] * (size - 1)
        model = _model(asked, observations)
        if not _is_determined(model, observations):
            return
        fit = search.best(model, smaller=fit)
        yield asked, fit
        bics.append(math.inf if fit is None else _bic(model, fit.value, observations))
        if size - 1 - np.argmin(bics) >= _SIZES_PAST_THE_BEST:
            return


def _model(asked: Specification, observations: Observations) -> Model:
    fixed = np.array([[one.weight, one.mean, one.sd] for one in asked], dtype=np.float64)
    fixed[:, ::2] = np.log(fixed[:, ::2])
    normal = np.array([one.family == "normal" for one in asked])
    return Model(normal & (observations.measure == "ln x"), fixed, observations.support)


def _is_determined(model: Model, observations: Observations) -> bool:
    return model.parameter_count <= min(len(observations.tally.values), observations.effective_rows)


def _bic(model: Model, mean_log_likelihood: float, observations: Observations) -> float:
    rows = observations.effective_rows
    return model.parameter_count * math.log(rows) - 2 * rows * mean_log_likelihood


def _in_chunks(fit: Fit, values: Floats) -> Iterator[tuple[Floats, Floats]]:
    for start in range(0, len(values), _ROWS_PER_CHUNK):
        chunk = values[start : start + _ROWS_PER_CHUNK]
        log_density, memberships = fit.model.memberships(fit.parameters[None], chunk)
        yield log_density[0], memberships[0]


def _candidate(
    asked: Specification, fit: Fit | None, observations: Observations, points: Points
) -> Candidate:
    model, value = _model(asked, observations), math.nan
    if fit is not None:
        log_density = np.concatenate([part for part, _ in _in_chunks(fit, points.values)])
        value = float(log_density @ points.shares)
    kinds = Counter(map(_kind, asked))
    name = " + ".join(kind if count == 1 else f"{count} × {kind}" for kind, count in kinds.items())
    log_likelihood = value * observations.effective_rows
    return Candidate(name, model.parameter_count, log_likelihood, _bic(model, value, observations))


def _kind(one: ComponentSettings) -> str:
    given = [f"{name} {getattr(one, name):g}" for name in _fixed_names(one)]
    family = "normal" if one.family == "normal" else "log-normal"
    return f"{family} ({', '.join(given)})" if given else family


def _fixed_names(one: ComponentSettings) -> list[str]:
    return [name for name in _NAMES if getattr(one, name) is not None]


def _in_order(fit: Fit, asked: Specification) -> Fit:
    """Components that are described alike are interchangeable, so they are sorted by mean."""
    parameters = fit.parameters.copy()
    for kind in set(asked):
        slots = np.flatnonzero([one == kind for one in asked])
        parameters[slots] = parameters[slots[np.argsort(parameters[slots, MEAN])]]
    return replace(fit, parameters=parameters)


def _component(one: ComponentSettings, parameters: Floats, errors: Floats) -> Component:
    log_weight, mean, log_sd = parameters.tolist()
    return Component(
        family="normal" if one.family == "normal" else "lognormal",
        weight=one.weight or math.exp(log_weight),
        mean=mean,
        sd=one.sd or math.exp(log_sd),
        errors=dict(zip(_NAMES, errors.tolist(), strict=True)),
        fixed=_fixed_names(one),
    )
