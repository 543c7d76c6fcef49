"""Centre a table and give it one overall scale, in a way that a stray row cannot spoil."""

import numpy as np

from course_utils.numerics.distances import Distances
from course_utils.numerics.inputs import MAX_SPREAD
from course_utils.numerics.rows import (
    Rows,
    largest_entries,
    median_row,
    minus,
    squared_lengths,
    times,
)

# An outlier lies over five times as far out as 95% of the rows.
MOST_ROWS, TOO_FAR = 0.95, 5
RARE_CLASS = 0.01  # this share of the rows, far out together, is a class and no accident
TOGETHER = 0.9  # two rows are together when nearer to each other than this share of their radius


def centre_and_scale(X: Rows) -> tuple[Rows, np.ndarray, float]:
    """X about its middle and divided by one size for all columns; that middle; and that size."""
    centre = median_row(X)
    centred = minus(X, centre)
    largest = max(centred.max(), -centred.min())
    if largest == 0:
        raise ValueError("All rows are identical, so there is nothing to map. Check the columns.")
    centred /= largest  # so that squares neither overflow nor vanish
    radii = _radii(centred)
    scale = typical_size(np.minimum(radii, outlier_limit(radii)), X.shape[1])
    if scale * MAX_SPREAD < 1:
        raise ValueError(
            f"Row {largest_entries(centred).argmax()} lies over {MAX_SPREAD:.0e} times further "
            "out than the others, which rounding would erase. Correct or drop that outlier."
        )
    centred /= scale
    return centred, centre, float(scale * largest)


def typical_size(radii: np.ndarray, columns: int) -> float:
    """The root mean square of all the numbers in rows of these lengths."""
    return float(np.sqrt(np.mean(radii**2) / columns))


def pull_in_outliers(centred: Rows) -> Rows:
    """Bring every outlier in to the limit. A table with none is returned as it is."""
    radii = _radii(centred)
    return _pulled_in(centred, radii, outlier_limit(radii))


def pull_in_strays(centred: np.ndarray) -> np.ndarray:
    """Like `pull_in_outliers`, but the limit moves out to take in any rare, distant class."""
    radii = _radii(centred)
    limit = outlier_limit(radii)
    if radii.max() <= limit:
        return centred
    far = radii > limit / 2  # a class may lie across the limit
    far_rows, far_radii = centred[far], radii[far]
    enough = max(2, int(RARE_CLASS * len(centred)))
    for part, block, own in Distances(far_rows).blocks(far_rows):
        company = (block + own < (TOGETHER * far_radii[part, None]) ** 2).sum(axis=1)
        limit = far_radii[part][company >= enough].max(initial=limit)
    return _pulled_in(centred, radii, limit)


def _radii(centred: Rows) -> np.ndarray:
    radii = np.sqrt(squared_lengths(centred))
    if radii.all():
        return radii
    # Beside a huge outlier, an ordinary row's squares can vanish. It is still not at the centre.
    return np.maximum(radii, largest_entries(centred))


def outlier_limit(radii: np.ndarray) -> float:
    return TOO_FAR * float(np.quantile(radii[radii > 0], MOST_ROWS, method="lower"))


def _pulled_in(centred: Rows, radii: np.ndarray, limit: float) -> Rows:
    if radii.max() <= limit:
        return centred
    return times(centred, limit / np.maximum(radii, limit))
