"""Runs stages in the user's own process as a job would, and shows how far they are."""

import logging
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module

from threadpoolctl import threadpool_limits

from phystour.core.progress import LOGGER


@contextmanager
def computing(stages: list[str]) -> Iterator[Iterable[str]]:
    """The stages, to be looped over. The bar shows in a notebook or a terminal only."""
    if not stages:
        yield []
        return
    with warnings.catch_warnings(action="ignore"):
        from tqdm.auto import tqdm
    is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    layout = "{n_fmt} of {total_fmt} stages {bar} {elapsed} {desc}"
    bar = tqdm(stages, leave=False, disable=not is_watched, bar_format=layout, mininterval=0)

    class Describe(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.levelno > logging.INFO:
                print(record.getMessage())
            elif is_watched:
                bar.set_description_str(record.getMessage()[:60])

    handler, level = Describe(), LOGGER.level
    LOGGER.addHandler(handler)
    LOGGER.setLevel(logging.INFO)
    # BLAS sums in an order that depends on its threads. SciPy brings a second copy of it.
    import_module("scipy.linalg")
    try:
        with bar, threadpool_limits(1):
            yield bar
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)
