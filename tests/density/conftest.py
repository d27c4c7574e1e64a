import numpy as np
import pytest
from phystour.steps import prepare, sample
from phystour.steps.job import Job
from phystour.steps.results import Results

import phystour
from phystour.analysis.dataset_files import write_dataset
from phystour.settings.prepare import PrepareSettings, SampleSettings


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def metropolis(rng):
    def walk(log_density, steps, stride):
        here, path = 0.0, np.empty(steps)
        moves, thresholds = rng.normal(0, stride, steps), -rng.exponential(size=steps)
        for step in range(steps):
            if log_density(here + moves[step]) - log_density(here) > thresholds[step]:
                here += moves[step]
            path[step] = here
        return path

    return walk


@pytest.fixture
def stored(tmp_path):
    """A frame or a file, read and sampled as the workflow would."""

    def store(source, **options):
        if hasattr(source, "to_parquet"):
            source.to_parquet(tmp_path / "input.parquet")
            source = tmp_path / "input.parquet"
        job = Job(tmp_path / "out", stages=frozenset({"density"}))
        write_dataset(job.folder, phystour.load(source, **options))
        prepare.run(job, PrepareSettings())
        sample.run(job, SampleSettings())
        return Results(job)

    return store
