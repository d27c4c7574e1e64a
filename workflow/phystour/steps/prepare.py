"""Dataset → prepared table, principal components and their linear map."""

import pandas as pd

from phystour.moments import row_chunks
from phystour.prepare.fit import fit_preparation
from phystour.settings.prepare import PrepareSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table, write_table_in_parts

_STORED_COMPONENTS = 10


def run(job: Job, prepare: PrepareSettings) -> None:
    dataset = Results(job).dataset
    values = dataset.values.to_numpy()
    preparation = fit_preparation(dataset, prepare)
    write_table_in_parts(
        job.folder / "prepared.parquet",
        (
            pd.DataFrame(preparation.apply(values[rows]), columns=preparation.axes)
            for rows in row_chunks(values)
        ),
    )
    scores = preparation.scores(values, _STORED_COMPONENTS)
    names = [f"PC{number + 1}" for number in range(scores.shape[1])]
    write_table(job.folder / "components.parquet", pd.DataFrame(scores, columns=names, copy=False))
    write_result(job.folder / "preparation.json", preparation)
    for note in preparation.notes:
        progress(note)
