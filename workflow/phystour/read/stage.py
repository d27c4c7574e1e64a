"""Files or objects → Dataset, with the digests of the bytes that were read."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.progress import progress
from phystour.core.wording import counted, listed
from phystour.read.loading import load_dataset
from phystour.read.sources.files import change_stamp, input_files, source_digests
from phystour.settings.reading import ReadSettings


def read_source(settings: ReadSettings, seed: int, threads: int) -> Dataset:
    pa.set_cpu_count(threads)
    dataset = with_digests(settings, seed, {})
    account = dataset.account
    progress(
        f"Read {counted(account.rows_read, 'row')} ({account.format}); using "
        f"{counted(account.rows_used, 'row')} of {counted(len(dataset.columns), 'coordinate')}."
    )
    if account.dropped:
        others = listed(f"{name} ({reason})" for name, reason in account.dropped.items())
        progress(f"Not used as coordinates: {others}.")
    for note in account.notes:
        progress(note)
    return dataset


def with_digests(settings: ReadSettings, seed: int, objects: Mapping[str, object]) -> Dataset:
    def stamps() -> dict[str, list[int]]:
        files = input_files(settings, objects, downloads=False)
        return {str(file): change_stamp(file) for file in files}

    before = stamps()
    dataset, files = load_dataset(settings, seed, objects), source_digests(settings, objects)
    if changed := [name for name, stamp in stamps().items() if stamp != before.get(name)]:
        raise InputError(f"{listed(changed)} changed while it was read. Read a copy, or try again.")
    return replace(dataset, account=replace(dataset.account, files=files))
