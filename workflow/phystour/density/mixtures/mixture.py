"""A fitted mixture, with its errors and its table of BIC values."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.domain import Observations
from phystour.density.mixtures.choice import (
    MAX_COMPONENTS,
    Specification,
    bic_of,
    fit_model,
    model_of,
    try_models,
)
from phystour.density.mixtures.ends import sharp_ends
from phystour.density.mixtures.model import MEAN
from phystour.density.mixtures.points import Points, compress
from phystour.density.mixtures.search import Fit, Search
from phystour.density.mixtures.uncertainty import standard_errors, surplus_parameters
from phystour.density.populations import is_one_population
from phystour.density.results import FAMILY_NAMES, Candidate, Component, Mixture
from phystour.settings.density import ComponentSettings

# Every value of most columns; for more, ln L is still right to well under 0.01.
_POINTS_FOR_THE_LIKELIHOOD = 100_000
_SPIKE_SHARE, _SPIKE_ROWS = 0.02, 10
_ROWS_PER_CHUNK = 2**14
_NAMES = ("weight", "mean", "sd")
_ONE_POPULATION = (
    "The density has no second peak or shoulder, so it may be one skewed or heavy-tailed "
    "population: the components only describe its shape."
)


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
    """Left to choose, BIC would spend components on a selection limit."""
    one_population = components is None and is_one_population(observations)
    fitted = _fit(observations, components, seed, one_population, [])
    if components is not None or not (ends := sharp_ends(fitted.fit, observations)):
        return fitted
    cut_off = _fit(ends.observations, None, seed, one_population, [ends.note])
    return cut_off if cut_off.mixture.bic + ends.penalty < fitted.mixture.bic else fitted


def _fit(
    observations: Observations,
    components: Specification | None,
    seed: int,
    one_population: bool,
    notes: list[str],
) -> FittedMixture:
    # Components that only trace the shape of one population are not worth a long search.
    search = Search(observations, np.random.default_rng(seed), thorough=not one_population)
    notes = notes.copy()
    tried = try_models(search) if components is None else [fit_model(search, components, notes)]
    points = compress(observations.distribution, _POINTS_FOR_THE_LIKELIHOOD)
    candidates = [_candidate(asked, fit, observations, points) for asked, fit in tried]
    bics = np.array([candidate.bic for candidate in candidates])
    best = lowest = int(np.nanargmin(bics))
    if observations.importance:
        surplus = np.array([surplus_parameters(fit, search.fine) if fit else 0 for _, fit in tried])
        best = int(np.nanargmin(bics + surplus * math.log(observations.effective_rows)))
    if best != lowest:
        notes.append("The mixture of lowest BIC was passed over: it rests on a few heavy rows.")
    asked, fit = tried[best]
    assert fit is not None
    if not search.thorough:
        fit = search.polish([fit]) or fit
        candidates[best] = _candidate(asked, fit, observations, points)
    fit = _in_order(fit, asked)
    errors = standard_errors(fit, search.fine, observations)
    if np.isnan(errors).any():
        notes.append("The data do not determine every parameter; those have no error.")
    if components is None and any(one.sd for one in asked):
        notes.append("A component of fixed place and width holds values far from all others.")
    if components is None and len(asked) == MAX_COMPONENTS:
        notes.append(f"BIC chose the most components that are tried, {MAX_COMPONENTS}.")
    only_a_fit = one_population and len(asked) > 1
    if only_a_fit:
        notes.append(_ONE_POPULATION)
    notes += _spike_notes(observations)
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
        only_a_fit=only_a_fit,
    )
    return FittedMixture(mixture, fit)


def _spike_notes(observations: Observations) -> list[str]:
    column = observations.distribution
    top = int(np.argmax(column.shares))
    share, value = column.shares[top], column.values[top]
    many = share > _SPIKE_SHARE and share**2 > _SPIKE_ROWS * column.squares[top]
    if not many or column.without_spikes(observations.effective_rows)[top] == share:
        return []
    x = math.exp(value) if observations.measure == "ln x" else value
    return [
        f"The one value {x:.12g} holds {share:.0%} of the weight, which no component can "
        "describe; if it is a fill value, leave those rows out."
    ]


def _in_chunks(fit: Fit, values: Floats) -> Iterator[tuple[Floats, Floats]]:
    for start in range(0, len(values), _ROWS_PER_CHUNK):
        chunk = values[start : start + _ROWS_PER_CHUNK]
        log_density, memberships = fit.model.memberships(fit.parameters[None], chunk)
        yield log_density[0], memberships[0]


def _candidate(
    asked: Specification, fit: Fit | None, observations: Observations, points: Points
) -> Candidate:
    model, value = model_of(asked, observations), math.nan
    if fit is not None:
        log_density = np.concatenate([part for part, _ in _in_chunks(fit, points.values)])
        value = float(log_density @ points.shares)
    kinds = Counter(map(_kind, asked))
    name = " + ".join(kind if count == 1 else f"{count} × {kind}" for kind, count in kinds.items())
    log_likelihood = value * observations.effective_rows
    return Candidate(
        name, model.parameter_count, log_likelihood, bic_of(model, value, observations)
    )


def _kind(one: ComponentSettings) -> str:
    given = [f"{name} {getattr(one, name):g}" for name in _fixed_names(one)]
    family = FAMILY_NAMES[one.family or "lognormal"]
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
        family=one.family or "lognormal",
        weight=one.weight or math.exp(log_weight),
        mean=mean,
        sd=one.sd or math.exp(log_sd),
        errors=dict(zip(_NAMES, errors.tolist(), strict=True)),
        fixed=_fixed_names(one),
    )
