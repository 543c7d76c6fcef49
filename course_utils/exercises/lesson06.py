"""Lesson 06: the distance loss on batches of pairs, and on a whole table of distances."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise

if TYPE_CHECKING:
    import tensorflow as tf


def batch_loss(W: "tf.Tensor", a: np.ndarray, b: np.ndarray, y: np.ndarray) -> "tf.Tensor":
    import tensorflow as tf

    y_hat = tf.reduce_sum((a @ W - b @ W) ** 2, axis=1) ** 0.5
    return tf.reduce_mean((y_hat - y) ** 2)


def usable_pairs(X: np.ndarray, i: np.ndarray, j: np.ndarray) -> tuple:
    y = np.linalg.norm(X[i] - X[j], axis=1)
    keep = y > 0
    return X[i][keep], X[j][keep], y[keep]


def relative_stress(y_hat: np.ndarray, y: np.ndarray) -> float:
    return np.sqrt(np.sum((y_hat - y) ** 2) / np.sum(y**2))


def gradient(Z: np.ndarray, Y: np.ndarray) -> np.ndarray:
    n = len(Z)
    gaps = Z[:, None] - Z[None, :]  # gaps[i, j] is Z[i] - Z[j]
    Y_hat = np.linalg.norm(gaps, axis=2)
    # Where Y_hat is zero so is the gap, and any divisor but zero will do.
    stretch = (Y_hat - Y) / np.where(Y_hat > 0, Y_hat, 1)
    return 2 * np.sum(stretch[:, :, None] * gaps, axis=1) / (n * (n - 1) / 2)


def _table(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, None] - points, axis=2)


def _batch(rng: np.random.Generator) -> tuple:
    pairs, columns, axes = rng.integers(2, 7), rng.integers(3, 6), rng.integers(2, 4)
    a, b = rng.uniform(0, 7, (2, pairs, columns)).round(1)
    return rng.normal(size=(columns, axes)).round(1), a, b, np.linalg.norm(a - b, axis=1).round(1)


def _on_map(W: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.linalg.norm((a - b) @ W, axis=1)


def _rows_with_twins(rng: np.random.Generator) -> tuple:
    X = rng.uniform(0, 7, (rng.integers(5, 8), rng.integers(2, 6))).round(1)
    X[4] = X[1]
    X[2, 0] = X[0, 0]  # one shared measurement does not make two flowers the same
    more = rng.integers(len(X), size=(rng.integers(4), 2))
    i, j = rng.permutation([(0, 2), (3, 3), (1, 4), (4, 0), *more]).T
    return X, i, j


def _kept(X: np.ndarray, i: np.ndarray, j: np.ndarray, keep: np.ndarray) -> tuple:
    return X[i][keep], X[j][keep], _table(X)[i, j][keep]


def _map_and_table(rng: np.random.Generator) -> tuple:
    n = rng.integers(4, 7)
    Z = rng.normal(size=(n, rng.integers(2, 4))).round(2)
    return Z, _table(rng.normal(size=(n, 4))).round(1)


def _table_loss(Z: np.ndarray, Y: np.ndarray) -> float:
    return np.mean((_table(Z) - Y)[_pairs(len(Z))] ** 2)


def _pairs(n: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(n, 1)


# For `watch`: three groups of four rows, in four dimensions.
_GROUPS = np.repeat([0, 1, 2], 4)
_ROWS = 3 * np.eye(4)[_GROUPS] - 0.75 + np.random.default_rng(0).normal(0, 0.4, (12, 4))
_Y = _table(_ROWS)


def _matrix_descent() -> Descent:
    from course_utils.loops.startup import load_tensorflow
    from course_utils.viewer import panel, points

    tf, (i, j) = load_tensorflow(), _pairs(len(_ROWS))

    def maps(path: np.ndarray, title: str) -> dict[str, Any]:
        return panel(points(_ROWS @ path, _GROUPS), title=title)

    return Descent(
        start=np.random.default_rng(0).normal(0, 2, (4, 2)),
        learning_rate=0.03,
        steps=30,
        ask=lambda answer, W: float(answer(tf.Variable(W), _ROWS[i], _ROWS[j], _Y[i, j])),
        panel=maps,
    )


def _map_descent(ask: Callable, learning_rate: float, loss: Callable | None = None) -> Descent:
    # Too wide a start, so that a wrong sign spreads the map. A small one would shrink to a dot.
    start = np.random.default_rng(1).normal(0, 4, (len(_ROWS), 2))
    return Descent(start, learning_rate, 60, ask, loss, labels=_GROUPS)


EXERCISES: dict[str, Exercise] = {
    "06-batch-loss": Code(
        batch_loss,
        _batch,
        hints=[
            "a @ W - b @ W has one row for each pair, and two columns: the gaps on the map.",
            "y_hat is tf.reduce_sum(gaps**2, axis=1) ** 0.5. End with tf.reduce_mean.",
        ],
        explanation="Both flowers go through the same W, so only their difference matters. A "
        "bias would cancel, which is why this model has none.",
        mistakes={
            "You compared squared map distances with plain true ones. Take the root.": (
                lambda W, a, b, y: np.mean((_on_map(W, a, b) ** 2 - y) ** 2)
            ),
            "The whole batch became one distance. Sum along axis=1, to get one for each pair.": (
                lambda W, a, b, y: np.mean((np.linalg.norm((a - b) @ W) - y) ** 2)
            ),
            "y_hat has shape (pairs, 1) and y has shape (pairs,), so every prediction met every "
            "target. Leave out keepdims.": lambda W, a, b, y: np.mean(
                (_on_map(W, a, b)[:, None] - y) ** 2
            ),
            "That is the sum over the pairs. Take the mean.": lambda W, a, b, y: np.sum(
                (_on_map(W, a, b) - y) ** 2
            ),
            "That is half the loss. The distance loss carries no half.": lambda W, a, b, y: (
                batch_loss(W, a, b, y) / 2
            ),
        },
        edges={
            "A batch may hold just one pair.": (
                np.array([[1.0, 0], [0, 1], [1, 1]]),
                np.array([[3.0, 4, 0]]),
                np.zeros((1, 3)),
                np.array([4.0]),
            )
        },
        tape=(0,),
        descent=_matrix_descent,
        speed_up="a @ W maps the whole batch at once, and tf.reduce_sum with axis=1 adds up each "
        "pair's squares.",
    ),
    "06-usable-pairs": Code(
        usable_pairs,
        _rows_with_twins,
        hints=[
            "Compute all the distances first. Then decide from them which pairs to keep.",
            "keep = y > 0 is an array of True and False, and y[keep] leaves out the False ones.",
        ],
        explanation="Testing the distance catches a flower paired with itself and a flower paired "
        "with its twin. Nothing is lost: every matrix gets such a pair exactly right.",
        mistakes={
            "i != j is not enough. Two different rows can hold the same measurements.": (
                lambda X, i, j: _kept(X, i, j, i != j)
            ),
            "The pairs at distance zero are still there.": lambda X, i, j: _kept(X, i, j, i >= 0),
            "You kept the pairs that should go. A mask keeps those where it is True.": (
                lambda X, i, j: _kept(X, i, j, _table(X)[i, j] == 0)
            ),
            "You dropped flowers that share just one measurement. Test the distance.": (
                lambda X, i, j: _kept(X, i, j, (X[i] != X[j]).all(axis=1))
            ),
            "Drop the pairs from a and b too, or they no longer line up with y.": lambda X, i, j: (
                X[i],
                X[j],
                usable_pairs(X, i, j)[2],
            ),
        },
        edges={
            "A short distance is usable. Only zero is not.": (
                np.array([[1.0, 2], [1, 2.01], [4, 6]]),
                np.array([0, 2]),
                np.array([1, 0]),
            )
        },
        speed_up="X[i] - X[j] gives every pair's gaps at once, and a mask picks those to keep.",
    ),
    "06-zero-start": Choice(
        "d",
        {
            "a": "The learning rate has not been used yet: the very first gradient is NaN.",
            "b": "Those pairs have been dropped. Every true distance in the batch is above zero.",
            "c": "Iris has no gaps, and the same batches work from a random start.",
            "d": "The root is taken of the distance on the map, and a matrix of zeros makes all "
            "of those zero. Start at random, so that the flowers begin apart.",
        },
        hints=["Work out a @ W and b @ W.", "Which distance does the gradient divide by?"],
    ),
    "06-stress": Code(
        relative_stress,
        lambda rng: tuple(rng.uniform(1, 7, (2, rng.integers(3, 8))).round(1)),
        hints=[
            "There are two sums: one of squared errors, one of squared true distances.",
            "Divide the first sum by the second, and take np.sqrt of the result.",
        ],
        explanation="Measure in millimetres and both sums grow a hundredfold, so the ratio stays. "
        "A perfect map scores 0, and a map with every point in one place scores 1.",
        mistakes={
            "Take the square root of the ratio.": lambda y_hat, y: relative_stress(y_hat, y) ** 2,
            "That is the raw stress. Divide by the sum of y**2, and take the root.": (
                lambda y_hat, y: np.sum((y_hat - y) ** 2)
            ),
            "Divide by the true distances, not by the map's.": lambda y_hat, y: relative_stress(
                y, y_hat
            ),
            "Square each true distance before you add them up.": lambda y_hat, y: np.sqrt(
                np.sum((y_hat - y) ** 2) / np.sum(y) ** 2
            ),
            "Add up first, and divide once. Pair by pair, a zero distance would break it.": (
                lambda y_hat, y: np.sqrt(np.mean((y_hat / y - 1) ** 2))
            ),
        },
        edges={"A true distance may be zero.": (np.array([1.0, 3, 2]), np.array([0.0, 3, 4]))},
        descent=lambda: _map_descent(
            lambda answer, Z: answer(_table(Z)[_pairs(len(Z))], _Y[_pairs(len(Z))]), 5
        ),
        speed_up="y_hat - y gives every error at once, and np.sum adds up a whole array.",
    ),
    "06-gradient": Code(
        gradient,
        _map_and_table,
        loss=_table_loss,
        hints=[
            "Y_hat = np.linalg.norm(gaps, axis=2). Its diagonal is zero, so divide by "
            "np.where(Y_hat > 0, Y_hat, 1).",
            "With the fractions in an (n, n) table called stretch, sum stretch[:, :, None] * gaps "
            "along axis=1. Multiply by 2 / m, where m = n * (n - 1) / 2.",
        ],
        explanation="It is the spring formula with no Python loop. The tables have n * n entries, "
        "so ten times the rows cost a hundred times the work.",
        mistakes={
            "The diagonal gives 0 / 0, and its NaN spreads through each sum. Divide by "
            "np.where(Y_hat > 0, Y_hat, 1).": lambda Z, Y: np.full(Z.shape, np.nan),
            "The sign is wrong. Use Y_hat - Y, and sum over j, which is axis=1.": lambda Z, Y: (
                -gradient(Z, Y)
            ),
            "Half the right size. Keep the 2, and count each pair once: m = n * (n - 1) / 2.": (
                lambda Z, Y: gradient(Z, Y) / 2
            ),
            "Divide by the number of pairs, n * (n - 1) / 2.": lambda Z, Y: (
                gradient(Z, Y) * len(Z) * (len(Z) - 1) / 2
            ),
            "You divided by the number of points. The mean is over the pairs.": lambda Z, Y: (
                gradient(Z, Y) * (len(Z) - 1) / 2
            ),
        },
        edges={
            "Twin flowers share a place, so a distance off the diagonal can be zero too.": (
                np.array([[0.0, 0], [0, 0], [3, 4]]),
                np.array([[0.0, 0, 2], [0, 0, 2], [2, 2, 0]]),
            ),
            "Different flowers can meet on the map. Test the map's distance, not the true one.": (
                np.array([[0.0, 0], [0, 0], [3, 4]]),
                np.array([[0.0, 1, 2], [1, 0, 2], [2, 2, 0]]),
            ),
            "Twin flowers that are apart on the map still pull each other together.": (
                np.array([[0.0, 0], [1, 0], [3, 4]]),
                np.array([[0.0, 0, 2], [0, 0, 2], [2, 2, 0]]),
            ),
        },
        descent=lambda: _map_descent(
            lambda answer, Z: answer(Z, _Y), 1, loss=lambda Z: _table_loss(Z, _Y)
        ),
        speed_up="Make gaps = Z[:, None] - Z[None, :], and from it an (n, n) table of each pair's "
        "number. Multiply the two, and sum along axis=1.",
    ),
    "06-new-flower": Choice(
        "a",
        {
            "a": "The matrix is a rule, and x @ W works for any flower. Free coordinates are only "
            "a list of 150 answers: to add one more, you must descend again.",
            "b": "Lower stress says how well it fits these 150. It holds no row for another one.",
            "c": "One of the two never uses a flower's measurements, only its distances.",
            "d": "One of the two learned a rule that turns four measurements into two coordinates.",
        },
        hints=[
            "What did each descent change: a rule, or the points themselves?",
            "One result has shape (4, 2), and the other (150, 2). Which can multiply a new row?",
        ],
    ),
}
