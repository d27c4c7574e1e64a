"""Saves one topic's figures as PNG and PDF, each beside the numbers it shows."""

import re
from importlib import import_module

from phystour.figures.plate import Plate
from phystour.figures.style import clear_offsets
from phystour.steps.job import Job
from phystour.steps.results import Results
from phystour.storage import replacing, write_result

_SUFFIXES = (".png", ".pdf", ".csv")
_FORMULA = re.compile(r"(?!-[\d.]+\Z)\s*[=+\-@]|[\t\r]")


def run(job: Job, topic: str, modules: list[str]) -> None:
    # Which figures there are depends on the data, so Snakemake cannot clear away the last run's.
    listing = job.folder / "figures" / f".{topic}"
    for name in listing.read_text().split() if listing.exists() else ():
        for suffix in _SUFFIXES:
            listing.with_name(name + suffix).unlink(missing_ok=True)
    listing.unlink(missing_ok=True)
    results, entries = Results(job), []
    for module in modules:
        for plate in import_module(module).draw(results):
            entries.append(plate.entry)
            listing.write_text("\n".join(entry.name for entry in entries))
            _save(plate, job)
    write_result(job.folder / "figures" / f"{topic}.json", entries)


def _save(plate: Plate, job: Job) -> None:
    png, pdf, csv = (job.folder / "figures" / (plate.entry.name + end) for end in _SUFFIXES)
    clear_offsets(plate.figure)
    with replacing(png) as scratch:
        plate.figure.savefig(scratch, pil_kwargs={"compress_level": 3})
    # The layout is settled now; working it out again would draw everything once more.
    plate.figure.set_layout_engine(None)
    with replacing(pdf) as scratch:
        plate.figure.savefig(scratch, dpi=250, metadata={"CreationDate": None})
    numbers = plate.numbers.rename(columns=_inert)
    for position, kind in enumerate(numbers.dtypes):
        if kind.kind == "O":
            numbers.isetitem(position, numbers.iloc[:, position].astype(object).map(_inert))
    with replacing(csv) as scratch:
        numbers.to_csv(scratch, index=False)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, but not a negative number."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
