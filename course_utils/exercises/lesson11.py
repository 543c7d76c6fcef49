"""Exercises for lesson 11: your own data."""

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Exercise


def fill_gaps(X: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(X), np.nanmedian(X, axis=0), X)


def shares(X: np.ndarray) -> np.ndarray:
    variances = X.var(axis=0)
    return variances / variances.sum()


def standardise(X: np.ndarray) -> np.ndarray:
    varies = X.max(axis=0) > X.min(axis=0)
    return (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 1)


def balance(X: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    columns_of_kind = np.bincount(kinds)  # how many 0s, how many 1s, and so on
    return X / np.sqrt(columns_of_kind[kinds])


def oddness(distances: np.ndarray, k: int) -> np.ndarray:
    return np.sort(distances, axis=1)[:, k]


def similarities(X: np.ndarray) -> np.ndarray:
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    return unit @ unit.T


def _table(rng: np.random.Generator) -> np.ndarray:
    """Whole numbers, in columns of unlike size. No column is constant."""
    rows, columns = rng.integers(4, 8), rng.integers(2, 5)
    values = [rng.permutation(np.arange(-9.0, 30))[:rows] for _ in range(columns)]
    return np.column_stack(values) * rng.choice([1, 2, 10], columns)


def _with_gaps(rng: np.random.Generator) -> tuple:
    X = _table(rng)
    X[rng.permutation(len(X))[: X.shape[1]], range(X.shape[1])] = np.nan  # one in each column
    return (X,)


def _with_constant(rng: np.random.Generator) -> tuple:
    X = _table(rng)
    X[:, rng.integers(X.shape[1])] = rng.integers(1, 9)
    return (X,)


def _with_kinds(rng: np.random.Generator) -> tuple:
    # Half of each column is 1 and half is -1: standardised, and easy to read.
    half, columns = rng.integers(2, 4), rng.integers(4, 8)
    X = np.column_stack([rng.permutation([1.0, -1.0] * half) for _ in range(columns)])
    return X, rng.permutation([0, 0, 1, *rng.choice([0, 2, 3], columns - 3)])


def _distances_between(X: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - X, axis=2).round(2)


def _distances(rng: np.random.Generator) -> tuple:
    rows = rng.integers(5, 8)
    return _distances_between(rng.normal(size=(rows, 2))), int(rng.integers(1, rows - 1))


def _columns_alike(kinds: np.ndarray) -> np.ndarray:
    return (kinds[:, None] == kinds).sum(axis=1)


EXERCISES: dict[str, Exercise] = {
    "11-gaps": Code(
        fill_gaps,
        _with_gaps,
        [
            "np.median gives NaN for a column with a gap. np.nanmedian passes over the gaps.",
            "np.where(np.isnan(X), medians, X) takes the median at a gap, and X elsewhere.",
        ],
        "Each gap now holds a typical value for its column. That value is a guess, and it pulls "
        "the row towards the middle of the table, so we shall put a ring round such rows.",
        {
            "That is the mean, which one wild value can drag a long way. Use the median.": (
                lambda X: np.where(np.isnan(X), np.nanmean(X, axis=0), X)
            ),
            "That is one median for the whole table. Each column needs its own: axis=0.": (
                lambda X: np.where(np.isnan(X), np.nanmedian(X), X)
            ),
            "That is each row's median, which mixes units. Go down the columns: axis=0.": (
                lambda X: np.where(np.isnan(X), np.nanmedian(X, axis=1, keepdims=True), X)
            ),
            "The gaps are still there. Find them with np.isnan, and use np.nanmedian.": (
                lambda X: X
            ),
            "Zero is not a typical value: no penguin weighs nothing. Use the median.": (
                lambda X: np.nan_to_num(X)
            ),
        },
        edges={
            "There are no gaps.": (np.array([[1.0, 0], [3, 4]]),),
            "One column has two gaps, and a true zero.": (
                np.array([[np.nan, 1], [0, 2], [np.nan, 3], [5, 4], [6, 9]]),
            ),
        },
    ),
    "11-shares": Code(
        shares,
        lambda rng: (_table(rng),),
        [
            "X.var(axis=0) gives the variance of each column.",
            "Divide the variances by their sum, so that the shares add up to 1.",
        ],
        "Variance is in squared units. Writing a column in grams instead of kilograms multiplies "
        "its variance by a million, though nothing about the penguins has changed.",
        {
            "Those are shares of the standard deviation. Squared distances add variances.": (
                lambda X: X.std(axis=0) / X.std(axis=0).sum()
            ),
            "Those are the variances. Divide them by their sum.": lambda X: X.var(axis=0),
            "That is one share for each row. A column's variance needs axis=0.": (
                lambda X: X.var(axis=1) / X.var(axis=1).sum()
            ),
            "Divide by the sum of the columns' variances, not the variance of all the cells.": (
                lambda X: X.var(axis=0) / X.var()
            ),
        },
        edges={"One column is constant.": (np.array([[1.0, 7, 0], [3, 7, 6]]),)},
    ),
    "11-standardise": Code(
        standardise,
        _with_constant,
        [
            "What is the standard deviation of a constant column, and what is 0 / 0?",
            "A column varies if its largest value is above its smallest. Divide by "
            "np.where(varies, X.std(axis=0), 1).",
        ],
        "A constant column becomes zeros, and adds nothing to any distance. Every other column "
        "has variance 1, and so an equal share. scikit-learn's StandardScaler does the same.",
        {
            "The constant column became 0 / 0, which is NaN. Divide that column by 1.": (
                lambda X: (X - X.mean(axis=0)) / X.std(axis=0)
            ),
            "That is one mean and one spread for the whole table. Use axis=0.": (
                lambda X: (X - X.mean()) / X.std()
            ),
            "Subtract each column's mean before you divide.": (
                lambda X: X / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
            ),
        },
        edges={
            "No column is constant, and one varies very little.": (
                np.array([[0.001, 5], [0.003, 1], [0.008, 3]]),
            ),
            "A column is 0.1 throughout, and its standard deviation is not quite 0. Are its "
            "largest and smallest values equal?": (np.array([[0.1, 5], [0.1, 1], [0.1, 3]]),),
        },
        speed_up="Find X.mean(axis=0) and X.std(axis=0) once, and work on the whole table.",
    ),
    "11-balance": Code(
        balance,
        _with_kinds,
        [
            "A kind with m standardised columns has a total variance of m. What variance should "
            "each of them have instead?",
            "Multiplying a column by c multiplies its variance by c squared. "
            "np.sum(kinds == kinds[j]) counts the columns of the same kind as column j.",
        ],
        "Each of a kind's m columns needs variance 1 / m. Variance is in squared units, so we "
        "divide the column by the square root of m.",
        {
            "Dividing a column by m divides its variance by m squared, which is too much.": (
                lambda X, kinds: X / _columns_alike(kinds)
            ),
            "That gives the large kinds even more say. They need less.": (
                lambda X, kinds: X * np.sqrt(_columns_alike(kinds))
            ),
            "That shrinks all the columns alike, so no share changes. Count each kind's columns.": (
                lambda X, kinds: X / np.sqrt(len(kinds))
            ),
            "The kinds are now equal, but each one's variances must add up to 1.": (
                lambda X, kinds: X / np.sqrt(_columns_alike(kinds) * len(set(kinds)))
            ),
        },
        edges={
            "All the columns are of one kind.": (
                np.array([[1.0, -1, 1, 1], [-1, 1, -1, -1]]),
                np.array([2, 2, 2, 2]),
            ),
            "The values are not all 1 or -1.": (
                standardise(np.array([[1.0, 2, 9], [4, 0, 3], [6, 7, 4]])),
                np.array([1, 0, 1]),
            ),
        },
    ),
    "11-diagnose": Choice(
        "c",
        {
            "a": "Standardising gives each column an equal share, and locker already has one. "
            "The question is whether it should have any.",
            "b": "The two groups are in the table, so any sound method will find them.",
            "c": "A locker number measures nothing, but here it gives away the class. The map "
            "has found the numbering. Leave it out with ignore=['locker'], and look again.",
            "d": "A map is no statistical evidence, and this one has a duller explanation.",
        },
        [
            "Go through the features. Does a difference in each make two pupils less alike?",
            "What could you tell about a pupil from the locker number alone?",
        ],
    ),
    "11-similarity": Code(
        similarities,
        lambda rng: (rng.normal(size=(rng.integers(3, 6), rng.integers(2, 6))).round(2),),
        [
            "np.linalg.norm(X, axis=1, keepdims=True) gives the rows' lengths, shape (n, 1).",
            "Divide each row by its length. Then unit @ unit.T holds every dot product.",
        ],
        "Each row has similarity 1 with itself. For rows of length 1, the squared distance is "
        "2 - 2 * similarity, so the most similar word is also the nearest.",
        {
            "Those are plain dot products. Divide each row by its length first.": (
                lambda X: X @ X.T
            ),
            "You divided by the columns' lengths. A row's length needs axis=1.": (
                lambda X: (X / np.linalg.norm(X, axis=0)) @ (X / np.linalg.norm(X, axis=0)).T
            ),
            "That is one length for the whole table. Each row needs its own: axis=1.": (
                lambda X: X @ X.T / np.sum(X**2)
            ),
            "Both rows' lengths belong in the division. Scale the rows, then multiply.": (
                lambda X: X @ X.T / np.sum(X**2, axis=1, keepdims=True)
            ),
        },
        edges={"Two rows point opposite ways.": (np.array([[3.0, 4], [-6, -8], [4, -3]]),)},
        speed_up="Divide each row by its length, and get every dot product at once with @.",
    ),
    "11-oddness": Code(
        oddness,
        _distances,
        [
            "np.sort(distances, axis=1) puts each row's distances in order, nearest first.",
            "Place 0 of each sorted row is its distance to itself. Where is the k-th other row?",
        ],
        "A row in a crowd has a small score, and a row on its own a large one. The score uses "
        "the table, not the map, so it does not depend on the method or on its start.",
        {
            "Each row's nearest is itself, at distance 0. Go one place further.": (
                lambda distances, k: np.sort(distances, axis=1)[:, k - 1]
            ),
            "That is the distance to row k. Sort each row's distances first.": (
                lambda distances, k: distances[:, k]
            ),
            "That says which row is the k-th nearest. Return how far away it is.": (
                lambda distances, k: np.argsort(distances, axis=1)[:, k]
            ),
            "You sorted down the columns. Sort along each row: axis=1.": (
                lambda distances, k: np.sort(distances, axis=0)[:, k]
            ),
        },
        edges={
            "Two rows are the same, so each one's nearest other row is at distance 0.": (
                _distances_between(np.array([[0.0], [0], [3]])),
                1,
            ),
            "k is as large as it can be.": (_distances_between(np.array([[0.0], [1], [5]])), 2),
        },
        speed_up="np.sort(distances, axis=1) sorts all the rows at once.",
    ),
}
