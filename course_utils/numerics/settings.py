"""Checks of the settings that loops, methods and scores take."""

from numbers import Real
from typing import Any

import numpy as np


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_learning_rate(value: Any) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < np.inf):
        raise ValueError(f"learning_rate must be a number above 0, not {value!r}.")


def check_choice(name: str, value: Any, *allowed: Any) -> None:
    if not np.isscalar(value) or value not in allowed:
        raise ValueError(f"{name} must be one of {list(allowed)}, not {value!r}.")
