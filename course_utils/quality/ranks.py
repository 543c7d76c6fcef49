"""The order of the true distances, with ties that rounding has split put together again."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import squareform

from course_utils.numerics.distances import Distances
from course_utils.numerics.neighbours import Neighbours

ROUNDING = 1e-13  # of the squared lengths that a squared distance was computed from


@dataclass(frozen=True)
class Places:
    """Where rows stand among another's neighbours. The nearest has place 1.

    Each shares the places `before + 1` to `last` with the rows that are just as far away.
    """

    before: np.ndarray
    last: np.ndarray

    def share_within(self, k: int) -> float:
        """The share of these places that are among the first k."""
        return float(np.mean(np.clip((k - self.before) / (self.last - self.before), 0, 1)))

    def mean_beyond(self, k: int) -> float:
        """How many places beyond the first k they lie, on average."""

        def total_up_to(place: np.ndarray) -> np.ndarray:
            beyond = np.maximum(place - k, 0)
            return beyond * (beyond + 1) / 2

        totals = total_up_to(self.last) - total_up_to(self.before)
        return float(np.mean(totals / (self.last - self.before)))


def true_places(data: Neighbours, rows: np.ndarray, others: np.ndarray) -> tuple[Places, Places]:
    """Where `others[i]` stand among the neighbours of `rows[i]`; and where as many nearest do."""
    k = others.shape[1]
    before, last = np.empty((2, len(rows), 2 * k), int)
    for part, block, own in data.distances.blocks(data.rows[rows]):
        for i, squared, length in zip(range(len(rows))[part], block, own[:, 0], strict=True):
            squared[rows[i]] = np.inf  # a row is not its own neighbour
            theirs = np.sort(squared[others[i]])
            furthest = theirs[-1] + ROUNDING * (length + abs(theirs[-1]))
            nearer = np.sort(squared[squared <= furthest])
            both = np.concatenate([theirs, nearer[:k]])
            slack = ROUNDING * (length + np.abs(both))
            before[i] = nearer.searchsorted(both - slack, "left")
            last[i] = nearer.searchsorted(both + slack, "right")
    return Places(before[:, :k], last[:, :k]), Places(before[:, k:], last[:, k:])


def distance_ranks(table: Neighbours, rows: np.ndarray) -> np.ndarray:
    """The rank of the distance of each pair of these rows, with ties averaged."""
    points = table.rows[rows]
    if table.metric == "precomputed":
        distances = points[:, rows].astype(np.float32)
    else:
        distances = np.empty((len(rows), len(rows)), np.float32)  # whose rounding rejoins ties
        for part, block, own in Distances(points).blocks(points):
            block += own
            block[block < ROUNDING * own] = 0
            distances[part] = np.sqrt(block, out=block)
    # SciPy's `rankdata` gives the same, but its slower sort would double the time of a score.
    pairs = squareform(distances, checks=False)
    _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]
