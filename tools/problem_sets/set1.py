"""Exercises of problem set 1: descent and networks."""

import numpy as np

from course_utils.exercises.kinds import Code, Exercise
from problem_sets.inputs import numbers, setting, size


def ridge_gradient(position: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    w, b = position[:-1], position[-1]
    errors = X @ w + b - y
    return np.append(X.T @ errors / len(y) + lam * w, errors.mean())


def ridge_exact(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    n, d = X.shape
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred / n + lam * np.eye(d), centred.T @ y / n)
    return np.append(w, y.mean() - X.mean(axis=0) @ w)


def huber_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray, delta: float) -> np.ndarray:
    return X.T @ np.clip(X @ w - y, -delta, delta) / len(y)


def skip_forward(Ws: np.ndarray, x: np.ndarray) -> np.ndarray:
    states = [x]
    for W in Ws:
        states.append(states[-1] + np.tanh(W @ states[-1]))
    return np.array(states)


def skip_gradient(Ws: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    h, layers = x, []
    for W in Ws:
        bend = np.tanh(W @ h)
        layers.append((W, h, bend))
        h = h + bend
    slope, gradients = h - y, []
    for W, h, bend in reversed(layers):
        inside = slope * (1 - bend**2)
        gradients.append(np.outer(inside, h))
        slope = slope + W.T @ inside
    return np.array(gradients[::-1])


def _ridge_loss(position: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    w, b = position[:-1], position[-1]
    return np.mean((X @ w + b - y) ** 2) / 2 + lam * (w @ w) / 2


def _huber_loss(w: np.ndarray, X: np.ndarray, y: np.ndarray, delta: float) -> float:
    errors = np.abs(X @ w - y)
    return np.where(errors < delta, errors**2 / 2, delta * (errors - delta / 2)).mean()


def _skip_loss(Ws: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    return np.sum((skip_forward(Ws, x)[-1] - y) ** 2) / 2


def _regression(rng: np.random.Generator, biases: int = 0) -> tuple:
    n, d = size(rng, 4, 8), size(rng, 1, 3)
    return numbers(rng, d + biases), numbers(rng, n, d), numbers(rng, n), setting(rng)


def _network(rng: np.random.Generator) -> tuple:
    layers, d = size(rng, 1, 4), size(rng, 2, 4)
    return numbers(rng, layers, d, d) / 2, numbers(rng, d), numbers(rng, d)


def _each_layer_as_the_last(Ws: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    H = skip_forward(Ws, x)
    inside = (H[-1] - y) * (1 - np.diff(H, axis=0) ** 2)
    return inside[:, :, None] * H[:-1, None, :]


EXERCISES: dict[str, Exercise] = {
    "set1-ridge": Code(
        ridge_gradient,
        lambda rng: _regression(rng, biases=1),
        loss=_ridge_loss,
        hints=["Start from lesson 02's gradient. Which entries does the penalty depend on?"],
        explanation="The penalty adds lam * w, so every step shrinks the weights a little.",
        mistakes={
            "The bias is not penalised.": lambda position, X, y, lam: (
                ridge_gradient(position, X, y, 0) + lam * position
            ),
            "The penalty's half cancels the 2.": lambda position, X, y, lam: ridge_gradient(
                position, X, y, 2 * lam
            ),
            "The penalty is outside the mean, so it is not divided by n.": (
                lambda position, X, y, lam: ridge_gradient(position, X, y, lam / len(y))
            ),
        },
    ),
    "set1-exact": Code(
        ridge_exact,
        lambda rng: _regression(rng)[1:],
        edges={
            "Here there are more columns than rows.": (
                np.array([[1.0, 2, 0], [3, 1, 1]]),
                np.array([1.0, 4]),
                0.5,
            )
        },
        hints=["Centre the columns, solve for w, and only then find b."],
        explanation="The fit passes through the means, which leaves d equations for w.",
        mistakes={
            "The loss is a mean, so X.T @ X and X.T @ y are each divided by n.": (
                lambda X, y, lam: ridge_exact(X, y, lam / len(y))
            ),
            "That bias suits the centred columns. Give the bias for X as it came.": (
                lambda X, y, lam: ridge_exact(X - X.mean(axis=0), y, lam)
            ),
        },
    ),
    "set1-huber": Code(
        huber_gradient,
        _regression,
        loss=_huber_loss,
        hints=["Sketch the cost of one error, and under it sketch its slope."],
        explanation="The slope is the error, clipped. No row can pull harder than delta.",
        mistakes={
            "That is the gradient of squared error. Large errors must pull less.": (
                lambda w, X, y, delta: huber_gradient(w, X, y, np.inf)
            ),
            "Large negative errors need the straight line too.": lambda w, X, y, delta: (
                X.T @ np.minimum(X @ w - y, delta) / len(y)
            ),
        },
    ),
    "set1-forward": Code(
        skip_forward,
        lambda rng: _network(rng)[:2],
        hints=["Keep a list of states, and make each from the one before."],
        explanation="Each layer adds a correction to what it was given.",
        mistakes={
            "The first row is x itself.": lambda Ws, x: skip_forward(Ws, x)[1:],
            "The layer is W @ h, and not h @ W.": lambda Ws, x: skip_forward(Ws.swapaxes(1, 2), x),
        },
    ),
    "set1-backward": Code(
        skip_gradient,
        _network,
        loss=_skip_loss,
        hints=["A state reaches the next by two roads. Add the slopes that come back along both."],
        explanation="The slope comes back through the skip unchanged, and the layer adds to it.",
        mistakes={
            "The slope must also come back through each layer's weights.": _each_layer_as_the_last,
            "The layers are in reverse order.": lambda Ws, x, y: skip_gradient(Ws, x, y)[::-1],
        },
    ),
}
