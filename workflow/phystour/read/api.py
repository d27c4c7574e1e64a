"""Reads a file, a sampler's run or several of them into a Dataset."""

from typing import Any

from phystour.dataset import Dataset
from phystour.read.loading import load_dataset
from phystour.settings.config import DatasetSettings
from phystour.settings.validation import validate


def load(path: Any, **dataset_options: Any) -> Dataset:
    """`path` is anything that `source` takes, and the options are a dataset's keys in a config.

    Those of later stages, such as `prepare`, are checked and have no effect here.

    >>> data = load("chains/run", burn_in=0.3, columns={"drop": ["As"]})  # doctest: +SKIP
    """
    return load_dataset(validate(DatasetSettings, dataset_options | {"source": path}))
