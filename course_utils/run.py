"""The record of a descent, shared by both loops."""

from dataclasses import dataclass

import numpy as np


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
