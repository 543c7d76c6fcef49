"""Run pieces of work side by side, on several cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from threading import Lock

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

CORES = min(cpu_count(), 8)  # each core adds up a gradient of its own, so more would repay little
THREADED_ROWS = 1000  # with fewer, waking a thread costs more than its job
_libraries = cache(ThreadpoolController)  # finding the libraries takes milliseconds
RunJobs = Callable[[Sequence[Callable]], list]


def one_by_one(jobs: Sequence[Callable]) -> list:
    """Run the jobs on this thread, and return their results in order."""
    return [job() for job in jobs]


@contextmanager
def workers(rows: int) -> Iterator[RunJobs]:
    """Give a function that runs a list of jobs side by side, and returns their results in order."""

    def side_by_side(jobs: Sequence[Callable]) -> list:
        others = [pool.submit(job) for job in jobs[1:]]
        return [jobs[0](), *(job.result() for job in others)]

    pool = ThreadPoolExecutor(CORES)
    try:
        with _one_blas_thread():
            yield side_by_side if rows >= THREADED_ROWS else one_by_one
    finally:
        pool.shutdown(cancel_futures=True)  # an interrupt does not wait for the queue


def shared(change: Callable[[], AbstractContextManager]) -> Callable:
    """Make a passing change to a setting of the whole process safe for threads that overlap.

    The first to come in makes the change, and the last to leave undoes it.
    """
    lock, undo, users = Lock(), ExitStack(), 0

    @contextmanager
    def changed() -> Iterator[None]:
        nonlocal users
        with lock:
            if users == 0:
                undo.enter_context(change())
            users += 1
        try:
            yield
        finally:
            with lock:
                users -= 1
                if users == 0:
                    undo.close()

    return changed


@shared
def _one_blas_thread() -> AbstractContextManager:
    """The threads of NumPy's matrix library would compete with ours, even while idle."""
    return _libraries().limit(limits=1, user_api="blas")
