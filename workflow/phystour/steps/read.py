"""File → Dataset."""

from dataclasses import replace

import pyarrow as pa

from phystour.read.loading import load_dataset
from phystour.read.table import listed
from phystour.runner.file_digests import source_digests
from phystour.settings.reading import ReadSettings
from phystour.settings.sources import Source
from phystour.steps.dataset_files import write_dataset
from phystour.steps.job import Job, progress


def run(job: Job, read: ReadSettings) -> None:
    pa.set_cpu_count(job.threads)
    source, files = read.source[0], source_digests(read, job.folder.parent)
    if source.is_bundled:
        made = Source.model_validate({"path": str(job.folder / "source.parquet")})
        read = read.model_copy(update={"source": [made]})
    dataset = load_dataset(read)
    account = replace(dataset.account, files=files)
    if source.is_bundled:
        origin = "simulated" if source.simulate else f"scikit-learn's {source.example} table"
        account = replace(account, format=origin)
    progress(
        f"Read {account.rows_read:,} rows ({account.format}); "
        f"{account.rows_used:,} rows of {len(dataset.columns):,} coordinates are used."
    )
    if account.dropped:
        others = listed(f"{name} ({reason})" for name, reason in account.dropped.items())
        progress(f"Not used as coordinates: {others}.")
    for note in account.notes:
        progress(note)
    write_dataset(job.folder, replace(dataset, account=account))
