"""The NumPy loop: regression, the four points, MDS and t-SNE all run on `descend`."""

import warnings
from collections.abc import Callable, Iterable, Sized
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.reporting import progress_bar
from course_utils.run import Diverged, Run, check_settings, steps_to_record

MAX_STEPS = 100_000  # where a run with steps=None gives up
CHECK_EVERY = 10  # steps between tests for convergence


def descend(
    objective: Callable[..., tuple[Any, Any]],
    start: ArrayLike,
    learning_rate: float = 0.1,
    steps: int | None = None,
    *,
    momentum: float = 0.0,
    gains: bool = False,
    batches: Iterable[Any] | None = None,
    gradient: Callable[..., Any] | None = None,
    tolerance: float | None = None,
    frames: int = 500,
    may_rise: bool = False,
) -> Run:
    """Walk downhill from `start`, and return the `Run`. Raises `Diverged` if the loss runs away.

    objective: position -> (loss, gradient), the gradient in the shape of the position.
    steps: how many to take. None runs until converged, and warns if it gives up.
    momentum: the share of each move that is carried into the next.
    gains: speed up each coordinate while it keeps its direction, as t-SNE does.
    batches: each step calls `objective(position, batch)` with the next one, until they run
        out. Recorded frames call `objective(position)`, for the loss on all the data.
    gradient: a cheaper function for the gradient alone, used between recorded frames.
    tolerance: stop, converged, once ten steps change the loss by less than this share of it.
    frames: the most frames to record.
    may_rise: do not read a rising loss as divergence, for a gradient that is not the loss's own.
    """
    check_settings(learning_rate, steps=(steps or 0, 0), frames=(frames, 2))
    if not 0 <= momentum < 1:
        raise ValueError(f"momentum must be at least 0 and below 1, not {momentum!r}. Try 0.9.")
    position = np.array(start)
    if position.dtype != np.float32:
        position = position.astype(float)
    if position.size == 0 or not np.isfinite(position).all():
        raise ValueError("start is empty or holds NaN or infinity. Start from finite numbers.")

    evaluate = partial(_evaluate, objective)
    last_step = steps
    if last_step is None:
        last_step = len(batches) if isinstance(batches, Sized) else MAX_STEPS
    to_record = steps_to_record(last_step, frames, position.size)
    supply = repeat(()) if batches is None else ((batch,) for batch in batches)
    cheap_steps = gradient is not None or batches is not None
    may_stop = steps is None or tolerance is not None
    recorded: dict[int, tuple[np.ndarray, float]] = {}
    seen: list[float] = []  # every loss computed, recorded or not
    velocity, gain = np.zeros_like(position), np.ones_like(position)
    start_size, converged = np.abs(position).max(), False

    def run() -> Run:
        path, losses = zip(*recorded.values(), strict=True)
        return Run(np.array(list(recorded)), np.array(path), np.array(losses), converged)

    def diverged(symptom: str) -> Exception:
        if not recorded:
            return ValueError(
                f"At the start, {symptom}. Look for missing values in the data, a division by "
                "zero, or the square root or logarithm of zero."
            )
        return Diverged(
            f"The descent diverged at step {step} with learning rate {learning_rate:g}: {symptom}. "
            "Use a smaller learning rate, standardise the data, or check the gradient's sign.",
            run(),
        )

    # Overflow is reported once, as Diverged, and not as a page of NumPy warnings.
    with np.errstate(all="ignore"), progress_bar(steps, "step") as bar:
        for step in range(last_step + 1):
            batch = next(supply, None) if step < last_step else None
            check = may_stop and step % CHECK_EVERY == 0
            keep = batch is None or step in to_record
            measure = keep or check or not cheap_steps
            if measure:
                loss, slope = evaluate(position)
                if not (np.isfinite(loss) and np.isfinite(slope).all()):
                    raise diverged("the loss or its gradient is NaN or infinite")
                seen.append(loss)
                if step == 0:
                    before = position, loss
                elif check:
                    if tolerance is None:
                        converged = _has_arrived(evaluate, before[0], position, slope, start_size)
                    else:
                        converged = abs(before[1] - loss) <= tolerance * abs(loss)
                    before = position, loss
                growing = not may_rise and _keeps_growing(seen)
                if keep or converged or growing:
                    recorded[step] = position, loss
                if growing:
                    raise diverged(f"the loss keeps growing, from {seen[0]:.3g} to {loss:.3g}")
            if batch is None or converged:
                break
            if batch or not measure:
                if gradient is None:
                    slope = evaluate(position, *batch)[1]
                else:
                    slope = _shaped_like(position, gradient(position, *batch))

            if gains:
                onward = velocity * slope < 0
                gain = np.where(onward, gain + 0.2, np.maximum(gain * 0.8, 0.01))
                slope = gain * slope
            velocity = momentum * velocity - learning_rate * slope
            position = (position + velocity).astype(gain.dtype, copy=False)
            if not np.isfinite(position).all():
                raise diverged("the next position is NaN or infinite")
            bar.update()

    if steps is None and step == MAX_STEPS and not converged:
        warnings.warn(
            f"descend gave up after {step:,} steps without converging. Standardise the data, add "
            f"momentum, or change the learning rate (now {learning_rate:g}).",
            RuntimeWarning,
            stacklevel=2,
        )
    return run()


def _evaluate(objective: Callable, position: np.ndarray, *batch: Any) -> tuple[float, np.ndarray]:
    # A copy, so that an objective that writes to its argument cannot spoil the record.
    result = objective(position.copy(), *batch)
    if not isinstance(result, tuple | list) or len(result) != 2 or np.size(result[0]) != 1:
        raise TypeError("The objective must return (loss, gradient), with one number as the loss.")
    return float(np.asarray(result[0]).item()), _shaped_like(position, result[1])


def _shaped_like(position: np.ndarray, slope: ArrayLike) -> np.ndarray:
    slope = np.asarray(slope)
    if slope.shape != position.shape:
        raise ValueError(
            f"The gradient has shape {slope.shape}, but the position has shape {position.shape}. "
            "Return one slope for each coordinate, and check for (n,) mixed with (n, 1)."
        )
    return slope


def _has_arrived(
    evaluate: Callable, before: np.ndarray, now: np.ndarray, slope: np.ndarray, start_size: float
) -> bool:
    """Has the position stopped, with the ground rising just ahead?

    Stopping alone proves nothing: a tiny learning rate stops anywhere.
    """
    precision = np.sqrt(
        np.finfo(np.float32 if np.float32 in (slope.dtype, now.dtype) else float).eps
    )
    reach = precision * (np.abs(now).max() + precision * start_size)
    if np.abs(now - before).max() > reach:
        return False
    if not slope.any():
        return True
    uphill = slope / np.abs(slope).max()
    return bool(np.vdot(uphill, evaluate(now - reach * uphill)[1]) <= 0)


def _keeps_growing(losses: list[float]) -> bool:
    """Divergence is a long steady climb, or a loss that stays huge and is not on its way down."""
    first = losses[0]
    if len(losses) <= 5 or losses[-1] <= first + 0.1 * abs(first):
        return False
    steady = len(losses) > 20 and (np.diff(losses[-21:]) > 0).all()
    huge = min(losses[-5:]) > first + 100 * abs(first)
    # An overshoot peaks at once. A peak that comes later means that the loss has grown again.
    return bool(steady or huge and max(losses[-4:]) > max(losses[-21:-4]))
