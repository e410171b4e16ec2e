"""A thread pool of exactly the size that the caller was given."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from paintrace.errors import InputError

_controller = cache(ThreadpoolController)


@contextmanager
def thread_map(threads: int) -> Iterator[Callable]:
    """A `map` that runs on this many threads, with BLAS kept from starting more."""
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}.")
    with _controller().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        yield map if threads == 1 else pool.map
