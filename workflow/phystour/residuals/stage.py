from phystour.core.dataset import Dataset
from phystour.residuals.result import Residuals


def rank_residuals(dataset: Dataset, seed: int) -> Residuals:
    return Residuals([])
