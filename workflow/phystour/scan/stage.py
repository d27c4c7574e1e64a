from phystour.core.dataset import Dataset
from phystour.scan.result import Scan


def describe_scan(dataset: Dataset, seed: int) -> Scan:
    return Scan([])
