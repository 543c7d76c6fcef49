"""Run pieces of work side by side, on several cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

CORES = min(cpu_count(), 8)  # each core adds up a gradient of its own, so more would repay little
THREADED_ROWS = 1000  # with fewer, waking a thread costs more than its job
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
        with _ONE_BLAS_THREAD:
            yield side_by_side if rows >= THREADED_ROWS else one_by_one
    finally:
        pool.shutdown(cancel_futures=True)  # an interrupt does not wait for the queue


class _OneBlasThread:
    """Hold NumPy's matrix library to one thread: its own would compete with ours, even idle.

    The setting belongs to the whole process. So when fits overlap, the first to come in changes
    it, and the last to leave puts it back.
    """

    def __init__(self) -> None:
        self.lock = Lock()
        self.users = 0
        self.undo = ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if self.users == 0:
                self.undo.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if self.users == 0:
                self.undo.close()


_libraries = cache(ThreadpoolController)  # finding the libraries takes milliseconds
_ONE_BLAS_THREAD = _OneBlasThread()
