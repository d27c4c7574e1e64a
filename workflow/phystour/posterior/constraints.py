from dataclasses import dataclass

from phystour.core.dataset import Dataset
from phystour.settings.constraints import ConstraintsSettings


@dataclass(frozen=True)
class Constraints:
    notes: list[str]


def find_constraints(dataset: Dataset, settings: ConstraintsSettings) -> Constraints:
    return Constraints([])
