"""Indexes → how they behave on simulated shapes, and, in a file of its own, how fast they are."""

from phystour.indexes.registry import get_index
from phystour.pursuit.rating.rate import rate
from phystour.settings.rating import RatingSettings
from phystour.steps.job import Job, progress
from phystour.storage import write_result


def run(job: Job, rating: RatingSettings) -> None:
    indexes = [get_index(name) for name in rating.indexes]
    measured, speeds = rate(indexes, rating.rows, job.seed, progress)
    write_result(job.folder / "speed.json", speeds)
    write_result(job.folder / "rating.json", measured)
