"""What a job asks of a scheduler. Each retry asks for more."""

import math

from phystour.jobs.plan import Plan

_BASE_MEGABYTES = 1_000
_BASE_MINUTES = 15
# Below these sizes, a job is mostly start-up, and a second thread would keep another job waiting.
_BYTES_PER_THREAD = {"read": 2e7, "search": 2e7, "sample": 5e8, "outliers": 5e8}
_EMBEDDED_ROWS_PER_THREAD = 10_000
_MAX_THREADS = 8
_LARGE_BYTES = 1e8


def threads(step: str, plan: Plan, folder: str) -> int:
    dataset = plan.datasets[folder]
    if step == "embed":
        wanted = dataset.sample.rows / _EMBEDDED_ROWS_PER_THREAD
    else:
        wanted = plan.inputs[folder].size() / _BYTES_PER_THREAD[step]
    if step == "search" and dataset.pursue:
        wanted = max(wanted, dataset.pursue.effort)
    return min(max(math.ceil(wanted), 1), _MAX_THREADS)


def is_large(plan: Plan) -> bool:
    """Whether memory counts for more than the jobs' start-up."""
    return any(files.size() > _LARGE_BYTES for files in plan.inputs.values())


def memory(input_megabytes: float, copies: float, attempt: int) -> int:
    return math.ceil(attempt * (_BASE_MEGABYTES + copies * input_megabytes))


def minutes(input_megabytes: float, per_gigabyte: float, attempt: int) -> int:
    return math.ceil(attempt * (_BASE_MINUTES + per_gigabyte * input_megabytes / 1_000))
