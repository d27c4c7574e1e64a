"""Quantile functions. The common ones do without scipy.stats, which is slow to import."""

from collections.abc import Callable

import numpy as np

from phystour.core.arrays import Floats
from phystour.read.priors.stated import UNBOUNDED, UNREAD, Quantile

_KNOTS = 4096
_OF_SCIPY = (
    *("beta", "cauchy", "chi", "chi2", "expon", "gamma", "gumbel_l", "gumbel_r", "halfcauchy"),
    *("halfnorm", "invgamma", "laplace", "logistic", "lognorm", "loguniform", "maxwell", "pareto"),
    *("powerlaw", "rayleigh", "reciprocal", "skewnorm", "t", "trapezoid", "triang", "truncexpon"),
    *("truncnorm", "weibull_min"),
)


def uniform(lower: float | None, upper: float | None) -> Quantile | str:
    if lower is None or upper is None or not np.isfinite(upper - lower):
        return UNBOUNDED
    return lambda share: lower + (upper - lower) * share


def normal(mean: float, sd: float, lower: float = -np.inf, upper: float = np.inf) -> Quantile:
    def quantile(share: Floats) -> Floats:
        from scipy.special import ndtr, ndtri

        # Probabilities near 1 have few digits, so the upper tail is mirrored.
        sign = -1 if lower > mean else 1
        start, end = ndtr(sign * (np.array([lower, upper]) - mean) / sd)
        return np.asarray(mean + sign * sd * ndtri(start + (end - start) * share))

    return quantile


def power_law(exponent: float, lower: float, upper: float) -> Quantile:
    rise = exponent + 1
    if rise == 0:
        return lambda share: np.exp(np.log(lower) + share * (np.log(upper) - np.log(lower)))
    return lambda share: (
        (np.power(lower, rise) * (1 - share) + np.power(upper, rise) * share) ** (1 / rise)
    )


def with_density(density: Callable[[Floats], Floats], lower: float, upper: float) -> Quantile:
    edges = np.linspace(lower, upper, _KNOTS + 1)
    mass = np.cumulative_sum(density((edges[1:] + edges[:-1]) / 2), include_initial=True)
    return lambda share: np.interp(share, mass / mass[-1], edges)


def product(first: Quantile, second: Quantile) -> Quantile:
    """Of two independent quantities."""
    shares = (np.arange(256) + 0.5) / 256
    products = np.outer(first(shares), second(shares))
    ends = np.outer(first(np.array([0.0, 1.0])), second(np.array([0.0, 1.0])))
    ordered = np.r_[ends.min(), np.sort(products, axis=None), ends.max()]
    return lambda share: np.interp(share, np.linspace(0, 1, len(ordered)), ordered)


def of_scipy(name: str, **arguments: float) -> Quantile | str:
    if name not in _OF_SCIPY:
        return UNREAD

    def quantile(share: Floats) -> Floats:
        from scipy import stats

        return np.asarray(getattr(stats, name).ppf(share, **arguments))

    return quantile
