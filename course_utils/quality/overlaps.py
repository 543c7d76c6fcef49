"""Which of a map's clusters come back in other maps of the same rows? (lesson 08)"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.metrics.cluster import contingency_matrix

from course_utils.numerics.inputs import as_numbers
from course_utils.numerics.scaling import centre_and_scale

SMALLEST_SHARE, SMALLEST_ROWS = 0.03, 5  # the default size of the smallest cluster
DENSITY_NEIGHBOURS = 10  # how many rows HDBSCAN judges the density by


def persistence(maps: Sequence[Any], smallest: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Which clusters of the first map come back in the others?

    HDBSCAN finds each map's clusters of `smallest` rows or more (by default 3% of the rows).
    Returns `clusters`, each row's cluster in the first map or -1 for none; and `scores`, for each
    cluster its overlap (shared rows / rows in either) with its best match, averaged over the
    other maps. Near 1, a cluster persists, which a cluster made by the method can also do.
    """
    if len(maps) < 2 or len({len(Z) for Z in maps}) > 1:
        raise ValueError("Give two or more maps of the same rows.")
    n = len(maps[0])
    size = min(n, smallest or max(SMALLEST_ROWS, int(SMALLEST_SHARE * n)))
    first, *others = (_clusters(Z, size) for Z in maps)
    return first, np.mean([_best_overlaps(first, other) for other in others], axis=0)


def _clusters(Z: Any, size: int) -> np.ndarray:
    Z = as_numbers(Z, least_rows=3, name="each map")
    if not np.ptp(Z, axis=0).any():  # a map that has collapsed to one point
        return np.full(len(Z), -1)
    finder = HDBSCAN(size, min_samples=min(size, DENSITY_NEIGHBOURS), copy=True)
    return finder.fit_predict(centre_and_scale(Z)[0])


def _best_overlaps(first: np.ndarray, other: np.ndarray) -> np.ndarray:
    shared = contingency_matrix(first, other)
    in_either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    real = np.ix_(np.unique(first) >= 0, np.unique(other) >= 0)  # -1 is no cluster
    return (shared / in_either)[real].max(axis=1, initial=0)
