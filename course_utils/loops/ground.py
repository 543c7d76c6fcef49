"""The ground that `descend` walks on: the caller's objective, with its answers checked."""

from collections.abc import Callable
from typing import Any

import numpy as np

EPS32, EPS64 = float(np.finfo(np.float32).eps), float(np.finfo(np.float64).eps)


class Ground:
    """Gives the loss and the slope at a position, and asks the objective no more than it must.

    The objective gets a copy of the position, so writing to it cannot spoil the record.
    """

    def __init__(self, objective: Callable, gradient: Callable | None, in_batches: bool) -> None:
        self.objective, self.gradient, self.in_batches = objective, gradient, in_batches
        self.loss_is_free = gradient is None and not in_batches  # each step computes it anyway
        # The share of a number that rounding may change: in positions and slopes, and in losses.
        self.eps = self.loss_eps = EPS64
        self._measured: tuple = None, None  # the latest position measured, and its slope

    def measure(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss on all the data, and its slope."""
        loss, slope = self._ask(position, ())
        self._measured = position, slope
        return loss, slope

    def slope(self, position: np.ndarray, batch: Any) -> np.ndarray:
        """The slope for one step, by the cheapest way. `batch` is `(batch,)`, or `()` for all."""
        if not batch and position is self._measured[0]:
            return self._measured[1]
        if self.gradient is None:
            return self._ask(position, batch)[1]
        return self._shaped_like(position, self.gradient(position.copy(), *batch))

    def _ask(self, position: np.ndarray, batch: tuple) -> tuple[float, np.ndarray]:
        answer = self.objective(position.copy(), *batch)
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        if not is_pair or (loss := np.asarray(answer[0])).size != 1:
            raise TypeError(
                "The objective must return (loss, gradient), with one number as the loss."
            )
        if loss.dtype == np.float32:
            self.loss_eps = EPS32
        return float(loss.item()), self._shaped_like(position, answer[1])

    def _shaped_like(self, position: np.ndarray, slope: Any) -> np.ndarray:
        slope = np.asarray(slope)
        if slope.shape != position.shape:
            raise ValueError(
                f"The gradient has shape {slope.shape}, but the position has shape "
                f"{position.shape}. Return one slope for each coordinate, and check for (n,) "
                "mixed with (n, 1)."
            )
        if slope.dtype == np.float32 or position.dtype == np.float32:
            self.eps = EPS32
        return slope.astype(position.dtype, copy=False)
