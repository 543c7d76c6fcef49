"""Each row's nearest neighbours: exact for a small table, among nearby rows for a large one."""

import warnings
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning

from course_utils.numerics.compiled import RunJobs

EXACT_ROWS = 12_000
CELL_ROWS = 200  # rows in an average cell
NEARBY_CELLS = 24
JOB_ROWS = 900


def nearest_neighbours(
    X: np.ndarray, k: int, rng: np.random.Generator, run: RunJobs
) -> tuple[np.ndarray, np.ndarray]:
    """Indices and squared distances of the k nearest other rows, each (rows, k), in no order."""
    indices, distances = np.empty((len(X), k), np.int32), np.empty((len(X), k), np.float32)

    def search(rows: np.ndarray, candidates: np.ndarray) -> None:
        found, distances[rows] = _nearest(X[rows], X[candidates], k, candidates.searchsorted(rows))
        indices[rows] = candidates[found]

    everyone = np.arange(len(X))
    groups = [(everyone, everyone)]
    if len(X) > max(EXACT_ROWS, 40 * k):
        # A cell with too few candidates to choose from searches the whole table.
        groups = [(rows, near if len(near) > 3 * k else everyone) for rows, near in _cells(X, rng)]
    run(
        [
            partial(search, rows[first : first + JOB_ROWS], candidates)
            for rows, candidates in groups
            for first in range(0, len(rows), JOB_ROWS)
        ]
    )
    return indices, distances


def _cells(X: np.ndarray, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Split the rows by k-means. A cell's candidates are the rows that have it as a nearby cell."""
    from sklearn.cluster import KMeans  # slow to import, and only large tables need it

    sample = X[rng.choice(len(X), len(X) // 5, replace=False)]
    seed = int(rng.integers(2**31))
    kmeans = KMeans(len(X) // CELL_ROWS, init="random", n_init=1, max_iter=5, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicate rows
        centres = kmeans.fit(sample).cluster_centers_
    nearby, distances = _nearest(X, centres, NEARBY_CELLS)
    home = nearby[np.arange(len(X)), distances.argmin(axis=1)]
    starts = np.arange(0, nearby.size + 1, NEARBY_CELLS)
    table = csr_array((np.ones(nearby.size, bool), nearby.ravel(), starts)).tocsc()
    candidates = np.split(table.indices, table.indptr[1:-1])
    return [(near[home[near] == cell], near) for cell, near in enumerate(candidates)]


def _nearest(
    A: np.ndarray, B: np.ndarray, k: int, itself: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of A, its k nearest rows of B, other than row `itself`."""
    found, distances = np.empty((len(A), k), int), np.empty((len(A), k))
    # |a - b|^2 = |a|^2 - 2 a.b + |b|^2. One matrix product gives the last two terms.
    right = np.vstack([-2 * B.T, np.einsum("ij,ij->i", B, B)])
    size = max(64, 200_000 // len(B))  # a block of distances should fit in the processor's cache
    for start in range(0, len(A), size):
        rows = slice(start, start + size)
        block = np.pad(A[rows], ((0, 0), (0, 1)), constant_values=1) @ right
        if itself is not None:
            block[np.arange(len(block)), itself[rows]] = np.inf
        found[rows] = np.argpartition(block, k - 1, axis=1)[:, :k]
        distances[rows] = np.take_along_axis(block, found[rows], axis=1)
    return found, np.maximum(distances + np.einsum("ij,ij->i", A, A)[:, None], 0)
