"""Work that is shared among threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@contextmanager
def parallel(threads: int) -> Iterator[Mapper]:
    """A `map` over threads. Work is cut up without regard to their number, so results repeat."""
    # BLAS's own threads would compete with these, and sum in an order that depends on the machine.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        yield pool.map if threads > 1 else map
