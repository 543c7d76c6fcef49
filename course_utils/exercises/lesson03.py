"""Exercises for lesson 03: the tape, the sigmoid, cross-entropy, softmax and backpropagation."""

from collections.abc import Callable

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise
from course_utils.loops.startup import load_tensorflow

tf = load_tensorflow()  # the lesson has loaded it before its first exercise


def tape_gradient(line: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    weights = tf.Variable(line)
    with tf.GradientTape() as tape:
        y_hat = weights[0] * x + weights[1]
        J = tf.reduce_mean((y_hat - y) ** 2) / 2
    return tape.gradient(J, weights).numpy()


def sigmoid(s: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-s))


def cross_entropy(y_hat: np.ndarray, y: np.ndarray) -> float:
    return -np.mean(y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat))


def softmax(S: np.ndarray) -> np.ndarray:
    # Lowering a row's scores together changes nothing, and keeps exp from overflowing.
    E = np.exp(S - S.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def hidden_slopes(A: np.ndarray, W2: np.ndarray, dS: np.ndarray) -> np.ndarray:
    dH = dS @ W2.T
    return dH * (A > 0)


def hidden_gradient(
    W1: np.ndarray, b1: np.ndarray, W2: np.ndarray, X: np.ndarray, dS: np.ndarray
) -> np.ndarray:
    H = 1 / (1 + np.exp(-(X @ W1 + b1)))
    dH = dS @ W2.T
    dA = dH * H * (1 - H)
    return X.T @ dA


def _with_slope(slope: Callable) -> Callable:
    """The hidden layer's gradient, with `slope(A)` in place of the sigmoid's slope."""
    return lambda W1, b1, W2, X, dS: X.T @ (dS @ W2.T * slope(X @ W1 + b1))


def _line_loss(line: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    return np.mean((line[0] * x + line[1] - y) ** 2) / 2


def _predicted_off_the_tape(line: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    weights = tf.Variable(line)
    y_hat = weights[0] * x + weights[1]
    with tf.GradientTape() as tape:
        J = tf.reduce_mean((y_hat - y) ** 2) / 2
    return tape.gradient(J, weights).numpy()


def _taped_with(variable: Callable, mean: Callable) -> Callable:
    """The line's gradient, with these in place of tf.Variable and tf.reduce_mean."""

    def wrong(line: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        weights = variable(line)
        with tf.GradientTape() as tape:
            J = mean((weights[0] * x + weights[1] - y) ** 2) / 2
        return tape.gradient(J, weights)

    return wrong


def _tables(rng: np.random.Generator, *shapes: tuple) -> tuple:
    """Arrays of short numbers. None is zero, where ReLU has a corner."""
    return tuple(rng.uniform(0.1, 2, size).round(1) * rng.choice([-1, 1], size) for size in shapes)


def _sizes(rng: np.random.Generator, count: int) -> np.ndarray:
    """Sizes that all differ, so that a wrong axis cannot fit by luck."""
    return rng.choice([2, 3, 4, 5, 6], count, replace=False)


def _line_and_points(rng: np.random.Generator) -> tuple:
    n = rng.integers(3, 8)
    return _tables(rng, (2,), (n,), (n,))


def _probabilities(rng: np.random.Generator) -> tuple:
    y = rng.permutation([0.0, 1, *rng.integers(2, size=rng.integers(1, 6))])
    return rng.uniform(0.05, 0.95, len(y)).round(2), y


def _last_layer(rng: np.random.Generator) -> tuple:
    n, h, k = _sizes(rng, 3)
    return _tables(rng, (n, h), (h, k), (n, k))


def _both_layers(rng: np.random.Generator) -> tuple:
    n, d, h, k = _sizes(rng, 4)
    return _tables(rng, (d, h), (h,), (h, k), (n, d), (n, k))


_POINTS = np.array([-2.0, -1, -0.5, 0.5, 1, 2])
_CLASSES = np.array([0.0, 0, 1, 0, 1, 1])


def _line_descent() -> Descent:
    return Descent(
        start=np.array([-1.0, 2.0]),
        learning_rate=0.1,
        steps=40,
        ask=lambda answer, line: answer(line, _POINTS, _CLASSES),
        loss=lambda line: _line_loss(line, _POINTS, _CLASSES),
    )


def _logistic_descent() -> Descent:
    return Descent(
        start=np.array([-1.0, 1.0]),
        learning_rate=0.3,
        steps=30,
        ask=lambda answer, line: answer(sigmoid(line[0] * _POINTS + line[1]), _CLASSES),
    )


def _network_descent(activation: Callable, first_layer_gradient: Callable) -> Descent:
    """One input, two hidden units and two classes. Only the first layer's two weights learn."""
    X, Y = _POINTS[:, None], np.column_stack([1 - _CLASSES, _CLASSES])
    b1, W2 = np.array([0.4, -0.3]), np.array([[-1.0, 1], [1, -1]])

    def predict(weights: np.ndarray) -> np.ndarray:
        return softmax(activation(X * weights + b1) @ W2)

    def ask(answer: Callable, weights: np.ndarray) -> np.ndarray:
        dS = (predict(weights) - Y) / len(X)
        return np.ravel(first_layer_gradient(answer, weights[None], b1, W2, X, dS))

    return Descent(
        start=np.array([-0.7, 1.1]),
        learning_rate=0.15,
        steps=40,
        ask=ask,
        loss=lambda weights: -np.sum(Y * np.log(predict(weights))) / len(X),
        axis_names=("weight into unit 1", "weight into unit 2"),
    )


def _relu(A: np.ndarray) -> np.ndarray:
    return np.maximum(0, A)


EXERCISES: dict[str, Exercise] = {
    "03-tape": Code(
        tape_gradient,
        _line_and_points,
        hints=[
            "Make a tf.Variable from line. Its entries [0] and [1] are w and b.",
            "Inside the with block compute y_hat, then J with tf.reduce_mean. After the block, "
            "return tape.gradient(J, your_variable).",
        ],
        explanation="You wrote only the loss, and the tape gave both partial derivatives of "
        "lesson 01. Change the formula for y_hat and the gradient follows, with no new algebra.",
        mistakes={
            "That is twice too big: this loss carries a half.": lambda line, x, y: (
                2 * tape_gradient(line, x, y)
            ),
            "That is n times too big. Take the mean of the squared errors, not their sum.": (
                lambda line, x, y: len(x) * tape_gradient(line, x, y)
            ),
            "That is the loss. Return tape.gradient(J, your_variable).": _line_loss,
            "The tape gave None: it saw no route from your variable to J. Compute y_hat inside "
            "the with block too, and from the tf.Variable, not from line itself.": (
                _predicted_off_the_tape
            ),
            "The tape was handed a plain NumPy number, which it cannot follow. J must come from "
            "tf.reduce_mean, not np.mean, and w and b must be held in a tf.Variable.": (
                _taped_with(tf.Variable, np.mean)
            ),
            "The tape finds slopes only for a tf.Variable, and line is a NumPy array. Start with "
            "weights = tf.Variable(line), and use weights from there on.": (
                _taped_with(np.array, tf.reduce_mean)
            ),
        },
        edges={"There may be just one point.": (np.array([2.0, 1]), np.ones(1), np.zeros(1))},
        loss=_line_loss,
        descent=_line_descent,
        speed_up="Compute every prediction at once: each operation on the tape takes time.",
    ),
    "03-sigmoid": Code(
        sigmoid,
        lambda rng: (rng.normal(0, 2, rng.integers(2, 7)).round(1),),
        hints=[
            "np.exp(s) raises e to the power of every entry of s.",
            "The exponent is -s, and the whole of 1 + np.exp(...) goes under the fraction bar.",
        ],
        explanation="A score of 0 gives 1 / (1 + 1), a half. A large score makes exp(-s) vanish, "
        "leaving nearly 1. A very negative score makes it huge, leaving nearly 0.",
        mistakes={
            "Your curve falls as the score rises. The exponent is -s.": lambda s: sigmoid(-s),
            "Python divides before it adds. Put brackets round 1 + np.exp(-s).": lambda s: (
                1 + np.exp(-s)
            ),
            "Very close, but 2.718 is only roughly e. Use np.exp.": lambda s: 1 / (1 + 2.718**-s),
            "The two terms under the fraction bar are added, not subtracted.": lambda s: (
                1 / (1 - np.exp(-s))
            ),
        },
        edges={
            "A score may be zero, or far from it.": (np.array([-30.0, 0, 30]),),
            "The scores may come as a table.": (np.array([[-1.0, 0, 2], [3, 1, -2]]),),
        },
        speed_up="np.exp takes the whole array, so the formula needs no loop.",
    ),
    "03-cross-entropy": Code(
        cross_entropy,
        _probabilities,
        hints=[
            "Multiplying by y keeps a term only where y is 1. Multiplying by 1 - y does the "
            "opposite.",
            "Add y * np.log(y_hat) to its twin for 1 - y and 1 - y_hat. Take the mean, and "
            "change the sign.",
        ],
        explanation="Each row is charged only for the probability given to its true class: "
        "0.11 for 0.9, 0.69 for a half, and 4.6 for 0.01.",
        mistakes={
            "The log of a probability is negative, so the loss needs its minus sign.": (
                lambda y_hat, y: -cross_entropy(y_hat, y)
            ),
            "That is the sum. Divide by n, or use np.mean.": lambda y_hat, y: (
                len(y) * cross_entropy(y_hat, y)
            ),
            "Rows with y = 0 cost nothing in your loss, so always answering 1 would be perfect. "
            "Add their term.": lambda y_hat, y: -np.mean(y * np.log(y_hat)),
            "The minus sign must cover both terms. Put brackets round their sum.": (
                lambda y_hat, y: np.mean(-y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat))
            ),
            "This loss carries no half.": lambda y_hat, y: cross_entropy(y_hat, y) / 2,
            "Use the natural logarithm, np.log, and not np.log10.": lambda y_hat, y: (
                cross_entropy(y_hat, y) / np.log(10)
            ),
            "The logarithms are of the probabilities y_hat, and not of the targets y.": (
                lambda y_hat, y: cross_entropy(y, y_hat)
            ),
        },
        edges={
            "Every row may be of one class.": (np.array([0.2, 0.6]), np.zeros(2)),
            "One sure, wrong answer must be charged in full.": (np.array([0.002]), np.ones(1)),
        },
        descent=_logistic_descent,
        speed_up="np.log takes a whole array, and multiplying by y or 1 - y does the job of an if.",
    ),
    "03-softmax": Code(
        softmax,
        lambda rng: _tables(rng, tuple(_sizes(rng, 2))),
        hints=[
            "Take np.exp of every score. Then each row needs its own total.",
            "E.sum(axis=1, keepdims=True) has shape (n, 1), which broadcasts across each row.",
        ],
        explanation="Every row is now positive and adds up to 1. Only the differences within a "
        "row matter, so libraries first subtract the row's largest score: exp then cannot "
        "overflow.",
        mistakes={
            "Your columns add up to 1. Each flower is a row, so sum with axis=1.": lambda S: (
                softmax(S.T).T
            ),
            "Your whole table adds up to 1. Each row needs its own total: axis=1, "
            "keepdims=True.": lambda S: np.exp(S) / np.exp(S).sum(),
            "Scores can be negative, and probabilities cannot. Take np.exp first.": lambda S: (
                S / S.sum(axis=1, keepdims=True)
            ),
            "axis=1 leaves one number for each row, in shape (n,), and NumPy lines that up with "
            "the columns. Add keepdims=True: shape (n, 1) gives each row its own number.": (
                lambda S: np.exp(S) / np.exp(S).sum(axis=1)
            ),
            "Take the exponentials first, and then add them up.": lambda S: (
                np.exp(S) / np.exp(S.sum(axis=1, keepdims=True))
            ),
            "Divide by the total of the exponentials, and not of the scores.": lambda S: (
                np.exp(S) / S.sum(axis=1, keepdims=True)
            ),
        },
        edges={
            "There may be just one row.": (np.array([[-1.0, 1, 0]]),),
            "There may be as many rows as classes.": (np.array([[1.0, 1], [0, 2]]),),
        },
        speed_up="Take np.exp of the whole table, and divide by its sum(axis=1, keepdims=True).",
    ),
    "03-backward": Code(
        hidden_slopes,
        _last_layer,
        hints=[
            "Find dH first. Each entry is a dot product of one row of dS with one row of W2.",
            "dS is (n, k) and W2 is (h, k). Which product of the two has shape (n, h)?",
            "dH is dS @ W2.T. Multiplying by (A > 0) keeps a slope or makes it zero.",
        ],
        explanation="Values go forward through W2, and slopes come back through its transpose: "
        "the same weights, walked the other way. A deeper network repeats these two lines for "
        "each hidden layer.",
        mistakes={
            "That is dH. Take it back through ReLU, which blocks it where A is not above 0.": (
                lambda A, W2, dS: dS @ W2.T
            ),
            "W2 leads from the hidden units to the scores. To go the other way, transpose it.": (
                lambda A, W2, dS: dS @ W2 * (A > 0)
            ),
            "Python multiplies before it compares. Put brackets round A > 0.": (
                lambda A, W2, dS: dS @ W2.T * A > 0
            ),
            "dS already carries the 1/n. Do not divide again.": lambda A, W2, dS: (
                hidden_slopes(A, W2, dS) / len(A)
            ),
            "You multiplied by ReLU's value. Use its slope, which is 1 or 0.": (
                lambda A, W2, dS: dS @ W2.T * _relu(A)
            ),
            "It is the sign of A that decides what passes, and not the sign of the slope.": (
                lambda A, W2, dS: _relu(dS @ W2.T)
            ),
            "You pass the slopes that ReLU blocks, and block those that it passes.": (
                lambda A, W2, dS: hidden_slopes(-A, W2, dS)
            ),
        },
        edges={
            "Where A is exactly 0, the slope is blocked.": (
                np.array([[0.0, 2]]),
                np.array([[3.0, 1], [-1, 2]]),
                np.array([[0.5, -0.5]]),
            )
        },
        # Any loss whose slope with respect to the scores is dS has this gradient.
        loss=lambda A, W2, dS: np.sum(dS * (_relu(A) @ W2)),
        descent=lambda: _network_descent(
            _relu, lambda answer, W1, b1, W2, X, dS: X.T @ answer(X @ W1 + b1, W2, dS)
        ),
        speed_up="dS @ W2.T does all the sums, and * (A > 0) does all the blocking.",
    ),
    "03-backpropagation": Code(
        hidden_gradient,
        _both_layers,
        hints=[
            "Go forward as far as H = sigmoid(X @ W1 + b1). Going back, only the step from dH to "
            "dA differs from ReLU's.",
            "The sigmoid's slope is H * (1 - H). It takes the place of ReLU's (A > 0).",
            "dH is dS @ W2.T, as before. The last step is X.T @ dA.",
        ],
        explanation="A new activation changes one link of the chain and no other. The sigmoid's "
        "slope is at most 1/4, so it passes back at most a quarter of what reaches it. An active "
        "ReLU passes it on whole, which is one reason why deep networks use ReLU.",
        mistakes={
            "You skipped a link: multiply dH by the activation's slope.": _with_slope(np.ones_like),
            "(A > 0) is ReLU's slope. The sigmoid's is H * (1 - H).": _with_slope(lambda A: A > 0),
            "The slope is written with the sigmoid's output H, not its input A.": _with_slope(
                lambda A: A * (1 - A)
            ),
            "You multiplied by the sigmoid's value. Use its slope, H * (1 - H).": _with_slope(
                sigmoid
            ),
            "dS already carries the 1/n. Do not divide again.": lambda W1, b1, W2, X, dS: (
                hidden_gradient(W1, b1, W2, X, dS) / len(X)
            ),
            "That is dA. One step is left: from the slopes for A to those for W1.": (
                lambda W1, b1, W2, X, dS: dS @ W2.T * sigmoid(X @ W1 + b1) * sigmoid(-X @ W1 - b1)
            ),
            "The bias is missing. H is the sigmoid of X @ W1 + b1.": lambda W1, b1, W2, X, dS: (
                hidden_gradient(W1, 0 * b1, W2, X, dS)
            ),
        },
        edges={
            "With one row and one hidden unit, dW1 is still a table.": (
                np.array([[1.0], [-1]]),
                np.array([0.5]),
                np.array([[3.0, 1]]),
                np.array([[2.0, 3]]),
                np.array([[0.5, -0.5]]),
            )
        },
        loss=lambda W1, b1, W2, X, dS: np.sum(dS * (sigmoid(X @ W1 + b1) @ W2)),
        descent=lambda: _network_descent(sigmoid, lambda answer, *case: answer(*case)),
        speed_up="Each step back is one matrix product, or one product entry by entry.",
    ),
    "03-stuck": Choice(
        "c",
        {
            "a": "A step is the learning rate times the gradient. Work out the gradient here: "
            "would any learning rate help?",
            "b": "The same network learned well from another start, so it has enough units.",
            "c": "With H = 0, dW2 = H.T @ dS is zero. With W2 = 0, dH = dS @ W2.T is zero, and so "
            "are dW1 and db1. Only b2 can learn, and a third for each species is the best it can "
            "do: a loss of log 3. So hidden layers start from random weights. The plain model "
            "could start at zero, because its inputs are X, not H.",
            "d": "The same network reached a far lower loss on the same flowers. Zero is a flat "
            "spot, not the lowest one.",
        },
        hints=[
            "Put W1 = 0, b1 = 0 and W2 = 0 into the backpropagation formulas.",
            "What is H? What is dS @ W2.T?",
        ],
    ),
}
