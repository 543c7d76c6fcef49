"""How far can a map be trusted? (lessons 08 and 10)"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import mode
from sklearn.cluster import HDBSCAN
from sklearn.metrics import euclidean_distances
from sklearn.metrics.cluster import contingency_matrix
from sklearn.neighbors import NearestNeighbors

from course_utils.numerics.inputs import as_numbers, centre_and_scale
from course_utils.reporting import Text, about
from course_utils.run import check_settings

SAMPLE = 2000  # rows scored; each is still compared with every other row


@dataclass(frozen=True, repr=False)
class Scores:
    """Four scores for one map. Higher is better, and 1 is perfect."""

    neighbours_kept: float  # the share of a row's k nearest that are its k nearest on the map
    trustworthiness: float  # falls when the map puts true strangers side by side
    distance_correlation: float  # Spearman's: are the distances in the right order?
    label_accuracy: float | None  # how often the k nearest on the map vote for the right label
    rows: int
    rows_scored: int

    def __repr__(self) -> str:
        return score_table({"map": self})


def score_map(X: Any, Y: Any, labels: Any = None, k: int = 10, random_state: int = 0) -> Scores:
    """Score the map Y, shape (rows, dimensions), of the data X, shape (rows, columns).

    Over 2,000 rows, a random 2,000 are scored. For few rows, k falls to under half of them.
    """
    check_settings(k=(k, 1))
    X, Y = _scaled(X, "X"), _scaled(Y, "Y")
    n = len(X)
    if len(Y) != n or (labels is not None and np.shape(labels) != (n,)):
        raise ValueError(f"X has {n} rows. Give Y one row, and labels one value, for each of them.")
    k = min(k, (n - 1) // 2)
    order = np.random.default_rng(random_state).permutation(n)
    rows = order[:SAMPLE]
    on_map = neighbour_finder(Y, k)(rows)
    ranks = _true_ranks(X, rows, on_map)
    # Venna and Kaski's formula, with the mean over rows taken over those scored.
    trust = 1 - 2 * np.maximum(ranks - k, 0).sum(axis=1).mean() / (k * (2 * n - 3 * k - 1))
    true, mapped = pdist(X[rows]), pdist(Y[rows])
    # When all distances are equal, there is no order to keep.
    correlation = (
        np.corrcoef(_ranks(true), _ranks(mapped))[0, 1] if np.ptp(true) and np.ptp(mapped) else 0.0
    )
    accuracy = None if labels is None else _label_accuracy(Y, labels, k, order)
    return Scores(
        float(np.mean(ranks <= k)), float(trust), float(correlation), accuracy, n, len(rows)
    )


def score_table(scores: Mapping[str, Scores], seconds: Mapping[str, float] | None = None) -> Text:
    """Several maps' scores in one table, by name, with the time that each took if given."""
    fields = ["neighbours_kept", "trustworthiness", "distance_correlation", "label_accuracy"]
    fields = [f for f in fields if all(getattr(s, f) is not None for s in scores.values())]
    titles = [field.replace("_", " ") for field in fields] + ["seconds"] * bool(seconds)
    width = max(len(str(name)) for name in scores)
    lines = ["  ".join([" " * width, *titles])]
    for name, score in scores.items():
        # Padded by the title alone, so that the layout is the same whatever the values.
        cells = [about(getattr(score, f), 3) + " " * (len(f) - 6) for f in fields]
        cells += [about(seconds[name], 2)] if seconds else []
        lines.append("  ".join([str(name).ljust(width), *cells]).rstrip())
    samples = {(s.rows_scored, s.rows) for s in scores.values() if s.rows_scored < s.rows}
    lines += [f"Scored on a random sample of {some:,} of the {n:,} rows." for some, n in samples]
    return Text("\n".join(lines))


def persistence(maps: Sequence[Any], smallest: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Which clusters of the first map come back in the others?

    HDBSCAN finds each map's clusters of `smallest` rows or more (by default 3% of the rows).
    Returns `clusters`, each row's cluster in the first map or -1 for none; and `scores`, for each
    cluster its overlap (shared rows / rows in either) with its best match, averaged over the
    other maps. Near 1, a cluster persists.
    """
    if len(maps) < 2 or len({len(Z) for Z in maps}) > 1:
        raise ValueError("Give two or more maps of the same rows.")
    size = min(len(maps[0]), smallest or max(5, int(0.03 * len(maps[0]))))
    finder = HDBSCAN(size, min_samples=min(size, 10), copy=True)
    first, *others = (finder.fit_predict(_scaled(Z, "each map")) for Z in maps)
    best = []
    for other in others:
        shared = contingency_matrix(first, other)
        overlap = shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)
        real = overlap[np.unique(first) >= 0][:, np.unique(other) >= 0]
        best.append(real.max(axis=1, initial=0))
    return first, np.mean(best, axis=0)


def _scaled(X: Any, name: str) -> np.ndarray:
    X = as_numbers(X, least_rows=3, name=name)
    centre, scale = centre_and_scale(X)
    return (X - centre) / scale


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ranks, with ties averaged. SciPy's `rankdata` uses a slower sort."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]


def _label_accuracy(Y: np.ndarray, labels: Any, k: int, order: np.ndarray) -> float | None:
    """Rows with no label neither vote nor are scored."""
    labels = np.asarray(labels)
    known = order[pd.notna(labels)[order]]
    if len(known) < 2:
        return None
    classes = np.unique(labels[known].astype(str), return_inverse=True)[1]
    voters = neighbour_finder(Y[known], min(k, len(known) - 1))(np.arange(len(known))[:SAMPLE])
    return float(np.mean(mode(classes[voters], axis=1)[0] == classes[:SAMPLE]))


def neighbour_finder(X: np.ndarray, k: int) -> Callable[[np.ndarray], np.ndarray]:
    """A function from row numbers to the k nearest other rows of each."""
    search = NearestNeighbors(n_neighbors=k + 1).fit(X)

    def nearest(rows: np.ndarray) -> np.ndarray:
        found = search.kneighbors(X[rows], return_distance=False)
        # Among duplicates, a row need not come first in its own list.
        itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
        return np.take_along_axis(found, itself_last, axis=1)[:, :k]

    return nearest


def _true_ranks(X: np.ndarray, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Where `others[i]` stand among the neighbours of `rows[i]` in X. The nearest has rank 1."""
    ranks, norms = np.empty_like(others), np.einsum("ij,ij->i", X, X)
    for first in range(0, len(rows), 64):
        block = euclidean_distances(
            X[rows[first : first + 64]], X, Y_norm_squared=norms, squared=True
        )
        for i, distances in enumerate(block, first):
            distances[rows[i]] = np.inf
            theirs = distances[others[i]]
            nearer = np.sort(distances[distances < theirs.max()])
            # Rows at one distance, to within rounding, share the best rank.
            ranks[i] = 1 + nearer.searchsorted(theirs - 1e-12 * (norms[rows[i]] + theirs))
    return ranks
