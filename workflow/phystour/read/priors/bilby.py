"""bilby's prior classes, known by their names (Ashton et al., arXiv:1811.02042)."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from phystour.core.arrays import Floats
from phystour.read.priors.distributions import (
    normal,
    of_scipy,
    power_law,
    product,
    uniform,
    with_density,
)
from phystour.read.priors.stated import UNREAD, Quantile, StatedPrior

_SOURCE = "drawn from bilby's definition of it"
_LONGEST_TEXT = 100_000
# bilby's own priors for binaries sample one of these pairs, and constrain the other.
_MASSES = {
    "mass_1": "chirp_mass * (1 + mass_ratio)**0.2 / mass_ratio**0.6",
    "mass_2": "mass_1 * mass_ratio",
    "total_mass": "mass_1 + mass_2",
    "mass_ratio": "mass_2 / mass_1",
    "chirp_mass": "(mass_1 * mass_2)**0.6 / (mass_1 + mass_2)**0.2",
}


def bilby_prior(priors: Any) -> StatedPrior | None:
    """Each prior is a dict, as in bilby's JSON, or the text of a call, as in a prior file."""
    marginals, cuts = {}, {}
    for name, given in priors.items() if isinstance(priors, Mapping) else ():
        kind, keywords = _class_of(given)
        if kind == "Constraint":
            try:
                cuts[name] = _ends(keywords)
            except (KeyError, TypeError, ValueError):
                return StatedPrior(_SOURCE, unknown=f"its constraint on {name} cannot be read")
        elif not name.startswith("__") and kind != "DeltaFunction":
            marginals[name] = _marginal(given)
    formulas = {name: text for name, text in _MASSES.items() if name not in marginals}
    return StatedPrior(_SOURCE, {}, marginals, formulas, cuts) if marginals else None


def described(prior: Any) -> Any:
    """A prior in memory as bilby would save it."""
    if not hasattr(prior, "get_instantiation_dict"):
        return prior
    keywords = {key: described(one) for key, one in prior.get_instantiation_dict().items()}
    kind = type(prior)
    return {"__module__": kind.__module__, "__name__": kind.__name__, "kwargs": keywords}


def _class_of(given: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(given, str) and len(given) < _LONGEST_TEXT:
        try:
            given = _literal(ast.parse(given.strip(), mode="eval").body)
        except (SyntaxError, ValueError, RecursionError):
            return "", {}
    if not isinstance(given, dict) or not isinstance(given.get("kwargs"), dict):
        return "", {}
    is_own = str(given.get("__module__") or "bilby").partition(".")[0] == "bilby"
    return str(given.get("__name__")) * is_own, given["kwargs"]


def _literal(node: ast.expr) -> Any:
    """None for what is no constant, and no call with named arguments."""
    match node:
        case ast.Call(function, [], keywords):
            module, _, name = ast.unparse(function).rpartition(".")
            given = {keyword.arg: _literal(keyword.value) for keyword in keywords}
            return {"__module__": module, "__name__": name, "kwargs": given}
        case ast.Call(ast.Attribute(_, "float64"), [value]):
            return _literal(value)
        case ast.Constant(value):
            return value
        case ast.Name("inf"):
            return np.inf
        case ast.UnaryOp(ast.USub(), operand) if isinstance(size := _literal(operand), int | float):
            return -size
    return None


def _ends(keywords: Mapping[str, Any]) -> tuple[float, float]:
    return float(keywords["minimum"]), float(keywords["maximum"])


def _marginal(given: Any) -> Quantile | str:
    try:
        with np.errstate(all="ignore"):
            return _of_class(*_class_of(given))
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return UNREAD


def _of_class(kind: str, keywords: dict[str, Any]) -> Quantile | str:
    def number(key: str) -> float:
        return float(keywords[key])

    def bounded(density: Callable[[Floats], Floats]) -> Quantile:
        return with_density(density, *_ends(keywords))

    match kind.replace("Normal", "Gaussian"):
        case "Uniform":
            return uniform(*_ends(keywords))
        case "LogUniform":
            return power_law(-1, *_ends(keywords))
        case "PowerLaw":
            return power_law(number("alpha"), *_ends(keywords))
        case "UniformInComponentsChirpMass":
            return power_law(1, *_ends(keywords))
        case "UniformInComponentsMassRatio":
            return bounded(lambda ratio: (1 + ratio) ** 0.4 / ratio**1.2)
        case "Sine":
            return bounded(np.sin)
        case "Cosine":
            return bounded(np.cos)
        case "Gaussian":
            return normal(number("mu"), number("sigma"))
        case "TruncatedGaussian":
            return normal(number("mu"), number("sigma"), *_ends(keywords))
        case "HalfGaussian":
            return normal(0, number("sigma"), 0)
        case "LogGaussian":
            return of_scipy("lognorm", s=number("sigma"), scale=np.exp(number("mu")))
        case "Exponential":
            return of_scipy("expon", scale=number("mu"))
        case "StudentT":
            return of_scipy("t", df=number("df"), loc=number("mu"), scale=number("scale"))
        case "Logistic":
            return of_scipy("logistic", loc=number("mu"), scale=number("scale"))
        case "Cauchy" | "Lorentzian":
            return of_scipy("cauchy", loc=number("alpha"), scale=number("beta"))
        case "Gamma":
            return of_scipy("gamma", a=number("k"), scale=number("theta"))
        case "ChiSquared":
            return of_scipy("chi2", df=number("nu"))
        case "Beta":
            start, end = _ends(keywords)
            shape = {"a": number("alpha"), "b": number("beta")}
            return of_scipy("beta", **shape, loc=start, scale=end - start)
        case "Triangular":
            start, end = _ends(keywords)
            peak = (number("mode") - start) / (end - start)
            return of_scipy("triang", c=peak, loc=start, scale=end - start)
        case "FermiDirac":
            scale = number("sigma")
            knee = number("r") if keywords.get("r") else number("mu") / scale
            return with_density(
                lambda x: 1 / (1 + np.exp(x / scale - knee)), 0, scale * (knee + 30)
            )
        case "Interped" | "FromFile":
            places, heights = (_array(keywords[key]) for key in ("xx", "yy"))
            return bounded(lambda x: np.interp(x, places, heights, left=0, right=0))
        case "AlignedSpin":
            size, cosine = _marginal(keywords["a_prior"]), _marginal(keywords["z_prior"])
            return product(size, cosine) if callable(size) and callable(cosine) else UNREAD
    return UNREAD


def _array(given: Any) -> Floats:
    return np.asarray(given["content"] if isinstance(given, dict) else given, dtype=np.float64)
