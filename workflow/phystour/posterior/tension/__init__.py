"""Whether two posteriors agree, in which parameters they do not, and how each parameter moves."""

from phystour.core.dataset import Dataset
from phystour.posterior.tension.result import Tensions

__all__ = ["Tensions", "compare_runs"]


def compare_runs(dataset: Dataset, seed: int) -> Tensions:
    if not dataset.runs:
        return Tensions([], [])
    # Whoever only reads the result is spared SciPy.
    from phystour.posterior.tension.pairs import compare_pairs

    return compare_pairs(dataset.runs, seed)
