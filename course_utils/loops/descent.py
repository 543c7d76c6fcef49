"""The NumPy loop: regression, the four points, MDS and t-SNE all run on `descend`."""

from collections.abc import Callable, Iterable, Sized
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.loops.ground import Ground
from course_utils.loops.recording import Recorder
from course_utils.loops.stopping import Referee
from course_utils.numerics.settings import check_count, check_learning_rate
from course_utils.reporting import progress_bar
from course_utils.run import Run

MAX_STEPS = 100_000  # where a run with steps=None gives up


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
    tolerance: stop, converged, once ten steps change the loss by under this share of its fall.
    frames: the most frames to record.
    may_rise: do not read a rising loss as divergence, for a gradient that is not the loss's own.
    """
    learning_rate, momentum = _check_settings(learning_rate, momentum, steps, tolerance)
    position = _check_start(start)
    most_steps, supply = _plan(steps, batches)
    ground = Ground(objective, gradient, in_batches=batches is not None)
    recorder = Recorder(most_steps, frames, position.size)
    referee = Referee(ground, recorder, learning_rate, momentum, steps, tolerance, may_rise)
    velocity, gain = np.zeros_like(position), np.ones_like(position)

    # Overflow is reported once, as Diverged, and not as a page of NumPy warnings.
    with np.errstate(all="ignore"), progress_bar(steps, "step") as bar:
        for step, batch in enumerate(supply):
            last = batch is None
            if last or recorder.wants(step) or referee.wants(step):
                loss, slope = ground.measure(position)
                recorder.note(step, position, loss)
                if referee.stops(step, position, loss, slope, last):
                    break

            # The step itself, as in lesson 02.
            slope = ground.slope(position, batch)
            if gains:
                gain = _next_gain(gain, velocity, slope)
                slope = gain * slope
            velocity = momentum * velocity - learning_rate * slope
            position = position + velocity

            referee.check_step(step, position, velocity, slope)
            bar.update()

    referee.warn_if_unfinished(gave_up=step == MAX_STEPS)
    return recorder.run(referee.converged)


def _next_gain(gain: np.ndarray, velocity: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """t-SNE's rule: a gain grows by 0.2 while its coordinate moves downhill, else loses a fifth."""
    downhill = velocity * slope < 0
    return np.where(downhill, gain + 0.2, np.maximum(gain * 0.8, 0.01))


def _plan(steps: int | None, batches: Iterable | None) -> tuple[int, Iterable[tuple | None]]:
    """The most steps; and for each, the objective's further arguments, then None for the end."""
    if steps is None:
        steps = len(batches) if isinstance(batches, Sized) else MAX_STEPS
    arguments = repeat(()) if batches is None else ((batch,) for batch in batches)
    return steps, chain(islice(arguments, steps), [None])


def _check_settings(
    learning_rate: float, momentum: float, steps: int | None, tolerance: float | None
) -> tuple[float, float]:
    """Return the rate and the momentum as Python's floats, which leave float32 as it is."""
    check_learning_rate(learning_rate)
    if steps is not None:
        check_count("steps", steps, least=0)
    if not 0 <= momentum < 1:
        raise ValueError(f"momentum must be at least 0 and below 1, not {momentum!r}. Try 0.9.")
    if tolerance is not None and not tolerance >= 0:
        raise ValueError(f"tolerance must be 0 or more, not {tolerance!r}. Try 1e-4.")
    return float(learning_rate), float(momentum)


def _check_start(start: ArrayLike) -> np.ndarray:
    position = np.array(start)
    if position.dtype != np.float32:
        position = position.astype(float)
    if position.size == 0 or not np.isfinite(position).all():
        raise ValueError("start is empty or holds NaN or infinity. Start from finite numbers.")
    return position
