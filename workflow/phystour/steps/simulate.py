"""Writes a table that a config names in place of a file."""

import numpy as np

from phystour.settings.sources import Source
from phystour.simulate.tables import SIMULATIONS, classic_table
from phystour.steps.job import Job
from phystour.storage import write_table

_DEFAULT_ROWS = 2_000


def run(job: Job, source: Source) -> None:
    if source.simulate:
        rng = np.random.default_rng(job.seed)
        table = SIMULATIONS[source.simulate](source.rows or _DEFAULT_ROWS, rng)
    else:
        table = classic_table(str(source.example))
    write_table(job.folder / "source.parquet", table)
