"""Stop a function that takes too long. Windows has no alarm signal, so a thread keeps the time."""

import ctypes
import threading
import time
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
        time.sleep(LOOK_EVERY)
        with _lock:
            for thread, deadline in list(_deadlines.items()):
                # It is raised again at each look, in case a bare `except:` has caught it.
                if time.monotonic() > deadline:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(OutOfTime)
                    )
