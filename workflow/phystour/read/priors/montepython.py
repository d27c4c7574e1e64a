"""MontePython's log.param: [start, lower, upper, step, scale, role] for each parameter."""

import re

from phystour.read.priors import distributions
from phystour.read.priors.stated import UNBOUNDED, UNREAD, Quantile, StatedPrior, as_numbers

_PARAMETER = re.compile(r"""^data\.parameters\[['"](.+?)['"]\]\s*=\s*\[(.*?)\]""", re.MULTILINE)


def montepython_prior(text: str) -> StatedPrior | None:
    marginals: dict[str, Quantile | str] = {}
    for name, listing in _PARAMETER.findall(text):
        fields = [field.strip(" '\"") for field in listing.split(",")]
        if len(fields) < 6 or fields[5].startswith("derived"):
            continue
        ends = as_numbers(fields[1:3])
        if re.search(rf"^\w+\.{re.escape(name)}_prior_", text, re.MULTILINE):
            marginals[name] = "changed by a likelihood"
        elif fields[6:] not in ([], ["flat"]):
            marginals[name] = UNREAD
        else:
            # Both None and -1 stand for no bound.
            marginals[name] = distributions.uniform(*ends) if ends and -1 not in ends else UNBOUNDED
    return StatedPrior("drawn from the ranges in log.param", {}, marginals) if marginals else None
