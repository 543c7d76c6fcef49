"""Clusters that are really there: a map proposes groups, and the table tests them (lesson 08)."""

from functools import cache
from typing import Any

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from sklearn.cluster import HDBSCAN
from sklearn.utils.extmath import randomized_svd

from course_utils.numerics.inputs import limit_rows
from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.rows import Rows, median_row
from course_utils.numerics.settings import check_choice
from course_utils.quality.valleys import valley_chance

MOST_ROWS = 500_000
TESTED_ROWS = 10_000  # a larger table is tested on a random sample of this many
TESTED_COLUMNS = 50  # a wider table is tested on this many principal components
SMALLEST = 8  # rows in a group: with fewer, even an empty valley could be chance
CHANCE = 0.005  # a valley must be rarer than this; set by trial on tables with no clusters
# Testing every pair anew after each merge is too slow with more rows and groups than these.
CAREFUL_ROWS, CAREFUL_GROUPS = 5000, 20
HOPELESS = 0.1  # there, the first pair found with a chance above this is merged
FEW_VALUES = 10  # a column with no more than these counts as stepped, however they are spaced


def find_clusters(X: Any, metric: str = "euclidean", random_state: int | None = 0) -> np.ndarray:
    """A cluster number for each row of X, from 0 for the largest. All are 0 if X has no clusters.

    Two groups of rows count as clusters only if the table has a valley between them: a stretch
    with fewer rows than chance can explain.

    X: an array, DataFrame or sparse table, shape (rows, columns), scaled as for a map.
    metric: "euclidean", or "cosine" to compare the rows' directions.
    """
    check_choice("metric", metric, "euclidean", "cosine")
    limit_rows(X, MOST_ROWS, "find_clusters")
    rng = np.random.default_rng(random_state)
    rows = _narrow(Neighbours(X, metric).rows, rng)
    # In float32, copies of a row are equal whatever rounding they have been through.
    _, first, copy_of = np.unique(
        rows.astype(np.float32), axis=0, return_index=True, return_inverse=True
    )
    steps = _steps(rows)
    # Whole-number answers repeat by nature. Among measurements, a copy is no new evidence.
    tested = rng.permutation(rows if steps.any() else rows[first])[:TESTED_ROWS]
    if len(tested) < 2 * SMALLEST:
        return np.zeros(len(rows), int)
    # The gap between the answers 3 and 4 is no valley, so spread each answer over its step.
    tested += steps * rng.uniform(-0.5, 0.5, tested.shape)

    groups = _merge(tested, _propose(tested, rng))
    nearest = Neighbours.among(tested).of_points(rows[first], 1)[:, 0]
    return _largest_first(groups[nearest][copy_of.ravel()])


def _narrow(rows: Rows, rng: np.random.Generator) -> np.ndarray:
    """A dense table of at most TESTED_COLUMNS columns."""
    if rows.shape[1] <= TESTED_COLUMNS:
        return rows if isinstance(rows, np.ndarray) else rows.toarray()
    sample = rows[rng.permutation(rows.shape[0])[:TESTED_ROWS]]
    directions = randomized_svd(sample, TESTED_COLUMNS, random_state=rng.integers(2**31))[2]
    return rows @ directions.T


def _steps(rows: np.ndarray) -> np.ndarray:
    """The step between each column's values, if most columns move in steps. Otherwise zeros."""
    steps, stepped = np.zeros(rows.shape[1]), []
    for column, values in enumerate(rows.T):
        gaps = np.diff(np.unique(values))
        if len(gaps):
            steps[column] = np.quantile(gaps, 0.5, method="lower")
            stepped.append(len(gaps) < FEW_VALUES or np.isclose(gaps.min() / steps[column], 1))
    if 2 * sum(stepped) <= len(stepped):
        return np.zeros_like(steps)
    # A step far wider than the other columns' is a true gap in the table, and must stay one.
    return np.minimum(steps, 2 * np.median(steps[steps > 0]))


def _propose(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A group for every row: the nearest dense patch of a t-SNE map. There may be too many."""
    from course_utils.methods.tsne import TSNE  # which loads Numba

    Z = TSNE(random_state=rng.integers(2**31)).fit_transform(rows)
    patches = HDBSCAN(SMALLEST, min_samples=5, copy=True).fit_predict(Z)
    inside = patches >= 0
    if not inside.any():
        return np.zeros(len(rows), int)
    return patches[inside][Neighbours.among(Z[inside]).of_points(Z, 1)[:, 0]]


def _merge(rows: np.ndarray, proposed: np.ndarray) -> np.ndarray:
    """Join the adjacent groups with the weakest valley, until every valley left is convincing."""
    # A group keeps its number, and a merged one gets the next, so no pair is tested twice.
    members = [np.flatnonzero(proposed == group) for group in np.unique(proposed)]
    centres = {group: median_row(rows[chosen]) for group, chosen in enumerate(members)}

    @cache
    def chance(pair: tuple[int, int]) -> float:
        return valley_chance(rows[members[pair[0]]], rows[members[pair[1]]])

    while len(centres) > 1:
        pairs, hopeless = _adjacent(centres), None
        if len(rows) > CAREFUL_ROWS and len(centres) > CAREFUL_GROUPS:
            pairs.sort(key=lambda pair: sum(len(members[group]) for group in pair))
            hopeless = next((pair for pair in pairs if chance(pair) > HOPELESS), None)
        a, b = weakest = hopeless or max(pairs, key=chance)
        if chance(weakest) < CHANCE:
            break
        members.append(np.concatenate([members[a], members[b]]))
        centres[len(members) - 1] = median_row(rows[members[-1]])
        del centres[a], centres[b]

    groups = np.empty(len(rows), int)
    for group in centres:
        groups[members[group]] = group
    return groups


def _adjacent(centres: dict[int, np.ndarray]) -> list[tuple[int, int]]:
    """The pairs of groups that are linked in the shortest tree through all their centres."""
    groups = list(centres)
    # SciPy reads a tiny distance as no link. Ranks give the same tree, and start at 1.
    ranks = rankdata(pdist(list(centres.values())))
    starts, ends = minimum_spanning_tree(squareform(ranks)).nonzero()
    return [(groups[start], groups[end]) for start, end in zip(starts, ends, strict=True)]


def _largest_first(groups: np.ndarray) -> np.ndarray:
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return (rankdata(-sizes, method="ordinal").astype(int) - 1)[groups]
