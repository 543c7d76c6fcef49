"""What lesson 08 asks the student to work out from a map. Reading this file spoils it."""

import numpy as np

from course_utils.datasets import Dataset, blobs
from course_utils.run import Run


def mystery_table() -> Dataset:
    """A table whose clusters the student must count."""
    return blobs([0, 9, 40, 49, 80, 89], rows=25, columns=5)


def puzzling_run(X: np.ndarray) -> Run:
    """A run for the student to diagnose."""
    from course_utils.methods.tsne import TSNE  # checking an exercise should not wait for Numba

    # It is cut short while the map is under one unit wide.
    run = TSNE(init="random").fit(X).run_
    end = 1 + np.flatnonzero(np.ptp(run.path, axis=(1, 2)) < 1)[-1]
    return Run(run.steps[:end], run.path[:end], run.losses[:end])
