"""When `descend` stops, and with what verdict.

Converged means at rest at a low point, no higher than the start. Diverged means running away.
Every rule compares one change in the loss with another, so neither a constant added to the loss
nor its units can alter a verdict.
"""

import math
import warnings

import numpy as np

from course_utils.loops.ground import Ground
from course_utils.loops.probing import is_low_point, loss_falls_nearby, slopes_on
from course_utils.loops.recording import Recorder
from course_utils.run import Diverged

CHECK_EVERY = 10  # steps between tests for convergence
FIRST_STEPS = 5  # these show how far one step can move the loss; so few prove no divergence
STEADY_CLIMB = 20  # rises in a row that cannot be an overshoot
ROUNDINGS = 8  # a loss is a long sum, so it may be out by several roundings
# How far above its start a loss must be, in "kicks": see `Climb`.
REAL_RISE = 1e-3  # more than the drift of a run that bounces between two equal heights
BEYOND_NOISE = 10  # more than mini-batches shake a stable run
NO_RETURN = 1e4  # so much that there is no need to wait for the end


class Referee:
    """Watches a descent. `stops` ends it, or raises `Diverged` with the recorder's frames."""

    def __init__(
        self,
        ground: Ground,
        recorder: Recorder,
        learning_rate: float,
        momentum: float,
        steps: int | None,
        tolerance: float | None,
        may_rise: bool,
    ) -> None:
        self.ground, self.recorder, self.learning_rate = ground, recorder, learning_rate
        self.open_ended, self.may_rise = steps is None, may_rise
        self.may_stop = steps is None or tolerance is not None
        self.climb = Climb(learning_rate, momentum, noisy=ground.in_batches)
        self.rest = Rest(ground, tolerance, own_gradient=not may_rise)
        self.step = 0

    @property
    def converged(self) -> bool:
        return self.rest.converged

    def wants(self, step: int) -> bool:
        """Should the loss be measured at this step?"""
        return self.ground.loss_is_free or self._tests_rest(step)

    def stops(
        self, step: int, position: np.ndarray, loss: float, slope: np.ndarray, last: bool
    ) -> bool:
        self.step = step
        if not (math.isfinite(loss) and np.isfinite(slope).all()):
            raise self._diverged("the loss or its gradient is NaN or infinite")
        if step == 0:
            self.rest.begin(position, loss)
        self.climb.losses.append(loss)
        if not self.may_rise and self.climb.runs_away(last) and self.rest.is_higher(position, loss):
            first = self.climb.losses[0]
            raise self._diverged(f"the loss keeps growing, from {first:.3g} to {loss:.3g}")
        return (self._tests_rest(step) and self.rest.has_come(step, position, loss, slope)) or last

    def check_step(
        self, step: int, position: np.ndarray, velocity: np.ndarray, slope: np.ndarray
    ) -> None:
        """Look at the step just taken, so that the objective is never given NaN."""
        self.step, self.rest.move = step, velocity
        if step < FIRST_STEPS:
            self.climb.feel(slope)
        if not np.isfinite(position).all():
            raise self._diverged("the next position is NaN or infinite", in_a_step=True)

    def warn_if_unfinished(self, gave_up: bool) -> None:
        """A caller who asked for convergence is told why there was none."""
        if self.open_ended and not self.converged and (gave_up or self.rest.stuck):
            warnings.warn(
                f"descend gave up after {self.step:,} steps without converging, with learning "
                f"rate {self.learning_rate:g}. {self.rest.trouble}",
                RuntimeWarning,
                stacklevel=3,
            )

    def _tests_rest(self, step: int) -> bool:
        return self.may_stop and step > 0 and step % CHECK_EVERY == 0

    def _diverged(self, symptom: str, in_a_step: bool = False) -> Exception:
        if self.step == 0 and not in_a_step:
            return ValueError(
                f"At the start, {symptom}. Look for missing values in the data, a division by "
                "zero, or the square root or logarithm of zero."
            )
        return Diverged(
            f"The descent diverged at step {self.step} with learning rate {self.learning_rate:g}: "
            f"{symptom}. Use a smaller learning rate, standardise the data, or check the "
            "gradient's sign.",
            self.recorder.run(),
        )


class Climb:
    """Is the loss running away?

    A rise is measured in kicks. A kick is the most that one of the first steps, with all its
    momentum, would change the loss by on an even slope. Noise lifts a stable run by about a kick.
    """

    def __init__(self, learning_rate: float, momentum: float, noisy: bool) -> None:
        self.full_rate = learning_rate / (1 - momentum)
        # With momentum, even a stable run can climb for 2 / (1 - momentum) steps.
        self.patience = max(STEADY_CLIMB, round(3 / (1 - momentum)))
        self.least_rise = BEYOND_NOISE if noisy else REAL_RISE
        self.kick = 0.0
        self.losses: list[float] = []  # every loss measured, recorded or not

    def feel(self, slope: np.ndarray) -> None:
        steepness = float(np.square(slope, dtype=float).sum())
        self.kick = max(self.kick, self.full_rate * steepness)

    def runs_away(self, last: bool) -> bool:
        losses = self.losses
        if losses[-1] - losses[0] <= self.least_rise * self.kick:
            return False
        # A run that has ended is judged on what there is.
        enough = FIRST_STEPS if last else self.patience
        if len(losses) > enough and _climbs_steadily(losses[-self.patience - 1 :]):
            return True
        if last:  # one jump may be an overshoot, or a batch with an outlier, so it does not count
            return self._is_far_up(losses[-1] - np.diff(losses).max(), BEYOND_NOISE)
        # An overshoot peaks at once. A loss that stays high and peaks again is still growing.
        lately = losses[-FIRST_STEPS:]
        return self._is_far_up(min(lately), NO_RETURN) and losses[-1] == max(losses)

    def _is_far_up(self, loss: float, times: float) -> bool:
        """Is the rise this many times a kick, and all that the run's first quarter swung by?"""
        rise = loss - self.losses[0]
        if rise <= times * self.kick:
            return False
        early = self.losses[: 1 + len(self.losses) // 4]
        return rise > times * (max(early) - min(early))


def _climbs_steadily(losses: list[float]) -> bool:
    """It never falls, and is more than one jump. Rounding may hide some of the rises."""
    return losses[0] < losses[len(losses) // 2] < losses[-1] and losses == sorted(losses)


class Rest:
    """Has the run come to rest? If so, it has either `converged` or is `stuck`."""

    CRAWLING = "Standardise the data, add momentum, or change the learning rate."
    HIGHER = "It came to rest above its start. Lower the rate, or check the gradient's sign."
    STALLED = "Its steps are lost in rounding. Standardise the data, or raise the rate."
    NOT_LOW = "It is on a saddle, a peak or a shallow slope. Standardise, or start elsewhere."
    MISLED = "The gradient is zero there, but the loss still falls. Check the gradient."

    def __init__(self, ground: Ground, tolerance: float | None, own_gradient: bool) -> None:
        self.ground, self.tolerance, self.own_gradient = ground, tolerance, own_gradient
        self.converged = self.stuck = False
        self.trouble = self.CRAWLING
        self.move = np.zeros(1)  # the latest step
        self.next_probe = 0

    def begin(self, position: np.ndarray, loss: float) -> None:
        self.start, self.first_loss = self.before = position, loss
        self.start_size = float(np.abs(position).max())

    def is_higher(self, position: np.ndarray, loss: float) -> bool:
        """Is this above the start, by more than rounding?"""
        rounding = ROUNDINGS * self.ground.loss_eps * abs(self.first_loss)
        return loss > self.first_loss + rounding and not self._is_near(position, self.start)

    def has_come(self, step: int, position: np.ndarray, loss: float, slope: np.ndarray) -> bool:
        (position_before, loss_before), self.before = self.before, (position, loss)
        if self._within_tolerance(position, loss, loss_before):
            self.converged = True
        elif self._is_near(position, position_before):
            self._look_around(step, position, loss, slope, (position == position_before).all())
        return self.converged or self.stuck

    def _within_tolerance(self, position: np.ndarray, loss: float, loss_before: float) -> bool:
        fall = self.first_loss - loss
        if self.tolerance is None or fall <= 0 or abs(loss - loss_before) > self.tolerance * fall:
            return False
        # A loss can also hold still while the position bounces from side to side.
        travelled = np.linalg.norm(position - self.start)
        return bool(np.linalg.norm(self.move) <= math.sqrt(self.tolerance) * travelled)

    def _look_around(
        self, step: int, position: np.ndarray, loss: float, slope: np.ndarray, frozen: bool
    ) -> None:
        """Stopping alone proves nothing: a tiny learning rate stops anywhere."""
        reach = self._reach(position)
        if np.abs(self.move).max() > reach:  # a bounce has brought it back to where it was
            return
        if slopes_on(self.ground, position, slope, reach):
            self.stuck, self.trouble = frozen, self.STALLED if frozen else self.CRAWLING
        elif self.is_higher(position, loss):
            self.stuck, self.trouble = True, self.HIGHER
        elif frozen or step >= self.next_probe:
            self.next_probe = step + step // 20  # probing is costly, so a long run does it seldom
            self.converged = is_low_point(self.ground, position, reach)
            self.stuck, self.trouble = frozen and not self.converged, self.NOT_LOW
            suspect = self.converged and self.own_gradient
            if suspect and loss_falls_nearby(self.ground, position, reach):
                self.converged, self.stuck, self.trouble = False, True, self.MISLED

    def _is_near(self, position: np.ndarray, other: np.ndarray) -> bool:
        return bool(np.abs(position - other).max() <= self._reach(position))

    def _reach(self, position: np.ndarray) -> float:
        """The least distance that a loss can notice near a minimum: half of the digits."""
        precision = math.sqrt(self.ground.eps)
        # A position that heads for zero has no size of its own, so the start lends it one.
        size = float(np.abs(position).max()) + precision * self.start_size
        return precision * (size or 1)
