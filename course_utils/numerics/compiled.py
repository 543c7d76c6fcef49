"""Compile a loop with Numba, and run pieces of work on several cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache

import numba
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

CORES = min(cpu_count(), 8)
RunJobs = Callable[[Sequence[Callable]], list]
_libraries = cache(ThreadpoolController)


def kernel(function: Callable) -> Callable:
    """Compile on first call. It releases Python's lock, so threads run it side by side."""
    compiled = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # raised when no folder is writable
        compiled.enable_caching()
    return compiled


@contextmanager
def workers(rows: int) -> Iterator[RunJobs]:
    """Give a function that runs a list of jobs side by side, and returns their results in order."""

    def run(jobs: Sequence[Callable]) -> list:
        if rows < 1000:  # waking a thread would cost more than the job
            return [job() for job in jobs]
        others = [pool.submit(job) for job in jobs[1:]]
        return [jobs[0](), *(job.result() for job in others)]

    pool = ThreadPoolExecutor(CORES)
    try:
        # NumPy's own threads would compete with these, even while idle.
        with _libraries().limit(limits=1, user_api="blas"):
            yield run
    finally:
        pool.shutdown(cancel_futures=True)  # an interrupt does not wait for the queue
