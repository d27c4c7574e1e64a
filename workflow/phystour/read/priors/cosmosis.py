"""The values and priors files, which CosmoSIS copies into the header of its output."""

import re
from collections.abc import Iterable

import numpy as np

from phystour.read.priors import distributions
from phystour.read.priors.stated import UNREAD, Quantile, StatedPrior, as_numbers

_SOURCE = "drawn from the values and priors in CosmoSIS's header"


def cosmosis_prior(comments: Iterable[str], columns: Iterable[str]) -> StatedPrior | None:
    files = _copied_files(comments)
    if "VALUES" not in files:
        return None
    if "PRIORS" not in files:
        return StatedPrior(_SOURCE, unknown="the header has the ranges but not the priors")
    marginals = {}
    for name in columns:
        match as_numbers(files["VALUES"].get(name.lower(), [])):
            case [lower, _, upper]:
                marginals[name] = _marginal(files["PRIORS"].get(name.lower()), lower, upper)
    return StatedPrior(_SOURCE, marginals=marginals)


def _copied_files(comments: Iterable[str]) -> dict[str, dict[str, list[str]]]:
    """File → section--name → the words of its value."""
    files: dict[str, dict[str, list[str]]] = {}
    entries: dict[str, list[str]] = {}
    section = ""
    for comment in comments:
        line = re.split("[;#]", re.sub(r"^\s*#+", "", comment))[0].strip()
        if mark := re.fullmatch(r"(START|END)_OF_(\w+)_INI", line):
            entries = files.setdefault(mark[2], {}) if mark[1] == "START" else {}
        elif heading := re.fullmatch(r"\[(.+)\]", line):
            section = heading[1]
        elif entry := re.fullmatch(r"(\S+?)\s*[=:](.*)", line):
            entries[f"{section}--{entry[1]}".lower()] = entry[2].lower().split()
    return files


def _marginal(words: list[str] | None, lower: float, upper: float) -> Quantile | str:
    """Every prior is cut to the parameter's range. CosmoSIS knows one by its first letters."""
    if not words:
        return distributions.uniform(lower, upper)
    match words[0][:3], as_numbers(words[1:]):
        case "uni", [start, end]:
            return distributions.uniform(max(start, lower), min(end, upper))
        case "gau" | "nor", [mean, sd]:
            return distributions.normal(mean, sd, lower, upper)
        case "one", [start, end]:
            return distributions.power_law(-1, max(start, lower), min(end, upper))
        case "exp", [scale] if scale > 0:
            start = max(lower, 0)
            return lambda share: start - scale * np.log1p(share * np.expm1((start - upper) / scale))
    return UNREAD
