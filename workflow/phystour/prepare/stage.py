"""Dataset → the linear map to the prepared table, that table, and its principal components."""

from collections.abc import Iterator

import pandas as pd

from phystour.core.dataset import Dataset
from phystour.core.moments import row_chunks
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.prepare.fit import component_axes, fit_preparation
from phystour.prepare.preparation import Preparation
from phystour.settings.prepare import PrepareSettings

_STORED_COMPONENTS = 10


def prepare(dataset: Dataset, settings: PrepareSettings, seed: int) -> WithTables[Preparation]:
    values, preparation = dataset.values.to_numpy(), fit_preparation(dataset, settings, seed)

    def prepared() -> Iterator[pd.DataFrame]:
        for rows in row_chunks(values):
            yield pd.DataFrame(preparation.apply(values[rows]), columns=preparation.axes)

    def components() -> Iterator[pd.DataFrame]:
        scores = preparation.scores(values, _STORED_COMPONENTS)
        yield pd.DataFrame(scores, columns=component_axes(scores.shape[1]), copy=False)

    for note in preparation.notes:
        progress(note)
    return WithTables(preparation, {"prepared": prepared, "components": components})
