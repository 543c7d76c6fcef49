"""Exercises for lesson 03: the tape, the sigmoid, cross-entropy, softmax and backpropagation."""

from collections.abc import Callable

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Exercise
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


EXERCISES: dict[str, Exercise] = {
    "03-tape": Code(
        tape_gradient,
        lambda rng: (rng.normal(size=2), rng.normal(1, 1, 5), rng.normal(size=5)),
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
            "That is the loss. Return tape.gradient(J, your_variable).": lambda line, x, y: (
                np.mean((line[0] * x + line[1] - y) ** 2) / 2
            ),
        },
        loss=lambda line, x, y: np.mean((line[0] * x + line[1] - y) ** 2) / 2,
    ),
    "03-sigmoid": Code(
        sigmoid,
        lambda rng: (rng.normal(0, 2, 5),),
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
            "The two terms under the fraction bar are added, not subtracted.": lambda s: (
                1 / (1 - np.exp(-s))
            ),
        },
    ),
    "03-cross-entropy": Code(
        cross_entropy,
        lambda rng: (rng.uniform(0.05, 0.95, 5), rng.permutation([0.0, 0, 1, 1, 1])),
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
            "This loss carries no half.": lambda y_hat, y: cross_entropy(y_hat, y) / 2,
        },
    ),
    "03-softmax": Code(
        softmax,
        lambda rng: (rng.normal(0, 2, (4, 3)),),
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
        },
    ),
    "03-backpropagation": Code(
        hidden_gradient,
        lambda rng: tuple(rng.normal(size=s) for s in [(2, 4), (4,), (4, 3), (5, 2), (5, 3)]),
        hints=[
            "Go forward as far as H = sigmoid(X @ W1 + b1). Going back, only the line for dA "
            "differs from the lesson's.",
            "The sigmoid's slope is H * (1 - H). It takes the place of ReLU's (A > 0).",
        ],
        explanation="A new activation changes one link of the chain and no other. The sigmoid's "
        "slope is at most 1/4, so it shrinks the gradient at every layer. An active ReLU passes "
        "it on whole, which is one reason why deep networks use ReLU.",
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
        },
        # Any loss whose slope with respect to the scores is dS has this gradient.
        loss=lambda W1, b1, W2, X, dS: np.sum(dS * (sigmoid(X @ W1 + b1) @ W2)),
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
