"""Exercises for lesson 04: projection, its gradient, eigenvectors and the SVD."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def reconstruction_error(w: np.ndarray, X: np.ndarray) -> float:
    X_hat = np.outer(X @ w, w)
    return np.mean(np.sum((X - X_hat) ** 2, axis=1))


def gradient(a: np.ndarray, C: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(a)
    w = a / length
    return -2 * (C @ w - (w @ C @ w) * w) / length


def rebuild(X: np.ndarray, k: int) -> np.ndarray:
    mean = X.mean(axis=0)
    U, s, Wt = np.linalg.svd(X - mean, full_matrices=False)
    Z = (X - mean) @ Wt[:k].T
    return Z @ Wt[:k] + mean


def components_needed(s: np.ndarray, share: float) -> int:
    kept = np.cumsum(s**2) / np.sum(s**2)
    return int(np.sum(kept < share)) + 1


def remainder(C: np.ndarray, w: np.ndarray) -> np.ndarray:
    eigenvalue = w @ C @ w
    return C - eigenvalue * np.outer(w, w)


def _unit(a: np.ndarray) -> np.ndarray:
    return a / np.linalg.norm(a)


# Whole numbers whose squares add up to 5 or 10, so that `_axes` has short decimals.
_MIRRORS = ([1, 2], [3, 1], [2, 0, 1], [0, 1, 3], [1, 1, 2, 2], [2, 1, 1, 0, 2])


def _axes(rng: np.random.Generator) -> np.ndarray:
    """Two to five directions at right angles: the coordinate axes, seen in a mirror."""
    v = rng.permutation(_MIRRORS[rng.integers(len(_MIRRORS))])
    return np.eye(len(v)) - 2 * np.outer(v, v) / (v @ v)


def _direction_and_rows(rng: np.random.Generator) -> tuple:
    axes = _axes(rng)
    rows = rng.integers(-3, 4, (rng.integers(2, 6), len(axes)))
    centred = np.vstack([rows, -rows.sum(axis=0)]).astype(float)
    return axes[np.abs(axes).max(axis=1).argmin()], centred


def _covariance_and_eigenvector(rng: np.random.Generator) -> tuple:
    axes = _axes(rng)
    eigenvalues = rng.choice([5.0, 10, 15, 20, 25], len(axes), replace=False)
    return (axes.T * eigenvalues @ axes).round(8), axes[np.abs(axes).max(axis=1).argmin()]


def _arrow_and_covariance(rng: np.random.Generator) -> tuple:
    C = _covariance_and_eigenvector(rng)[0]
    return rng.normal(0, 2, len(C)).round(1), C


def _rows_and_k(rng: np.random.Generator) -> tuple:
    d = rng.integers(2, 6)
    return rng.normal(3, 1, (d + rng.integers(1, 4), d)).round(1), int(rng.integers(1, d))


def _singular_values_and_share(rng: np.random.Generator) -> tuple:
    s = rng.uniform(0.5, 9, rng.integers(3, 13)).round(1)
    return np.sort(s)[::-1], round(rng.uniform(0.6, 0.97), 2)


def _turning(of_gradient: bool) -> Descent:
    """The lesson's flowers, and a ruler that starts half way between its best and its worst."""
    from course_utils import datasets, viewer  # slow to import, and only `watch` needs them

    lengths = datasets.iris().X[:, [2, 0]]
    X = lengths - lengths.mean(axis=0)

    def ask(answer: Callable, a: np.ndarray) -> Any:
        return answer(a, X.T @ X / len(X)) if of_gradient else answer(_unit(a), X.copy())

    def loss(a: np.ndarray) -> float:
        return reconstruction_error(_unit(a), X)

    def panel(path: np.ndarray, title: str) -> dict[str, Any]:
        shadows = [np.outer(X @ w, w) for w in map(_unit, path)]
        return viewer.panel(
            viewer.lines(X, shadows, "faint", width=1),
            viewer.points(X),
            viewer.points(shadows, colour="ink"),
            title=title,
            axis_names=("petal length", "sepal length"),
            extent=(-4, 4, -3, 3),
        )

    return Descent(np.array([0.4, 0.9]), 0.02, 40, ask, loss if of_gradient else None, panel=panel)


def _uncentred(X: np.ndarray, k: int) -> np.ndarray:
    Wt = np.linalg.svd(X)[2][:k]
    return X @ Wt.T @ Wt


def _by_columns(X: np.ndarray, k: int) -> np.ndarray:
    W = np.linalg.svd(X - X.mean(axis=0))[2][:, :k]
    return (X - X.mean(axis=0)) @ W @ W.T + X.mean(axis=0)


def _by_the_last(X: np.ndarray, k: int) -> np.ndarray:
    W = np.linalg.eigh(np.cov(X.T))[1][:, :k]
    return (X - X.mean(axis=0)) @ W @ W.T + X.mean(axis=0)


def _by_counting_entries(a: np.ndarray, C: np.ndarray) -> np.ndarray:
    w = a / len(a)
    return -2 * (C @ w - (w @ C @ w) * w) / len(a)


EXERCISES: dict[str, Exercise] = {
    "04-error": Code(
        reconstruction_error,
        _direction_and_rows,
        hints=[
            "X @ w holds every z. np.outer(z, w) is the table whose row i is z[i] * w.",
            "Square X - X_hat, add along each row (axis=1), and take the mean of those totals.",
        ],
        explanation="Each row's total is one flower's squared distance from the line. Nothing in "
        "your function assumes two columns, so it works just as well in 64 dimensions.",
        mistakes={
            "That is the mean over every entry. Add along each row first, then take the mean.": (
                lambda w, X: reconstruction_error(w, X) / X.shape[1]
            ),
            "That is the sum over the rows. Divide by n.": lambda w, X: (
                reconstruction_error(w, X) * len(X)
            ),
            "This loss carries no half.": lambda w, X: reconstruction_error(w, X) / 2,
            "That is the variance that the shadow keeps. Measure what it loses.": lambda w, X: (
                np.mean((X @ w) ** 2)
            ),
            "Those are the distances. The loss takes their squares.": lambda w, X: np.mean(
                np.linalg.norm(X - np.outer(X @ w, w), axis=1)
            ),
            "X * w multiplies entry by entry. Each z is a dot product: X @ w.": lambda w, X: (
                np.mean(np.sum((X - X * w * w) ** 2, axis=1))
            ),
        },
        edges={
            "Here every row lies on the line, so nothing is lost.": (
                np.array([0.6, -0.8]),
                np.array([[3.0, -4], [0, 0], [-3, 4]]),
            ),
        },
        descent=lambda: _turning(of_gradient=False),
        speed_up="X @ w gives every z at once, and np.outer(z, w) gives every shadow.",
    ),
    "04-gradient": Code(
        gradient,
        _arrow_and_covariance,
        hints=[
            "Start with the length, np.linalg.norm(a), and the direction w = a / length.",
            "The variance along w is one number, w @ C @ w. Take that many w away from C @ w.",
        ],
        explanation="This gradient is always at right angles to a, so it turns the line. It is "
        "zero only when C @ w is a multiple of w. The next section starts from that.",
        mistakes={
            "That is the variance's gradient. The loss falls as the variance rises, so change "
            "the sign.": lambda a, C: -gradient(a, C),
            "Divide by the length of a: the same nudge turns a long arrow less.": lambda a, C: (
                gradient(_unit(a), C)
            ),
            "len(a) counts the entries. The length is np.linalg.norm(a).": _by_counting_entries,
            "The 2 is missing. This loss has no half to cancel it.": lambda a, C: (
                gradient(a, C) / 2
            ),
            "Part of C @ w only lengthens the arrow. Take away its shadow on w.": lambda a, C: (
                -2 * C @ a / (a @ a)
            ),
            "Inside the brackets, use the direction w = a / length, and not a itself.": (
                lambda a, C: -2 * (C @ a - (a @ C @ a) * a) / np.linalg.norm(a)
            ),
        },
        edges={
            "Here C only stretches a, so the gradient is zero.": (
                np.array([0.0, -2]),
                np.array([[3.0, 0], [0, 1]]),
            ),
        },
        loss=lambda a, C: np.trace(C) - a @ C @ a / (a @ a),
        descent=lambda: _turning(of_gradient=True),
        speed_up="Write Cw as C @ w, and the variance as w @ C @ w.",
    ),
    "04-eigenvector": Choice(
        "d",
        {
            "a": "C times (1, 0) is (3, -2), which points another way. It is not an eigenvector.",
            "b": "C times (1, 1) is (1, 1), so it is an eigenvector, but its eigenvalue is only 1. "
            "Is there a larger one?",
            "c": "C times (3, -2) is (13, -12), which is no multiple of (3, -2). A row of C need "
            "not be an eigenvector.",
            "d": "C times (1, -1) is (5, -5): not turned, and stretched by 5. The other "
            "eigenvector, (1, 1), has eigenvalue 1, so this line keeps 5/6 of the variance. The "
            "negative covariance told you that the cloud slopes downwards.",
        },
        hints=[
            "Multiply each vector by C. Is the result a multiple of the vector?",
            "Two of them are eigenvectors. The one that is stretched more keeps more variance.",
        ],
    ),
    "04-rebuild": Code(
        rebuild,
        _rows_and_k,
        hints=[
            "Subtract X.mean(axis=0) and take the SVD. The components are the rows of Wt, so "
            "keep Wt[:k].",
            "The map is Z = centred @ Wt[:k].T. Go back with Z @ Wt[:k], and add the mean.",
        ],
        explanation="That is the whole of PCA: centre, project, and come back. Flipping a "
        "component's sign flips its z too, so the rebuilt rows do not depend on the signs.",
        mistakes={
            "Your rows are still centred. Add the mean back.": lambda X, k: (
                rebuild(X, k) - X.mean(axis=0)
            ),
            "Centre X before the SVD, and add the mean back at the end.": _uncentred,
            "The components are the rows of Wt: take Wt[:k], not Wt[:, :k].": _by_columns,
            "eigh puts the smallest eigenvalue first. Keep its last k columns.": _by_the_last,
            "Each column has its own mean: X.mean(axis=0).": lambda X, k: (
                _uncentred(X - X.mean(), k) + X.mean()
            ),
            "That is the map, with k columns. Go back from it to rows of d columns.": lambda X, k: (
                (X - X.mean(axis=0)) @ np.linalg.svd(X - X.mean(axis=0))[2][:k].T
            ),
        },
        edges={
            "Here every component is kept, so the rows come back as they were.": (
                np.array([[1.0, 2], [4, 3], [2, 7]]),
                2,
            ),
            "Here one column never changes, like a pixel that is always blank.": (
                np.array([[0.0, 1, 2], [0, 4, 3], [0, 2, 7], [0, 5, 5]]),
                1,
            ),
        },
        speed_up="Project all the rows in one product, centred @ Wt[:k].T, and go back in another.",
    ),
    "04-how-many": Code(
        components_needed,
        _singular_values_and_share,
        hints=[
            "Each variance is s**2 / n, and the n cancels in a share. np.cumsum gives running "
            "totals.",
            "Count the running shares that are still below share. You need one component more.",
        ],
        explanation="A share such as 0.9 is a habit, not a law. It says how closely the rows can "
        "be rebuilt, and nothing about whether the differences you care about survive.",
        mistakes={
            "That is one too few. Python counts positions from 0, and k is a count.": (
                lambda s, share: components_needed(s, share) - 1
            ),
            "Divide the running totals by the whole, to make them shares.": lambda s, share: (
                np.sum(np.cumsum(s**2) < share) + 1
            ),
            "Variance goes with the square of a singular value. Use s**2.": lambda s, share: (
                components_needed(np.sqrt(s), share)
            ),
        },
        edges={
            "Here two components explain exactly the share, which is enough.": (np.ones(4), 0.5),
            "Here the first component is enough.": (np.array([9.0, 1, 0]), 0.9),
            "Here every component is needed.": (np.array([3.0, 2, 2]), 0.9),
        },
    ),
    "04-broken": Choice(
        "b",
        {
            "a": "The SVD sorts its singular values from largest to smallest, so Wt[0] is first.",
            "b": "The line must pass through the origin. Without centring, the closest such line "
            "points from the origin to the cloud, whatever the cloud's own shape. Subtract the "
            "column means first. scikit-learn's PCA does it for you.",
            "c": "The opposite sign gives the same line. This line is a different one.",
            "d": "Both columns are in centimetres, and the cloud is plainly long one way. Look at "
            "which point the line is forced to pass through.",
        },
        hints=[
            "Follow the line to the bottom left. Which point does it pass through?",
            "Compare this code with the first thing that we did to the flowers.",
        ],
    ),
    "04-remainder": Code(
        remainder,
        _covariance_and_eigenvector,
        hints=[
            "No variance is left along w, so the new matrix must take w to zero. It must treat the "
            "other eigenvectors, at right angles to w, just as C does.",
            "The matrix np.outer(w, w) casts shadows: it takes w to w, and any arrow at right "
            "angles to w to zero. How many times that matrix must you take away from C?",
            "C stretches w by its eigenvalue, which is w @ C @ w.",
        ],
        explanation="The new matrix has the same eigenvectors as C, but the eigenvalue of w is now "
        "zero. Repeat the move, and descent finds every component in turn. It is called deflation.",
        mistakes={
            "That takes away a variance of 1 along w. How much is there?": lambda C, w: (
                C - np.outer(w, w)
            ),
            "That is the covariance of the shadows. Return what they leave behind.": lambda C, w: (
                C - remainder(C, w)
            ),
            "You took one number from every entry. Take away a matrix that acts only along w.": (
                lambda C, w: C - w @ C @ w
            ),
            "You took the same vector from every row. Take away a matrix, made with np.outer.": (
                lambda C, w: C - C @ w
            ),
            "w * w is a vector of squares. The table of every w[i] * w[j] is np.outer(w, w).": (
                lambda C, w: C - (w @ C @ w) * w * w
            ),
        },
        edges={
            "Here there is no variance along w, so nothing changes.": (
                np.array([[4.0, 0], [0, 0]]),
                np.array([0.0, 1]),
            ),
        },
    ),
}
