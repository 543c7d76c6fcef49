"""Stop a function that takes too long. Windows has no alarm signal, so a thread keeps the time."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import cache
from typing import Any

LOOK_EVERY = 0.1  # seconds

_deadlines: dict[int, float] = {}  # by thread
_lock = threading.Lock()


class OutOfTime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` does not swallow it."""


def within(seconds: float, function: Callable, *arguments: Any) -> Any:
    """Call the function. After `seconds`, raise `OutOfTime` at whichever line it has reached.

    One long call into compiled code, such as a huge matrix product, is let finish first.
    """
    if is_limited():
        return function(*arguments)  # the outer limit covers it
    _start_timekeeper()
    thread = threading.get_ident()
    try:
        _deadlines[thread] = time.monotonic() + seconds
        return function(*arguments)
    finally:
        with _lock:
            del _deadlines[thread]


def is_limited() -> bool:
    """Is this thread already inside `within`?"""
    return threading.get_ident() in _deadlines


@cache
def _start_timekeeper() -> None:
    threading.Thread(target=_keep_time, name="down-to-two time limit", daemon=True).start()


def _keep_time() -> None:
    while True:
        last_look = time.monotonic()
        time.sleep(LOOK_EVERY)
        with _lock:
            for thread, deadline in list(_deadlines.items()):
                if _is_importing(thread):
                    _deadlines[thread] += time.monotonic() - last_look  # the clock stands still
                elif time.monotonic() > deadline:
                    # It is raised again at each look, in case a bare `except:` has caught it.
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(OutOfTime)
                    )


def _is_importing(thread: int) -> bool:
    """An import is slow through no fault of the student's, and one cut short breaks its library."""
    stack = traceback.walk_stack(sys._current_frames()[thread])
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in stack)
