"""Close the empty space between the bulk of a table and a rare, distant class.

t-SNE's P says nothing about the width of such a gap. But beside it, the differences inside the
class are too small for a network to learn.
"""

import numpy as np

from course_utils.numerics.scaling import TOO_FAR, outlier_limit, typical_size

MOST_GAPS = 20


class GapCloser:
    """Slides each distant group inwards, whole. A table with none is left exactly as it is."""

    def __init__(self, centred: np.ndarray) -> None:
        self.gaps: list[tuple[np.ndarray, float, float]] = []  # direction, start, width
        self.distant = np.zeros(len(centred), bool)  # the rows that lie beyond a gap
        limit = outlier_limit(np.linalg.norm(centred, axis=1))
        room = 2 * limit / TOO_FAR  # the bulk's own width is kept between the groups
        while len(self.gaps) < MOST_GAPS:
            radii = np.linalg.norm(centred, axis=1)
            if radii.max() <= limit:
                break
            direction = centred[radii.argmax()] / radii.max()
            places = np.sort(np.maximum(centred @ direction, 0))
            widest = np.diff(places).argmax()
            excess = places[widest + 1] - places[widest] - room
            if excess < room:
                break
            self.gaps.append((direction, places[widest] + room / 2, excess))
            self.distant |= centred @ direction > places[widest]
            centred = _close(centred, *self.gaps[-1])
        self.size = typical_size(np.linalg.norm(centred, axis=1), centred.shape[1])

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        for gap in self.gaps:
            rows = _close(rows, *gap)
        return rows / self.size if self.gaps else rows


def _close(rows: np.ndarray, direction: np.ndarray, start: float, width: float) -> np.ndarray:
    return rows - np.outer(np.clip(rows @ direction - start, 0, width), direction)
