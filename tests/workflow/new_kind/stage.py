"""The most skewed column."""

from dataclasses import dataclass

from phystour.core import moments
from phystour.core.dataset import Dataset


@dataclass(frozen=True)
class Skew:
    column: str
    skewness: float


def measure_skew(dataset: Dataset) -> Skew:
    standard = moments.standardise(dataset.values.to_numpy(), dataset.weights)
    skewness = moments.mean(standard**3, dataset.weights)
    most = abs(skewness).argmax()
    return Skew(dataset.columns[most], float(skewness[most]))
