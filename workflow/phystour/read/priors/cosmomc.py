"""CosmoMC's priors: flat within the ranges, times the Gaussians of the run's settings."""

import re
from collections.abc import Container, Mapping

import numpy as np
import pandas as pd

from phystour.core.wording import listed
from phystour.read.priors import distributions
from phystour.read.priors.stated import UNREAD, Quantile, StatedPrior, as_numbers

_SETTING = re.compile(r"^[ \t]*(prior|linear_combination)\[(.+?)\][ \t]*=([^#\n]*)", re.MULTILINE)
_INCLUDE = re.compile(r"^\s*(DEFAULT|INCLUDE)\(", re.MULTILINE)
_LOG_PRIORS = ("chi2_prior", "minuslogprior", "logprior", "log_prior")


def cosmomc_prior(
    ranges: Mapping[str, tuple[float | None, float | None]],
    derived: Container[str],
    columns: Mapping[str, pd.Series],
    settings: str = "",
) -> StatedPrior | None:
    """`ranges` has every parameter of the chains. `settings` is the text of .inputparams."""
    marginals = {
        name: distributions.uniform(*ends) for name, ends in ranges.items() if name not in derived
    }
    stated: dict[str, dict[str, list[str]]] = {"prior": {}, "linear_combination": {}}
    for key, name, text in _SETTING.findall(settings):
        if text.strip():
            stated[key][name] = text.split()
    if not stated["prior"] and not any(map(callable, marginals.values())):
        return None
    is_complete = bool(stated["prior"]) and not _INCLUDE.search(settings)
    for name in _LOG_PRIORS:
        if not is_complete and name in columns and columns[name].nunique() > 1:
            why = f"{name} shows that it is not flat, and no .inputparams file says where"
            return StatedPrior("", unknown=why)
    for name, texts in stated["prior"].items():
        if name in derived:
            return StatedPrior("", unknown=f"it has a Gaussian in the derived parameter {name}")
        if name in marginals:
            marginals[name] = _gaussian(texts, *ranges[name])
    for name in stated["linear_combination"].keys() & stated["prior"].keys():
        members = marginals.keys() & stated["linear_combination"][name]
        marginals |= dict.fromkeys(members, "changed by a prior on a linear combination")
    source = "taken as flat within the run's ranges"
    source += ", times the Gaussians in its settings" * bool(stated["prior"])
    if cut := [name for name, ends in ranges.items() if name in derived and None not in ends]:
        source += (
            f". The range of {listed(cut)} cannot be applied to draws, so the real prior may be "
            "narrower, and the gains smaller"
        )
    return StatedPrior(source, marginals=marginals)


def _gaussian(texts: list[str], lower: float | None, upper: float | None) -> Quantile | str:
    match as_numbers(texts):
        case [mean, sd]:
            ends = -np.inf if lower is None else lower, np.inf if upper is None else upper
            return distributions.normal(mean, sd, *ends)
    return UNREAD
