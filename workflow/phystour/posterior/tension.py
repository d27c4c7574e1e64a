from dataclasses import dataclass

from phystour.core.dataset import Dataset


@dataclass(frozen=True)
class Tensions:
    notes: list[str]


def compare_runs(dataset: Dataset, seed: int) -> Tensions:
    return Tensions([])
