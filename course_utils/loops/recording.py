"""Which frames of a descent are kept. Both loops record in this way."""

import math

import numpy as np

from course_utils.numerics.settings import check_count
from course_utils.run import Run

MAX_RECORDED_NUMBERS = 10_000_000


class Recorder:
    """Keeps at most `frames` frames of a run of `steps` steps, the first and the latest included.

    size: the numbers in one position. A large position gets fewer frames, to bound the memory.
    """

    def __init__(self, steps: int, frames: int, size: int, unit: str = "step") -> None:
        check_count("frames", frames, least=2)
        affordable = max(2, MAX_RECORDED_NUMBERS // max(size, 1))
        frames = min(frames, affordable, steps + 1)
        # The gaps between frames grow, since most happens at the start.
        skipped = (steps + 1 - frames) * np.linspace(0, 1, frames) ** 3
        self.planned = set((np.arange(frames) + skipped.round().astype(int)).tolist())
        self.unit = unit
        self.frames: list[tuple] = []

    def wants(self, step: int) -> bool:
        return step in self.planned

    def note(
        self, step: int, position: np.ndarray, loss: float, validation_loss: float | None = None
    ) -> None:
        """An unplanned frame is kept only until the next, in case the run ends there."""
        if not math.isfinite(loss):
            return
        if self.frames and not self.wants(self.frames[-1][0]):
            self.frames.pop()
        self.frames.append((step, position, loss, validation_loss))

    def run(self, converged: bool = False) -> Run:
        """The frames so far."""
        steps, path, losses, validation = map(np.array, zip(*self.frames, strict=True))
        held_out = None if validation[0] is None else validation
        return Run(steps, path, losses, converged, held_out, self.unit)
