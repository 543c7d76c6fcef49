"""The one neighbour search, for t-SNE, the scores and the views."""

import warnings
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.spatial import KDTree
from sklearn.exceptions import ConvergenceWarning

from course_utils.numerics.distances import Distances
from course_utils.numerics.inputs import as_rows, check_distances
from course_utils.numerics.rows import Rows, median_row, minus
from course_utils.numerics.threads import RunJobs, shared

TREE_COLUMNS = 3  # up to here, as on a map, a tree finds neighbours without visiting every row
EXACT_ROWS = 12_000  # above this, `of_all` looks only in nearby cells
MAX_SPARSE_ROWS = 50_000  # a sparse table has no cells, so `of_all` compares every pair
CELL_ROWS = 200  # rows in an average cell
NEARBY_CELLS = 24
ONE_AT_A_TIME = 16  # so few neighbours are found sooner by taking the nearest again and again
JOB_ROWS = 900  # rows that one thread searches for at a time


class Neighbours:
    """Find the rows of X that are nearest to its own rows, or to new ones.

    X: an array, list, DataFrame or sparse table. It is checked, and a sparse one stays sparse.
    metric: "euclidean", "cosine", or "precomputed" when X is a square table of distances.
    """

    def __init__(self, X: Any, metric: str = "euclidean") -> None:
        rows = as_rows(X, metric)
        self.metric = metric
        if metric == "precomputed":
            self.rows = rows.clip(0) / check_distances(rows)
        else:
            # Far from the origin, rounding would blur the distances.
            self.rows = minus(rows, median_row(rows))
            self.rows /= max(self.rows.max(), -self.rows.min()) or 1

    @classmethod
    def among(cls, rows: Rows, metric: str = "euclidean") -> Self:
        """A search of rows that the caller has already checked and centred. Nothing is copied."""
        search = cls.__new__(cls)
        search.rows, search.metric = rows, metric
        return search

    def __len__(self) -> int:
        return self.rows.shape[0]

    @cached_property
    def distances(self) -> Distances:
        return Distances(self.rows, self.metric == "precomputed")

    def of(self, chosen: Any, k: int) -> np.ndarray:
        """The k nearest other rows of each chosen row, nearest first: shape (chosen, k). Exact.

        A table of k rows or fewer gives all that it has.
        """
        chosen = np.asarray(chosen, int)
        k = min(k, len(self) - 1)
        found = self.of_points(self.rows[chosen], k + 1)
        # Among duplicates, a row need not come first in its own list.
        itself_last = np.argsort(found == chosen[:, None], axis=1, kind="stable")
        return np.take_along_axis(found, itself_last, axis=1)[:, :k]

    def of_points(self, points: Rows, k: int) -> np.ndarray:
        """The k rows nearest to each point, nearest first. Points are scaled as `rows` are."""
        if self._tree is not None and not issparse(points):
            return self._tree.query(points, range(1, k + 1))[1]
        found, squared = _nearest(points, self.distances, k)
        return np.take_along_axis(found, squared.argsort(axis=1), axis=1)

    def of_all(self, k: int, rng: np.random.Generator, run: RunJobs) -> tuple[np.ndarray, ...]:
        """Every row's k nearest others and their squared distances, each (rows, k), in no order.

        A large, dense table is searched only in nearby cells, which misses some.
        """
        n = len(self)
        indices, squared = np.empty((n, k), np.int32), np.empty((n, k), np.float32)

        def search(chosen: np.ndarray, candidates: np.ndarray) -> None:
            distances = everywhere if len(candidates) == n else Distances(self.rows[candidates])
            itself = candidates.searchsorted(chosen)
            found, squared[chosen] = _nearest(self.rows[chosen], distances, k, itself)
            indices[chosen] = candidates[found]

        everywhere = self.distances
        run(
            [
                partial(search, members[first : first + JOB_ROWS], candidates)
                for members, candidates in self._groups(k, rng)
                for first in range(0, len(members), JOB_ROWS)
            ]
        )
        return indices, squared

    @cached_property
    def _tree(self) -> KDTree | None:
        narrow = self._is_dense_table() and self.rows.shape[1] <= TREE_COLUMNS
        return KDTree(self.rows) if narrow else None

    def _is_dense_table(self) -> bool:
        return self.metric != "precomputed" and not issparse(self.rows)

    def _groups(self, k: int, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
        """Groups of rows, each with the candidates among which to seek their neighbours."""
        everyone = np.arange(len(self))
        # Cells save nothing once the neighbours are more than a fortieth of the table.
        if not self._is_dense_table() or len(self) <= max(EXACT_ROWS, 40 * k):
            return [(everyone, everyone)]
        # A cell with under three candidates for each place searches the whole table.
        cells = _cells(self.rows, rng)
        return [(members, near if len(near) > 3 * k else everyone) for members, near in cells]


def _nearest(
    points: Rows, distances: Distances, k: int, itself: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's k nearest rows, other than row `itself`, and their squared distances."""
    found, squared = np.empty((points.shape[0], k), int), np.empty((points.shape[0], k))
    for part, block, own in distances.blocks(points):
        if itself is not None:
            block[np.arange(len(block)), itself[part]] = np.inf
        found[part], least = _smallest(block, k)
        squared[part] = least + own
    return found, np.maximum(squared, 0)  # rounding can take a duplicate below zero


def _smallest(block: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The places and values of the k smallest numbers in each row. It may spoil the block."""
    if k > ONE_AT_A_TIME:
        places = np.argpartition(block, k - 1, axis=1)[:, :k]
        return places, np.take_along_axis(block, places, axis=1)
    rows, all_places, values = np.arange(len(block)), [], []
    for _ in range(k):
        all_places.append(block.argmin(axis=1))
        values.append(block[rows, all_places[-1]])
        block[rows, all_places[-1]] = np.inf
    return np.transpose(all_places), np.transpose(values)


@shared
def _allow_empty_cells() -> Any:
    """k-means warns when duplicate rows leave a cell empty, which does no harm here."""
    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


def _cells(X: np.ndarray, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Split the rows by k-means. A cell's candidates are the rows that have it as a nearby cell."""
    from sklearn.cluster import KMeans  # slow to import, and only large tables need it

    # Rough cells will do: five rounds of k-means, on a fifth of the rows.
    sample = X[rng.choice(len(X), len(X) // 5, replace=False)]
    seed = int(rng.integers(2**31))
    kmeans = KMeans(len(X) // CELL_ROWS, init="random", n_init=1, max_iter=5, random_state=seed)
    with _allow_empty_cells():
        centres = kmeans.fit(sample).cluster_centers_
    nearby, squared = _nearest(X, Distances(centres), NEARBY_CELLS)
    home = nearby[np.arange(len(X)), squared.argmin(axis=1)]
    # Turn "each row's nearby cells" round, into "each cell's nearby rows".
    starts = np.arange(0, nearby.size + 1, NEARBY_CELLS)
    by_cell = csr_array((np.ones(nearby.size, bool), nearby.ravel(), starts)).tocsc()
    candidates = np.split(by_cell.indices, by_cell.indptr[1:-1])
    return [(near[home[near] == cell], near) for cell, near in enumerate(candidates)]
