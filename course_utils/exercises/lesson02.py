"""Exercises of lesson 02: matrices, shapes, mini-batches and momentum."""

from collections.abc import Callable

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def loss(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return np.mean((X @ w - y) ** 2) / 2


def errors(y_hat: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y_hat.ravel() - y.ravel()


def gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X.T @ (X @ w - y) / len(y)


def epoch(w: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, size: int) -> np.ndarray:
    for first in range(0, len(y), size):
        X_batch, y_batch = X[first : first + size], y[first : first + size]
        w = w - alpha * X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    return w


def standardise_like(X: np.ndarray, X_train: np.ndarray) -> np.ndarray:
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0)


def momentum_step(
    w: np.ndarray, velocity: np.ndarray, slope: np.ndarray, alpha: float, beta: float
) -> tuple[np.ndarray, np.ndarray]:
    velocity = beta * velocity - alpha * slope
    return w + velocity, velocity


def top_speed(slope: float, alpha: float, beta: float) -> float:
    return -alpha * slope / (1 - beta)


def _table(rng: np.random.Generator) -> tuple:
    """Weights, a table and targets."""
    n, d = rng.integers(4, 10), rng.integers(2, 5)
    return tuple(rng.normal(size=shape).round(1) for shape in [(d,), (n, d), (n,)])


def _predictions(rng: np.random.Generator) -> tuple:
    n = rng.integers(2, 7)
    shapes = [(n, 1), (n,)] if rng.integers(2) else [(n,), (n, 1)]
    return tuple(rng.normal(size=shape).round(1) for shape in shapes)


def _two_tables(rng: np.random.Generator) -> tuple:
    """New rows and training rows, whose columns are on very different scales."""
    scales = rng.permutation([0.1, 1, 10, 100])[: rng.integers(2, 5)]
    sizes = rng.integers(2, 5), rng.integers(5, 8)
    return tuple(rng.uniform(1, 9, (n, len(scales))).round(1) * scales for n in sizes)


def _rate(rng: np.random.Generator) -> float:
    return round(rng.uniform(0.05, 0.4), 2)


def _share(rng: np.random.Generator) -> float:
    return round(rng.uniform(0.3, 0.95), 2)


def _moving(rng: np.random.Generator) -> tuple:
    w, velocity, slope = rng.normal(size=(3, rng.integers(2, 6))).round(1)
    return w, velocity, slope, _rate(rng), _share(rng)


def _line_descent() -> Descent:
    X = np.column_stack([[-1.0, 0, 1, 2], np.ones(4)])
    y = np.array([-1.0, 2, 3, 6])
    return Descent(
        start=np.array([-1.0, 3.0]),
        learning_rate=0.1,
        steps=40,
        ask=lambda answer, w: answer(w, X, y),
        loss=lambda w: loss(w, X, y),
    )


def _epoch_over(batches: Callable) -> Callable:
    """An epoch that steps on the slices `batches(n, d, size)`, and so may cut the rows wrongly."""

    def wrong(w: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float, size: int) -> np.ndarray:
        for rows in batches(*X.shape, size):
            w = w - alpha * gradient(w, X[rows], y[rows])
        return w

    return wrong


_SMALL = np.array([1.0, -1]), np.array([[1.0, 2], [3, 1], [0, 2]]), np.array([2.0, 1, -1])

EXERCISES: dict[str, Exercise] = {
    "02-shapes": Choice(
        "b",
        {
            "a": "The two 4s are used up: each dot product turns four pairs into one number.",
            "b": (
                "(150, 4) @ (4, 2) gives (150, 2): every row keeps its place, and its four numbers "
                "become two. In lesson 06 this very product draws a map of 150 flowers."
            ),
            "c": "That would be one dot product for each row, but W has two columns.",
            "d": "The shapes need not be equal. Only the inner sizes must match, and both are 4.",
        },
        hints=[
            "Write the shapes side by side: (150, 4) @ (4, 2).",
            "There is one dot product for each row of X and each column of W.",
        ],
    ),
    "02-errors": Code(
        errors,
        _predictions,
        hints=[
            "Give both arrays the shape (n,) before you subtract.",
            "a.ravel() has shape (n,), whether a has shape (n,) or (n, 1).",
        ],
        explanation=(
            "Each prediction now meets only its own target. When a loss stays high for no clear "
            "reason, print the shape of the errors first."
        ),
        mistakes={
            "That is the trap: (n, 1) against (n,) broadcasts to (n, n). y.ravel() leaves y as it "
            "was, so use what it returns.": lambda y_hat, y: y_hat - y,
            "The subtraction has already made an (n, n) table. Flatten each array first.": (
                lambda y_hat, y: (y_hat - y).ravel()
            ),
            "y_hat is flat now, but y may be a column too.": lambda y_hat, y: y_hat.ravel() - y,
            "y is flat now, but y_hat may be a column too.": lambda y_hat, y: y_hat - y.ravel(),
            "The values are right, but as a column. Return shape (n,).": lambda y_hat, y: errors(
                y_hat, y
            )[:, None],
            "The sign is wrong. An error is y_hat - y.": lambda y_hat, y: errors(y, y_hat),
            "ravel is a function. Call it, with round brackets: y.ravel().": lambda y_hat, y: (
                y_hat.ravel - y.ravel
            ),
        },
        edges={
            "Both inputs may be vectors already.": (np.array([3.0, 1]), np.array([2.0, 4])),
            "Both inputs may be columns.": (np.array([[3.0], [1]]), np.array([[2.0], [4]])),
            "One row still gives shape (1,).": (np.array([[3.0]]), np.array([2.0])),
        },
        speed_up="Flatten both arrays with ravel, and subtract them whole.",
    ),
    "02-gradient": Code(
        gradient,
        _table,
        loss=loss,
        hints=[
            "The errors are X @ w - y, of shape (n,). You need one slope for each column of X.",
            "X.T has shape (d, n), so X.T @ errors has shape (d,). Then divide by n.",
        ],
        explanation=(
            "Nothing in this line depends on the number of columns. It will fit one feature, four "
            "or ten without a change."
        ),
        mistakes={
            "The sign is wrong. The errors are X @ w - y.": lambda w, X, y: -gradient(w, X, y),
            "You added up over the rows. Divide by n as well.": lambda w, X, y: (
                gradient(w, X, y) * len(y)
            ),
            "You divided by the number of columns. n is the number of rows.": lambda w, X, y: (
                gradient(w, X, y) * len(y) / len(w)
            ),
            "Twice too large: the loss's half cancels the square's 2.": lambda w, X, y: (
                2 * gradient(w, X, y)
            ),
            "np.mean has averaged the slopes into one. Divide by n instead.": lambda w, X, y: (
                np.mean(X.T @ (X @ w - y))
            ),
            "* multiplies entry by entry. Use @, which also adds up.": lambda w, X, y: (
                X.T * (X @ w - y) / len(y)
            ),
            "The predictions are X @ w. X * w multiplies, but does not add up each row.": (
                lambda w, X, y: X.T @ (X * w - y) / len(y)
            ),
            "The errors have one entry for each row, so X must be transposed: X.T.": (
                lambda w, X, y: X @ (X @ w - y) / len(y)
            ),
            "Python multiplies before it subtracts. Put brackets round X @ w - y.": (
                lambda w, X, y: (X.T @ X @ w - y) / len(y)
            ),
        },
        edges={
            "A batch may hold just one row.": (_SMALL[0], _SMALL[1][:1], _SMALL[2][:1]),
            "A table may have just one column.": (_SMALL[0][:1], _SMALL[1][:, :1], _SMALL[2]),
        },
        descent=_line_descent,
        speed_up="X @ w gives all the predictions, and X.T @ errors does all the sums.",
    ),
    "02-epoch": Code(
        epoch,
        lambda rng: (*_table(rng), _rate(rng), int(rng.integers(2, 5))),
        hints=[
            "range(0, len(y), size) gives the first row of each batch.",
            "X[first : first + size] is a batch. Take the same slice of y, and make one step with "
            "the gradient of those rows alone.",
        ],
        explanation=(
            "A size of 1 steps on one row at a time, and a size of n on all the rows at once. "
            "Lesson 01 did both. Mini-batches are everything in between."
        ),
        mistakes={
            "That is one step on all the rows. Take a step for each batch.": (
                lambda w, X, y, alpha, size: epoch(w, X, y, alpha, len(y))
            ),
            "You stopped after the first batch. Is the return inside the loop?": (
                lambda w, X, y, alpha, size: epoch(w, X[:size], y[:size], alpha, size)
            ),
            "The last, shorter batch was left out.": _epoch_over(
                lambda n, d, size: [slice(i, i + size) for i in range(0, n - size + 1, size)]
            ),
            "Your batches overlap. Each one starts `size` rows after the one before.": _epoch_over(
                lambda n, d, size: [slice(i, i + size) for i in range(n)]
            ),
            "You move on by the number of columns. Move on by `size` rows.": _epoch_over(
                lambda n, d, size: [slice(i, i + size) for i in range(0, n, d)]
            ),
            "Each step uses all the rows. Give it only the batch's rows of X and y.": _epoch_over(
                lambda n, d, size: [slice(n) for _ in range(0, n, size)]
            ),
            "Each batch is a row short. A slice leaves out its end, so stop at first + size.": (
                _epoch_over(lambda n, d, size: [slice(i, i + size - 1) for i in range(0, n, size)])
            ),
            "The steps go uphill. Subtract the gradient.": lambda w, X, y, alpha, size: epoch(
                w, X, y, -alpha, size
            ),
            "The last batch is shorter. Divide by the rows that it really has.": (
                # Rows of zeros add nothing to the sum, but count in the mean.
                lambda w, X, y, alpha, size: epoch(
                    w,
                    np.pad(X, [(0, -len(y) % size), (0, 0)]),
                    np.pad(y, (0, -len(y) % size)),
                    alpha,
                    size,
                )
            ),
        },
        edges={
            "A batch may be a single row.": (*_SMALL, 0.1, 1),
            "When `size` is more than the rows, there is one short batch.": (*_SMALL, 0.1, 5),
        },
        speed_up="Loop only over the batches, and hand each one to gradient as a slice.",
    ),
    "02-standardise": Code(
        standardise_like,
        _two_tables,
        hints=[
            "X_train.mean(axis=0) averages down the rows, and gives one mean for each column.",
            "Subtract those means from X, then divide by X_train.std(axis=0). Both broadcast.",
        ],
        explanation=(
            "Every row goes through the same sum as the training rows did, so the weights mean "
            "the same for it. It works even for one new patient, who has no spread of their own."
        ),
        mistakes={
            "Those are the means and deviations of X. Use those of X_train.": lambda X, _: (
                standardise_like(X, X)
            ),
            "That is one mean for the whole table. Pass axis=0 to get one for each column.": (
                lambda X, X_train: (X - X_train.mean()) / X_train.std()
            ),
            "The means are right. The standard deviations need axis=0 too.": lambda X, X_train: (
                (X - X_train.mean(axis=0)) / X_train.std()
            ),
            "That standardises each row. Use axis=0, and the figures of X_train.": lambda X, _: (
                standardise_like(X.T, X.T).T
            ),
            "axis=1 gives a mean for each row. Use axis=0, for one for each column.": (
                lambda X, X_train: (X - X_train.mean(axis=1)) / X_train.std(axis=1)
            ),
            "You returned the training rows. Standardise X.": lambda _, X_train: standardise_like(
                X_train, X_train
            ),
            "Python divides before it subtracts. Put brackets round the subtraction.": (
                lambda X, X_train: X - X_train.mean(axis=0) / X_train.std(axis=0)
            ),
        },
        edges={"X may be one new patient.": (np.array([[2.0, 5]]), _SMALL[1])},
        speed_up="mean(axis=0) and std(axis=0) do every column at once, and both broadcast.",
    ),
    "02-diagnose": Choice(
        "d",
        {
            "a": "Too large a rate makes the loss grow or jump about. This one settled.",
            "b": "The gradient is zero, so more steps would not move the weights at all.",
            "c": "Correlated columns slow a run down, but here the gradient has reached zero.",
            "d": (
                "With centred columns and no bias, the predictions average zero whatever the "
                "weights. The run found the best model of that kind, and it is a bad one."
            ),
        },
        hints=[
            "The gradient is zero, so the descent did its job. What can the model not express?",
            "Each standardised column has mean 0. What is the mean of X @ w?",
        ],
    ),
    "02-momentum": Code(
        momentum_step,
        _moving,
        hints=[
            "Work out the new velocity first. Then move by it.",
            "The new velocity is beta * velocity - alpha * slope. Return w plus that, and that.",
        ],
        explanation=(
            "The velocity remembers every earlier slope, and the latest most. On a steady slope "
            "they add up. Where the slope keeps changing sign, they partly cancel."
        ),
        mistakes={
            "w moved by the old velocity. Update the velocity first.": lambda w, v, *rest: (
                w + v,
                momentum_step(w, v, *rest)[1],
            ),
            "w is right, but you returned the old velocity.": lambda w, v, *rest: (
                momentum_step(w, v, *rest)[0],
                v,
            ),
            "The velocity already points downhill. Add it to w.": lambda w, v, *rest: (
                w - momentum_step(w, v, *rest)[1],
                momentum_step(w, v, *rest)[1],
            ),
            "The slope points uphill. Subtract it from the velocity.": lambda w, v, slope, *rest: (
                momentum_step(w, v, -slope, *rest)
            ),
            "That is the new w. Return the new velocity too, after a comma.": lambda *case: (
                momentum_step(*case)[0]
            ),
            "Return w first, and the velocity second.": lambda *case: momentum_step(*case)[::-1],
            "alpha and beta have changed places. beta multiplies the velocity.": (
                lambda w, v, slope, *rest: momentum_step(w, v, slope, *rest[::-1])
            ),
        },
        edges={
            "With beta = 0 it must be a plain step.": (*_SMALL[1], 0.1, 0.0),
            "On level ground the velocity carries on.": (*_SMALL[1][:2], np.zeros(2), 0.1, 0.9),
        },
        speed_up="Both lines of the rule work on whole arrays, with no loop.",
    ),
    "02-top-speed": Code(
        top_speed,
        lambda rng: (round(rng.normal(0, 3), 1), _rate(rng), _share(rng)),
        hints=[
            "Once the velocity has settled, a step leaves it as it was.",
            "So the same v stands on both sides: v = beta * v - alpha * slope. Solve for v.",
        ],
        explanation=(
            "A step loses the share 1 - beta of the velocity, and gains one plain step. The two "
            "balance at 1 / (1 - beta) plain steps, which is ten for beta = 0.9."
        ),
        mistakes={
            "That is the velocity after one step. It goes on growing.": (
                lambda slope, alpha, beta: -alpha * slope
            ),
            "That is the velocity after two steps. It goes on growing.": (
                lambda slope, alpha, beta: -alpha * slope * (1 + beta)
            ),
            "The size is right, but the velocity points downhill, against the slope.": (
                lambda slope, alpha, beta: -top_speed(slope, alpha, beta)
            ),
            "Python divides before it subtracts. Put brackets round 1 - beta.": (
                lambda slope, alpha, beta: -alpha * slope - beta
            ),
            "More momentum should give more speed. Collect the two terms in v again.": (
                lambda slope, alpha, beta: -alpha * slope / (1 + beta)
            ),
        },
        edges={
            "With beta = 0 it is one plain step.": (2.0, 0.1, 0.0),
            "Near beta = 1 it settles very slowly. Is there a formula?": (2.0, 0.1, 0.9999),
        },
    ),
}
