"""A scene as text for the browser: JSON, with each array as base64. `js/data.js` reads it back."""

import json
from base64 import b64encode
from typing import Any

import numpy as np

LARGE_RUN = 40_000  # numbers: past this, moving coordinates are sent in 16 bits
NOT_A_NUMBER = 65_535  # in 16 bits; the values below it are shares of a range


def pack(data: Any, large_run: int = LARGE_RUN) -> str:
    return json.dumps(data, default=lambda array: _pack_array(array, large_run), allow_nan=False)


def _pack_array(array: np.ndarray | np.generic, large_run: int) -> Any:
    if isinstance(array, np.generic):
        return array.item()
    packed: dict[str, Any] = {"shape": array.shape}
    if array.dtype.kind in "iu":
        array = array.astype(_narrowest(array))
    elif array.ndim == 3 and array.size > large_run:
        array, packed["low"], packed["step"] = _as_shares(array)
    else:
        array = array.astype(float)
    return packed | {"dtype": array.dtype.name, "base64": b64encode(array.tobytes()).decode()}


def _narrowest(integers: np.ndarray) -> type:
    least, most = int(integers.min(initial=0)), int(integers.max(initial=0))
    for kind in (np.uint8, np.int32):
        if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max:
            return kind
    return float


def _as_shares(path: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`shares`, `low` and `step`: each frame is `low + step * shares`, on a scale of its own."""
    columns = np.ascontiguousarray(path.swapaxes(1, 2))  # quicker to reduce
    low, high = np.fmin.reduce(columns, axis=2), np.fmax.reduce(columns, axis=2)
    step = np.where(high > low, high - low, 1) / (NOT_A_NUMBER - 1)
    shares = ((path - low[:, None]) / step[:, None]).round()
    return np.where(np.isnan(shares), NOT_A_NUMBER, shares).astype(np.uint16), low, step
