"""Which mixtures are fitted: the one asked for, or a series to rank by BIC (Schwarz, 1978)."""

import math
from collections.abc import Iterator

import numpy as np

from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.density.distribution import WeightedDistribution
from phystour.density.domain import Observations
from phystour.density.mixtures.model import Model
from phystour.density.mixtures.search import Fit, Search
from phystour.density.results import Family
from phystour.settings.density import ComponentSettings

MAX_COMPONENTS = 6
_SIZES_PAST_THE_BEST = 2
# In units of the column's spread.
_OUTLIER_GAP = 3

Specification = list[ComponentSettings]


def try_models(search: Search) -> list[tuple[Specification, Fit | None]]:
    """Log-normals with and without a zero-mean normal; in the linear domain, normals."""
    usual = _usual_family(search.observations)
    plain = ComponentSettings(family=usual)
    bases = [[plain]]
    if usual == "lognormal":
        bases.append([ComponentSettings(family="normal", mean=0)])
    if holders := _outlier_holders(search.observations.distribution, usual):
        bases += [base + holders for base in bases]
    return [pair for base in bases for pair in _growing(search, base, plain)]


def fit_model(
    search: Search, components: Specification, notes: list[str]
) -> tuple[Specification, Fit | None]:
    observations, usual = search.observations, _usual_family(search.observations)
    asked = [one.model_copy(update={"family": one.family or usual}) for one in components]
    model = model_of(asked, observations)
    if not _is_determined(model, observations):
        raise InputError(
            f"A mixture with {model.parameter_count} free parameters needs more than "
            f"{counted(len(observations.distribution.values), 'distinct value')} and "
            f"{counted(observations.effective_rows, 'effective row')}."
        )
    if (found := search.best(model)) is None:
        found = search.held_open(model)
        notes.append(
            "From every start a component emptied or collapsed onto a few values, so the "
            "widths were held above a floor. The data do not support this many components."
        )
    return asked, found


def _usual_family(observations: Observations) -> Family:
    return "lognormal" if observations.measure == "ln x" else "normal"


def _outlier_holders(column: WeightedDistribution, family: Family) -> Specification:
    """Fixed components for a value or two far beyond the others, such as a fill value.

    A free one would collapse there, and without any, the outliers would stretch the rest.
    """
    holders = []
    for end in (column.values[:3], column.values[:-4:-1]) if len(column.values) > 10 else ():
        if np.abs(np.diff(end)).max() > _OUTLIER_GAP * column.spread:
            holders.append(ComponentSettings(family=family, mean=end[0], sd=column.spread))
    return holders


def _growing(
    search: Search, base: Specification, added: ComponentSettings
) -> Iterator[tuple[Specification, Fit | None]]:
    """Ever more components, until BIC has stopped falling."""
    observations, fit = search.observations, None
    bics: list[float] = []
    for extra in range(MAX_COMPONENTS - len(base) + 1):
        asked = base + [added] * extra
        model = model_of(asked, observations)
        if not _is_determined(model, observations):
            return
        fit = search.best(model, smaller=fit)
        yield asked, fit
        bics.append(math.inf if fit is None else bic_of(model, fit.value, observations))
        if extra - np.argmin(bics) >= (_SIZES_PAST_THE_BEST if search.thorough else 1):
            return


def model_of(asked: Specification, observations: Observations) -> Model:
    fixed = np.array([[one.weight, one.mean, one.sd] for one in asked], dtype=np.float64)
    fixed[:, ::2] = np.log(fixed[:, ::2])
    normal = np.array([one.family == "normal" for one in asked])
    return Model(normal & (observations.measure == "ln x"), fixed, observations.support)


def _is_determined(model: Model, observations: Observations) -> bool:
    values = len(observations.distribution.values)
    return model.parameter_count <= min(values, observations.effective_rows)


def bic_of(model: Model, mean_log_likelihood: float, observations: Observations) -> float:
    rows = observations.effective_rows
    return model.parameter_count * math.log(rows) - 2 * rows * mean_log_likelihood
