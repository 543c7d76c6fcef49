"""The record of a descent, shared by both loops."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

MAX_RECORDED_NUMBERS = 10_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """Frames of a descent: after `steps[i]` steps it was at `path[i]`, with loss `losses[i]`.

    `unit` says what `steps` counts. `first + second` joins two phases into one run.
    """

    steps: np.ndarray  # (frames,)
    path: np.ndarray  # (frames, *position.shape)
    losses: np.ndarray  # (frames,)
    converged: bool = False
    validation_losses: np.ndarray | None = None  # (frames,)
    unit: str = "step"  # or "epoch", from `train`

    @property
    def position(self) -> np.ndarray:
        """Where the run ended."""
        return self.path[-1]

    def __add__(self, later: "Run") -> "Run":
        if later.unit != self.unit:
            raise ValueError(f"A run in {self.unit}s cannot be joined to one in {later.unit}s.")
        # The frame that the two phases share is kept once, with the later phase's loss.
        validation = None
        if self.validation_losses is not None and later.validation_losses is not None:
            validation = np.concatenate([self.validation_losses[:-1], later.validation_losses])
        return Run(
            np.concatenate([self.steps[:-1], self.steps[-1] + later.steps]),
            np.concatenate([self.path[:-1], later.path]),
            np.concatenate([self.losses[:-1], later.losses]),
            later.converged,
            validation,
            self.unit,
        )

    def __repr__(self) -> str:
        first, last = self.losses[0], self.losses[-1]
        return f"Run({self.steps[-1]} {self.unit}s, loss {first:.4g} -> {last:.4g})"

    def __setstate__(self, stored: dict) -> None:
        # A run that was pickled without its unit came from `train` if it has validation losses.
        unit = "step" if stored.get("validation_losses") is None else "epoch"
        vars(self).update({"unit": unit} | stored)


class Diverged(ArithmeticError):
    """The loss ran away. `run` holds the frames so far, all finite, so that it can be drawn."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run

    def __reduce__(self) -> tuple:
        return Diverged, (str(self), self.run)


def steps_to_record(steps: int, frames: int, size: int) -> set[int]:
    """At most `frames` steps, first and last included, densest at the start, where most happens.

    A position of many numbers (`size`) gets fewer frames, which bounds the memory of a run.
    """
    frames = min(steps + 1, max(2, min(frames, MAX_RECORDED_NUMBERS // max(size, 1))))
    skipped = (steps + 1 - frames) * np.linspace(0, 1, frames) ** 3
    return set((np.arange(frames) + skipped.round().astype(int)).tolist())


def check_settings(learning_rate: float = 1.0, **counts: tuple[object, int]) -> None:
    """Refuse a learning rate that is not positive, or a `name=(count, least allowed)` below it."""
    if not (isinstance(learning_rate, Real) and 0 < learning_rate < np.inf):
        raise ValueError(f"learning_rate must be a number above 0, not {learning_rate!r}.")
    for name, (count, least) in counts.items():
        if not isinstance(count, int | np.integer) or count < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {count!r}.")
