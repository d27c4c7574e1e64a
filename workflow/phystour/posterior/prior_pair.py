"""A posterior and its prior in the same columns, on scales where variances make sense."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.periods import periodic_cuts
from phystour.core.sampling import negligible

_MAX_ROWS = 30_000
# A little beyond an exponential's 2 and 9. Past these, a few far draws set the variance.
_MAX_SKEWNESS, _MAX_KURTOSIS = 2.3, 12.0
_SCORES = np.linspace(-2.5, 2.5, 21)


@dataclass(frozen=True)
class Pair:
    """Both tables are rows × columns, or both are one column."""

    posterior: Floats
    prior: Floats
    posterior_weights: Floats
    prior_weights: Floats

    def holding(self, posterior: Floats, prior: Floats) -> "Pair":
        return Pair(posterior, prior, self.posterior_weights, self.prior_weights)

    def take(self, columns: int | list[int]) -> "Pair":
        return self.holding(self.posterior[:, columns], self.prior[:, columns])

    def beside(self, other: "Pair") -> "Pair":
        return self.holding(np.c_[self.posterior, other.posterior], np.c_[self.prior, other.prior])

    def covariances(self) -> tuple[Floats, Floats]:
        """The posterior's and the prior's."""
        return (
            moments.covariance(np.c_[self.posterior], self.posterior_weights),
            moments.covariance(np.c_[self.prior], self.prior_weights),
        )

    def gain(self) -> float:
        """Of one column: the prior's variance over the posterior's."""
        posterior, prior = self.covariances()
        return float(prior.item() / posterior.item())


def paired(dataset: Dataset, prior: Dataset, columns: list[str]) -> Pair:
    """An angle is wrapped where the posterior is thinnest, so that one peak stays whole."""
    (values, weights), (draws, prior_weights) = _rows(dataset, columns), _rows(prior, columns)
    for name, cut in periodic_cuts(dataset).items():
        if name in columns:
            for table in (values, draws):
                table[:, columns.index(name)] = cut.apply(table[:, columns.index(name)])
    return Pair(values, draws, weights, prior_weights)


def _rows(dataset: Dataset, columns: list[str]) -> tuple[Floats, Floats]:
    rows = np.flatnonzero(~negligible(dataset.weights))
    weights = dataset.weights[rows]
    if len(rows) > _MAX_ROWS:
        # Irrational steps cannot fall in with the period of an ensemble's walkers.
        shares = np.arange(1, _MAX_ROWS + 1) * (np.sqrt(5) - 1) / 2 % 1
        drawn = np.searchsorted(np.cumsum(moments.normalised_weights(weights))[:-1], shares)
        rows, weights = rows[np.sort(drawn)], np.ones(_MAX_ROWS)
    return np.column_stack([dataset.values[name].to_numpy()[rows] for name in columns]), weights


def has_long_tails(column: Pair) -> bool:
    standard = moments.standardise(column.prior[:, None], column.prior_weights)[:, 0]
    share = moments.normalised_weights(column.prior_weights)
    return bool(abs(share @ standard**3) > _MAX_SKEWNESS or share @ standard**4 > _MAX_KURTOSIS)


def on_even_scale(column: Pair) -> Pair:
    """As it is; but if the prior has long tails, on a scale on which the prior is normal."""
    if not has_long_tails(column):
        return column
    from scipy.special import ndtr

    knots = moments.quantiles(column.prior, column.prior_weights, ndtr(_SCORES))
    knots, distinct = np.unique(knots, return_index=True)
    if len(knots) < 2:
        return column
    is_positive = min(column.posterior.min(), column.prior.min()) > 0
    centre, scale = np.median(knots), np.diff(knots).min()

    def compressed(values: Floats) -> Floats:
        return np.log(values) if is_positive else np.arcsinh((values - centre) / scale)

    def scores(values: Floats) -> Floats:
        given, known, levels = compressed(values), compressed(knots), _SCORES[distinct]
        beyond = given - given.clip(known[0], known[-1])
        return np.asarray(np.interp(given, known, levels) + beyond * np.ptp(levels) / np.ptp(known))

    return column.holding(scores(column.posterior), scores(column.prior))
