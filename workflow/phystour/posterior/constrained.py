from dataclasses import dataclass

from phystour.core.dataset import Dataset


@dataclass(frozen=True)
class Constrained:
    notes: list[str]


def compare_with_prior(dataset: Dataset, seed: int) -> Constrained:
    return Constrained([])
