"""Exercises for lesson 10: comparing maps."""

import numpy as np
from scipy.spatial.distance import cdist

from course_utils.exercises.kinds import Choice, Code, Exercise


def neighbours_kept(true_ranks: np.ndarray, map_ranks: np.ndarray, k: int) -> float:
    on_map = (map_ranks >= 1) & (map_ranks <= k)
    return (true_ranks[on_map] <= k).mean()


def trustworthiness(true_ranks: np.ndarray, map_ranks: np.ndarray, k: int) -> float:
    n = len(true_ranks)
    penalty = np.maximum(true_ranks[map_ranks <= k] - k, 0).sum()
    return 1 - penalty / (n * k * (2 * n - 3 * k - 1) / 2)


def rank_correlation(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.corrcoef(y.argsort().argsort(), y_hat.argsort().argsort())[0, 1]


def place(x: np.ndarray, X: np.ndarray, Z: np.ndarray, k: int) -> np.ndarray:
    nearest = np.argsort(np.linalg.norm(X - x, axis=1))[:k]
    return np.median(Z[nearest], axis=0)


def strangers(X_new: np.ndarray, X: np.ndarray) -> np.ndarray:
    limit = max(np.sort(np.linalg.norm(X - x, axis=1))[1] for x in X)  # entry 0 is x itself
    return np.array([np.linalg.norm(X - x, axis=1).min() > limit for x in X_new])


def batch_affinities(P: np.ndarray, rows: np.ndarray) -> np.ndarray:
    block = P[rows][:, rows]
    return block / block.sum()


def _rank_tables(rng: np.random.Generator) -> tuple:
    n = rng.integers(6, 16)
    X = rng.normal(size=(n, 6))
    true, mapped = (cdist(A, A).argsort().argsort() for A in (X, X[:, :2]))
    return true, mapped, int(rng.integers(1, (n + 1) // 2))


def _distances(rng: np.random.Generator) -> tuple:
    pairs = rng.integers(4, 12)
    y, y_hat = rng.choice(np.arange(1, 100), (2, pairs), replace=False)
    return y / 10, y_hat**2 / 100


def _new_row(rng: np.random.Generator) -> tuple:
    n, d = rng.integers(7, 14), rng.integers(3, 6)
    x, X, Z = (rng.normal(size=shape).round(2) for shape in [(d,), (n, d), (n, 2)])
    return x, X, Z, int(rng.integers(3, 7))


def _arrivals(rng: np.random.Generator) -> tuple:
    """New rows at all sorts of distances from the old ones, in units that vary."""
    n, m, d = rng.integers(4, 10), rng.integers(6, 14), rng.integers(2, 5)
    X = rng.normal(size=(n, d))
    X_new = X[rng.integers(n, size=m)] + rng.normal(size=(m, d)) * rng.uniform(0.1, 3, (m, 1))
    unit = rng.choice([0.1, 1, 100])
    return X_new.round(2) * unit, X.round(2) * unit


def _gaps(X: np.ndarray) -> np.ndarray:
    """Each row's distance to the nearest other row."""
    return np.sort(cdist(X, X))[:, 1]


def _batch(rng: np.random.Generator) -> tuple:
    n = rng.integers(4, 9)
    half = np.triu(rng.integers(1, 10, (n, n)), 1)
    return (half + half.T) / (2 * half.sum()), rng.permutation(n)[: rng.integers(3, n)]


EXERCISES: dict[str, Exercise] = {
    "10-kept": Code(
        neighbours_kept,
        _rank_tables,
        hints=[
            "(map_ranks >= 1) & (map_ranks <= k) is True for each row's k neighbours on the map.",
            "Index true_ranks with that table to get their true ranks. What share is k or less?",
        ],
        explanation="This score is strict: a neighbour whose true rank is k + 1 counts as a miss, "
        "just like the farthest row of all. The next score tells those two apart.",
        mistakes={
            "You counted each row as its own neighbour. Leave out rank 0.": lambda t, m, k: (
                np.sum((t <= k) & (m <= k)) / (len(t) * k)
            ),
            "Rank 0 is the row itself. Leave it out of the mean.": lambda t, m, k: np.mean(
                t[m <= k] <= k
            ),
            "The k nearest have ranks 1 to k, and that includes k. Use <=, not <.": (
                lambda t, m, k: np.sum((t < k) & (m >= 1) & (m < k)) / (len(t) * k)
            ),
            "That is the number kept for each row. Divide by k.": lambda t, m, k: (
                k * neighbours_kept(t, m, k)
            ),
            "You divided by all n * n pairs. Only n * k are neighbours.": lambda t, m, k: (
                neighbours_kept(t, m, k) * k / len(t)
            ),
        },
        speed_up="a comparison such as map_ranks <= k tests the whole table at once, and & "
        "joins two such tests.",
    ),
    "10-trust": Code(
        trustworthiness,
        _rank_tables,
        hints=[
            "true_ranks[map_ranks <= k] lists the true ranks of all the neighbours on the map. "
            "The rows themselves are in that list, but rank 0 costs nothing.",
            "The penalty is np.maximum(those - k, 0).sum(). Divide it by the worst possible "
            "total, n * k * (2 * n - 3 * k - 1) / 2, and subtract from 1.",
        ],
        explanation="Trustworthiness asks whether points that look close are close. It does not "
        "mind a map that tears a true cluster in two, as long as neither half holds strangers.",
        mistakes={
            "The tables are swapped. Choose by map rank, and charge by true rank.": (
                lambda t, m, k: trustworthiness(m, t, k)
            ),
            "You charged every pair. Charge only those with a map rank of k or less.": (
                lambda t, m, k: trustworthiness(t, np.zeros_like(m), k)
            ),
            "The neighbour with map rank k pays too. Use <=, not <.": lambda t, m, k: (
                trustworthiness(t, m + 1, k)
            ),
            "That is the share of the worst penalty. Subtract it from 1.": lambda t, m, k: (
                1 - trustworthiness(t, m, k)
            ),
            "The 2 on top of the fraction is missing.": lambda t, m, k: (
                (1 + trustworthiness(t, m, k)) / 2
            ),
            "The penalty is summed over n rows, so divide by n too.": lambda t, m, k: (
                1 - len(t) * (1 - trustworthiness(t, m, k))
            ),
            "A true neighbour is free, and earns no refund. Use np.maximum(..., 0).": (
                lambda t, m, k: (
                    1
                    - 2
                    * np.sum(t[(m >= 1) & (m <= k)] - k)
                    / (len(t) * k * (2 * len(t) - 3 * k - 1))
                )
            ),
        },
        speed_up="true_ranks[map_ranks <= k] picks out every neighbour's true rank at once.",
    ),
    "10-order": Code(
        rank_correlation,
        _distances,
        hints=[
            "y.argsort() lists which entry stands in each place. A second argsort turns that into "
            "the place of each entry, which is its rank.",
            "np.corrcoef(a, b) is a 2 by 2 table. The correlation of a with b is entry [0, 1].",
        ],
        explanation="Only the order counts, so the map's units do not matter. Most pairs of rows "
        "are far apart, so this score is mostly about the large-scale layout.",
        mistakes={
            "That correlates the distances themselves. Rank them first.": lambda y, y_hat: (
                np.corrcoef(y, y_hat)[0, 1]
            ),
            "One argsort says which entry comes first, second... A second gives the ranks.": (
                lambda y, y_hat: np.corrcoef(y.argsort(), y_hat.argsort())[0, 1]
            ),
            "Sorting parts each pair's two distances. Replace each by its rank, where it stands.": (
                lambda y, y_hat: np.corrcoef(np.sort(y), np.sort(y_hat))[0, 1]
            ),
            "np.corrcoef gives a table. Return its entry [0, 1].": lambda y, y_hat: np.corrcoef(
                y.argsort().argsort(), y_hat.argsort().argsort()
            ),
            "Keep the sign. A map that reverses the order should score below zero.": (
                lambda y, y_hat: abs(rank_correlation(y, y_hat))
            ),
        },
        edges={"Here the order is reversed.": (np.array([1.0, 2, 3]), np.array([9.0, 5, 4]))},
        speed_up="y.argsort().argsort() finds all the ranks at once.",
    ),
    "10-diagnose": Choice(
        "c",
        {
            "a": "t-SNE keeps over half of the neighbours. This map keeps fewer than PCA does.",
            "b": "A random map has a label accuracy near 0.1, and this one has 1.",
            "c": "Each label was given a spot, and its digits were scattered round it at random. "
            "One score can be perfect on a map that never looked at a pixel, so read all four.",
        },
        hints=[
            "Compare each of its scores with the same column of the tables above.",
            "It separates the labels perfectly, yet loses nearly every neighbour. What does it "
            "know about?",
        ],
    ),
    "10-place": Code(
        place,
        _new_row,
        hints=[
            "Find the neighbours in the data: np.argsort(np.linalg.norm(X - x, axis=1))[:k].",
            "Z[nearest] has shape (k, 2). Take np.median down its columns, with axis=0.",
        ],
        explanation="If four neighbours lie in one cluster and the fifth lies across the map, "
        "the median stays with the four. The mean would land in the empty space between.",
        mistakes={
            "That is the mean, which one far neighbour can drag away. Use the median.": (
                lambda x, X, Z, k: Z[cdist([x], X)[0].argsort()[:k]].mean(axis=0)
            ),
            "Take one median for each coordinate, with axis=0.": lambda x, X, Z, k: np.median(
                Z[cdist([x], X)[0].argsort()[:k]]
            ),
            "Find the neighbours in X, but take their positions from Z.": lambda x, X, Z, k: place(
                x, X, X, k
            ),
            "The new row is not in X, so do not skip its nearest row.": lambda x, X, Z, k: (
                np.median(Z[cdist([x], X)[0].argsort()[1 : k + 1]], axis=0)
            ),
            "That is the nearest row alone. Use all k.": lambda x, X, Z, k: place(x, X, Z, 1),
        },
        edges={
            "Here x is a copy of an old row, and that row is its nearest.": (
                np.array([0.0, 0]),
                np.array([[0.0, 0], [1, 0], [5, 0]]),
                np.array([[1.0, 2], [3, 4], [8, 9]]),
                1,
            )
        },
        speed_up="np.linalg.norm(X - x, axis=1) gives all the distances at once.",
    ),
    "10-strangers": Code(
        strangers,
        _arrivals,
        hints=[
            "Find the limit first. For each old row, how far is it to the nearest other old row? "
            "The limit is the largest of those distances.",
            "For an old row x, np.sort(np.linalg.norm(X - x, axis=1)) starts with 0, its distance "
            "to itself. A new row is not in X, so its smallest distance is the one to compare.",
        ],
        explanation="The limit comes from the data, so it works in any units. A new row of the "
        "same kind is seldom the loneliest of all. But one wild old row would raise the limit, "
        "and let strangers in.",
        mistakes={
            "Your limit is 0: each old row's nearest is itself. Leave the row itself out.": (
                lambda X_new, X: cdist(X_new, X).min(axis=1) > 0
            ),
            "Your limit is the mean gap, which many old rows exceed. Use the largest.": (
                lambda X_new, X: cdist(X_new, X).min(axis=1) > _gaps(X).mean()
            ),
            "Your limit is the smallest gap. The loneliest old row has the largest.": (
                lambda X_new, X: cdist(X_new, X).min(axis=1) > _gaps(X).min()
            ),
            "Your limit is the distance across the whole table. Use distances to nearest rows.": (
                lambda X_new, X: cdist(X_new, X).min(axis=1) > cdist(X, X).max()
            ),
            "A new row is not in X, so do not skip its smallest distance.": (
                lambda X_new, X: np.sort(cdist(X_new, X))[:, 1] > _gaps(X).max()
            ),
            "Those are the familiar rows. Turn the test round.": (
                lambda X_new, X: ~strangers(X_new, X)
            ),
        },
        edges={
            "A row that is only as lonely as the loneliest old row is no stranger.": (
                np.array([[-2.0, 0], [-3, 0]]),
                np.array([[0.0, 0], [1, 0], [3, 0]]),
            ),
            "Two old rows may be equal. Each is then the other's nearest, at distance 0.": (
                np.array([[3.0, 0]]),
                np.array([[0.0, 0], [0, 0], [9, 0], [10, 0]]),
            ),
        },
        speed_up="loop over rows, but never over pairs: np.linalg.norm(X - x, axis=1) gives all "
        "the distances from one row.",
    ),
    "10-batch": Code(
        batch_affinities,
        _batch,
        hints=[
            "P[rows] keeps the batch's rows. From that, keep the batch's columns.",
            "block = P[rows][:, rows]. Divide it by the sum of all its entries.",
        ],
        explanation="Q is worked out within the batch and sums to 1, so P must too. A very small "
        "batch holds few pairs of neighbours, and so this loss needs large batches.",
        mistakes={
            "P[rows, rows] picks only the diagonal. Use P[rows][:, rows].": lambda P, rows: (
                P[rows, rows] / P[rows, rows].sum()
            ),
            "That is the right block. Now scale it to sum to 1.": lambda P, rows: P[rows][:, rows],
            "You kept the batch's rows, but every column.": lambda P, rows: P[rows] / P[rows].sum(),
            "P is joint: the whole table sums to 1, not each row.": lambda P, rows: (
                P[rows][:, rows] / P[rows][:, rows].sum(axis=1, keepdims=True)
            ),
            "Keep the rows in the order given, which is the order of the batch's points.": (
                lambda P, rows: batch_affinities(P, np.sort(rows))
            ),
        },
        speed_up="P[rows] picks all the rows at once, and [:, rows] then picks the columns.",
    ),
    "10-choose": Choice(
        "a",
        {
            "a": "The question is about large distances, where MDS scored best. Report the "
            "stress too, and confirm the answer with distances in the original table.",
            "b": "t-SNE may show three clear groups, but it tends to make unequal gaps look alike.",
            "c": "An autoencoder's loss never mentions distance. Its decoder can undo any "
            "stretching of the map, so nothing keeps the gaps true.",
        },
        hints=[
            "Is this a question about nearest neighbours, or about large distances?",
            "Which column of the table measures that, and which method won it?",
        ],
    ),
}
