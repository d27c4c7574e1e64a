"""A table taken through reading and preparation, ready for one later step."""

from importlib import import_module

import pandas as pd

import phystour
from phystour.settings.prepare import PrepareSettings, SampleSettings
from phystour.steps import prepare, sample
from phystour.steps.dataset_files import write_dataset
from phystour.steps.job import Job
from phystour.steps.results import Results


def run_stage(folder, stage, settings, source, preparation=None, **options):
    """`source` is a DataFrame or a path; `options` are those of `phystour.load`."""
    if isinstance(source, pd.DataFrame):
        source.to_parquet(folder / "input.parquet")
        source = folder / "input.parquet"
    job = Job(folder, stages=frozenset([stage]))
    write_dataset(folder, phystour.load(source, **options))
    prepare.run(job, PrepareSettings(**preparation or {}))
    sample.run(job, SampleSettings())
    import_module(f"phystour.steps.{stage}").run(job, settings)
    return Results(job)


def drawn_plates(results, stage):
    """The stage's figures, each laid out so that a label that cannot be drawn fails."""
    plates = list(import_module(f"phystour.figures.{stage}").draw(results))
    for plate in plates:
        plate.figure.draw_without_rendering()
    return plates


def table(values):
    return pd.DataFrame(values).add_prefix("v")
