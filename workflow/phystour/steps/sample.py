"""Chooses the rows that are embedded and drawn."""

import numpy as np
import pandas as pd

from phystour.prepare.shown_rows import shown_rows
from phystour.settings.prepare import SampleSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table


def run(job: Job, sample: SampleSettings) -> None:
    results = Results(job)
    rng = np.random.default_rng(job.seed)
    shown, notes = shown_rows(results.dataset, results.prepared, sample, rng)
    rows = results.dataset.values.index[shown.rows]
    table = pd.DataFrame({"position": shown.rows, "row": rows, "weight": shown.weights})
    write_table(job.folder / "sample.parquet", table)
    write_result(job.folder / "sample.json", {"notes": notes})
    for note in notes:
        progress(note)
