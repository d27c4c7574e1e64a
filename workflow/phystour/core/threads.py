"""Work that is shared among threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from numba import njit
from threadpoolctl import threadpool_limits

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@njit(cache=True)
def _load_numba() -> None:
    """numba fills its tables of types at the first call of any kernel, while a second thread that
    calls one would be reading them."""


@contextmanager
def parallel(threads: int) -> Iterator[Mapper]:
    """A `map` over threads. Work is cut up without regard to their number, so results repeat."""
    _load_numba()
    # BLAS's own threads would compete with these, and sum in an order that depends on the machine.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        yield pool.map if threads > 1 else map
