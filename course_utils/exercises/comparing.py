"""Is a result the right one, and if not, how does it differ?"""

from collections.abc import Callable
from typing import Any

import numpy as np

SMALLEST_SCALE = 1e-4  # a right answer of zero still allows for rounding
NEAR_MISS = 1e-3


def same(result: Any, truth: Any, tolerance: float) -> bool:
    """Equal but for rounding. A list of numbers counts as an array of them."""
    if isinstance(truth, str):
        return isinstance(result, str) and result == truth
    if isinstance(truth, tuple | list):
        parts = _parts(result)
        return len(parts) == len(truth) and all(
            same(part, true, tolerance) for part, true in zip(parts, truth, strict=True)
        )
    result, truth = real_numbers(result), real_numbers(truth)
    if result is None or truth is None or result.shape != truth.shape:
        return False
    slack = tolerance * np.abs(truth[np.isfinite(truth)]).max(initial=SMALLEST_SCALE)
    # A known mistake may well give NaN, and should still be recognised.
    return np.allclose(result, truth, rtol=0, atol=slack, equal_nan=True)


def difference(result: Any, truth: Any, tolerance: float) -> str:
    """One sentence on how a wrong result differs, or none if there is no pattern to it."""
    if isinstance(truth, tuple | list):
        parts = _parts(result)
        if len(parts) != len(truth):
            return f"Return {len(truth)} things, with commas between them."
        for place, (part, true) in enumerate(zip(parts, truth, strict=True), start=1):
            if not same(part, true, tolerance):
                return f"Look at part {place} of your result. {difference(part, true, tolerance)}"
    result, truth = real_numbers(result), real_numbers(truth)
    if truth is None:
        return ""
    if result is None or result.shape != truth.shape:
        return f"The result should be {_form(truth)}, and yours is {_form(result)}."
    if not np.isfinite(truth).all():  # inf may stand for "no way through"
        return ""
    if not np.isfinite(result).all():
        return (
            "Your result holds nan (not a number) or inf (infinity). Look for a division by zero, "
            "the logarithm of zero, or the square root of a negative number."
        )
    if same(-result, truth, tolerance):
        return "The size is right, but the sign is wrong."
    if np.count_nonzero(truth) > 1:
        factor = np.vdot(result, truth) / np.vdot(truth, truth)
        if 1e-6 < abs(factor) < 1e6 and same(result / factor, truth, tolerance):
            if abs(factor - 1) < NEAR_MISS:
                return "That is very close. Did you round a constant, or the result?"
            return f"Each of your numbers is {factor:.4g} times the right one."
    return ""


def written(value: Any) -> str:
    """A value as a person would write it: few digits, and none of Python's own names."""
    if isinstance(value, tuple | list):
        inside = ", ".join(map(written, value[:12])) + ", ..." * (len(value) > 12)
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if callable(value):
        return (value.__doc__ or "a function").splitlines()[0]
    if isinstance(value, np.random.Generator):
        return "a source of random numbers"
    if hasattr(value, "__array__") or isinstance(value, float):
        digits: Any = {"float_kind": "{:.6g}".format}
        return np.array2string(
            np.asarray(value), separator=", ", formatter=digits, threshold=48, edgeitems=2
        )
    return repr(value)


def finite_differences(loss: Callable, position: Any, nudge: float = 1e-6) -> np.ndarray:
    """The gradient of `loss` at `position`, by nudging one coordinate at a time."""
    position = np.asarray(position, dtype=float)
    slopes = np.zeros_like(position)
    for index in np.ndindex(position.shape):
        move = np.zeros_like(position)
        move[index] = nudge
        slopes[index] = (loss(position + move) - loss(position - move)) / (2 * nudge)
    return slopes


def _parts(result: Any) -> list:
    several = isinstance(result, tuple | list) or len(getattr(result, "shape", ())) > 0
    return list(result) if several else [result]


def real_numbers(value: Any) -> np.ndarray | None:
    """The value as real numbers, or None if it is anything else, such as text."""
    try:
        array = np.asarray(value)
    except Exception:  # an answer can return any object at all
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _form(array: np.ndarray | None) -> str:
    if array is None:
        return "neither a number nor one array of numbers"
    return "one number" if array.ndim == 0 else f"an array of shape {array.shape}"
