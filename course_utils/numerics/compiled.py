"""Compile a loop with Numba."""

from collections.abc import Callable
from contextlib import suppress

import numba


def kernel(function: Callable) -> Callable:
    """Compile on first call. It releases Python's lock, so threads run it side by side."""
    compiled = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # raised when no folder is writable
        compiled.enable_caching()
    return compiled
