"""Cobaya's `params` and `prior` blocks (Torrado and Lewis, arXiv:2005.05290)."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from phystour.read.priors import distributions
from phystour.read.priors.stated import UNREAD, Quantile, StatedPrior, as_numbers

_LAMBDA = re.compile(r"\s*lambda\s+([\w\s,]+):(.*)", re.DOTALL)
_SOURCE = "drawn from its definition in Cobaya's settings"


def cobaya_prior(info: dict[str, Any]) -> StatedPrior:
    added = _block(_block(info, "post"), "add")
    marginals: dict[str, Quantile | str] = {}
    formulas, inputs = {}, {}
    for name, given in (_block(info, "params") | _block(added, "params")).items():
        about = given if isinstance(given, dict) else {"value": given}
        text = str(about.get("value", about.get("derived")))
        if about.get("prior"):
            marginals[name] = _marginal(about["prior"])
        elif function := _LAMBDA.match(text):
            formulas[name], inputs[name] = function[2], re.findall(r"\w+", function[1])
        elif as_numbers([text]):
            formulas[name], inputs[name] = text, []
    for name, text in (_block(info, "prior") | _block(added, "prior")).items():
        function = _LAMBDA.match(str(text))
        touched = function and _ancestors(re.findall(r"\w+", function[1]), inputs)
        if not touched or not touched <= marginals.keys():
            return StatedPrior(_SOURCE, unknown=f"it includes the external function {name}")
        marginals |= dict.fromkeys(touched, "changed by an external function")
    return StatedPrior(_SOURCE, marginals=marginals, formulas=formulas)


def _block(info: dict[str, Any], key: str) -> dict[str, Any]:
    return info[key] if isinstance(info.get(key), dict) else {}


def _ancestors(names: Iterable[str], inputs: dict[str, list[str]]) -> set[str]:
    """The parameters without a formula on which these depend."""
    found = set(names)
    while more := {parent for name in found for parent in inputs.get(name, ())} - found:
        found |= more
    return found - inputs.keys()


def _marginal(prior: Any) -> Quantile | str:
    if isinstance(prior, list) and len(prior) == 2:
        prior = {"min": prior[0], "max": prior[1]}
    if not isinstance(prior, dict):
        return UNREAD
    name = str(prior.get("dist", "uniform"))
    texts = {key: str(text).replace(".inf", "inf") for key, text in prior.items() if key != "dist"}
    if not (values := as_numbers(texts.values())):
        return UNREAD
    given = dict(zip(texts, values, strict=True))
    if {"min", "max"} & given.keys():
        if name == "truncnorm" and {"loc", "scale"} <= given.keys():
            ends = given.get("min", -np.inf), given.get("max", np.inf)
            return distributions.normal(given["loc"], given["scale"], *ends)
        if name == "uniform":
            return distributions.uniform(given.get("min"), given.get("max"))
        if name != "beta" or not {"min", "max"} <= given.keys():
            return UNREAD
        given["loc"] = given.pop("min")
        given["scale"] = given.pop("max") - given["loc"]
    start, scale = given.get("loc", 0), given.get("scale", 1)
    if name == "uniform":
        return distributions.uniform(start, start + scale)
    if name == "norm":
        return distributions.normal(start, scale)
    return distributions.of_scipy(name, **given)
