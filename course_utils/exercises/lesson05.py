"""Lesson 05: the distance loss and its gradient, one pair at a time."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise
from course_utils.figures.geometry import bounds


def distances(points: np.ndarray, pairs: list) -> np.ndarray:
    return np.array([np.sqrt(np.sum((points[i] - points[j]) ** 2)) for i, j in pairs])


def loss(Z: np.ndarray, y: np.ndarray, pairs: list) -> float:
    y_hat = np.array([np.linalg.norm(Z[i] - Z[j]) for i, j in pairs])
    return np.mean((y_hat - y) ** 2)


def gradient(Z: np.ndarray, y: np.ndarray, pairs: list) -> np.ndarray:
    slopes = np.zeros(Z.shape)
    for (i, j), target in zip(pairs, y, strict=True):
        y_hat = np.linalg.norm(Z[i] - Z[j])
        term = 2 * (y_hat - target) * (Z[i] - Z[j]) / y_hat
        slopes[i] += term
        slopes[j] -= term
    return slopes / len(pairs)


def weighted_gradient(Z: np.ndarray, y: np.ndarray, pairs: list) -> np.ndarray:
    slopes = np.zeros(Z.shape)
    for (i, j), target in zip(pairs, y, strict=True):
        y_hat = np.linalg.norm(Z[i] - Z[j])
        term = 2 * (y_hat - target) / target**2 * (Z[i] - Z[j]) / y_hat
        slopes[i] += term
        slopes[j] -= term
    return slopes / len(pairs)


def _weighted_loss(Z: np.ndarray, y: np.ndarray, pairs: list) -> float:
    return np.mean(((distances(Z, pairs) - y) / y) ** 2)


def _all_pairs(n: int) -> list:
    return list(combinations(range(n), 2))


def _points(rng: np.random.Generator) -> tuple:
    n = int(rng.integers(3, 6))
    return rng.uniform(0, 8, (n, rng.integers(2, 5))).round(1), _all_pairs(n)


def _map(rng: np.random.Generator) -> tuple:
    n = int(rng.integers(3, 6))
    pairs = _all_pairs(n)
    return rng.uniform(0, 8, (n, 2)).round(1), rng.uniform(1, 7, len(pairs)).round(1), pairs


def _four_points(true_loss: Callable | None, learning_rate: float) -> Descent:
    """The lesson's four points, from a random map."""
    from course_utils import datasets, viewer  # slow to import, and only `watch` needs them

    pairs = _all_pairs(4)
    y = distances(datasets.four_points(), pairs)

    def ask(answer: Callable, Z: np.ndarray) -> Any:
        return answer(Z.copy(), y.copy(), list(pairs))

    def panel(path: np.ndarray, title: str) -> dict[str, Any]:
        edges = [viewer.curve(path[:, pair], colour) for colour, pair in enumerate(pairs)]
        corners = viewer.points(path, colour="ink", texts="ABCD")
        room = bounds(path.reshape(-1, 2), margin=0.15)  # for the letters
        return viewer.panel(*edges, corners, title=title, extent=room)

    start = np.random.default_rng(1).uniform(0, 8, (4, 2))
    score = None if true_loss is None else lambda Z: ask(true_loss, Z)
    return Descent(start, learning_rate, 60, ask, score, panel=panel)


_GRADIENT_EDGES = {
    "Here every distance is right already, so the gradient is zero.": (
        np.array([[0.0, 0], [3, 0], [0, 4]]),
        np.array([3.0, 4, 5]),
        _all_pairs(3),
    ),
    "Here the points lie in a row, so the gap along one axis is zero.": (
        np.array([[0.0, 0], [1, 0], [3, 0]]),
        np.array([2.0, 2, 3]),
        _all_pairs(3),
    ),
}


def _slip(Z: np.ndarray, factors: np.ndarray, pairs: list, second: float = -1) -> np.ndarray:
    """A gradient with the wrong factor for each pair, or the wrong share for its second point."""
    slopes = np.zeros(Z.shape)
    for (i, j), factor in zip(pairs, factors, strict=True):
        slopes[i] += factor * (Z[i] - Z[j])
        slopes[j] += factor * (Z[i] - Z[j]) * second
    return 2 * slopes / len(pairs)


def _last_only(Z: np.ndarray, y: np.ndarray, pairs: list) -> np.ndarray:
    slopes = np.zeros(Z.shape)
    for (i, j), factor in zip(pairs, 1 - y / distances(Z, pairs), strict=True):
        slopes[i] = factor * (Z[i] - Z[j])
        slopes[j] = -slopes[i]
    return 2 * slopes / len(pairs)


EXERCISES: dict[str, Exercise] = {
    "05-distances": Code(
        distances,
        _points,
        hints=[
            "For the pair (i, j), points[i] - points[j] holds the gap along each axis.",
            "Square the gaps, add them up, take the square root. Do that for each i, j in pairs.",
        ],
        explanation="Nothing in it depends on the number of columns, so the same function "
        "measures the solid figure and its map.",
        mistakes={
            "These are squared distances. Take the square root.": lambda P, pairs: (
                distances(P, pairs) ** 2
            ),
            "You added the gaps, as if walking along the axes. Square them before you add, and "
            "take the root after.": lambda P, pairs: [abs(P[i] - P[j]).sum() for i, j in pairs],
            "You have the gap along each axis. Add up the squares before you take the root.": (
                lambda P, pairs: [abs(P[i] - P[j]) for i, j in pairs]
            ),
            "Subtract the points first, and take the length afterwards.": lambda P, pairs: [
                np.linalg.norm(P[i]) - np.linalg.norm(P[j]) for i, j in pairs
            ],
            "i and j are row numbers. The points are points[i] and points[j].": lambda P, pairs: [
                abs(i - j) for i, j in pairs
            ],
            "Only two columns were used. Use every column, however many there are.": (
                lambda P, pairs: distances(P[:, :2], pairs)
            ),
            "You added the gaps and then squared. Square each gap first.": lambda P, pairs: [
                abs(np.sum(P[i] - P[j])) for i, j in pairs
            ],
        },
        edges={
            "Here two of the points are in the same place.": (
                np.array([[1.0, 2], [1, 2], [4, 6]]),
                _all_pairs(3),
            ),
        },
    ),
    "05-loss": Code(
        loss,
        _map,
        hints=[
            "The predictions are the distances on the map: y_hat = distances(Z, pairs).",
            "Subtract y from y_hat, square each error, and take np.mean.",
        ],
        explanation="It is the regression loss with distances in place of prices. It is zero only "
        "when every distance is right, and one large error costs more than several small ones.",
        mistakes={
            "That is the sum. Divide by the number of pairs.": lambda Z, y, pairs: (
                loss(Z, y, pairs) * len(pairs)
            ),
            "You divided by the number of points. The mean is over the pairs.": (
                lambda Z, y, pairs: loss(Z, y, pairs) * len(pairs) / len(Z)
            ),
            "There are not always six pairs. Divide by len(pairs).": lambda Z, y, pairs: (
                loss(Z, y, pairs) * len(pairs) / 6
            ),
            "This lesson's loss carries no half.": lambda Z, y, pairs: loss(Z, y, pairs) / 2,
            "Without the square, a line too long cancels a line too short.": lambda Z, y, pairs: (
                np.mean(distances(Z, pairs) - y)
            ),
            "Square each error first, and take the mean afterwards.": lambda Z, y, pairs: (
                np.mean(distances(Z, pairs) - y) ** 2
            ),
            "Those are squared distances. Take the root before you compare with y.": (
                lambda Z, y, pairs: np.mean((distances(Z, pairs) ** 2 - y) ** 2)
            ),
        },
        edges={
            "Here two of the points are in the same place. Their error still counts.": (
                np.array([[1.0, 2], [1, 2], [4, 6]]),
                np.array([3.0, 4, 5]),
                _all_pairs(3),
            ),
        },
        descent=lambda: _four_points(None, learning_rate=0.5),
    ),
    "05-gradient": Code(
        gradient,
        _map,
        loss=loss,
        edges=_GRADIENT_EDGES,
        descent=lambda: _four_points(loss, learning_rate=0.5),
        hints=[
            "Start from np.zeros(Z.shape). Loop with: for (i, j), target in zip(pairs, y).",
            "For each pair, term = 2 * (y_hat - target) * (Z[i] - Z[j]) / y_hat. Add it to row i, "
            "subtract it from row j, and at the end divide everything by len(pairs).",
        ],
        explanation="Each pair gives its two ends equal and opposite terms, so the rows add up to "
        "zero: descent changes the shape of the map, and never moves its centre.",
        mistakes={
            "The sign is wrong. The gradient points uphill; the minus belongs to the update.": (
                lambda Z, y, pairs: -gradient(Z, y, pairs)
            ),
            "The loss is a mean. Divide by the number of pairs.": lambda Z, y, pairs: (
                gradient(Z, y, pairs) * len(pairs)
            ),
            "You divided by the number of points. The mean is over the pairs.": (
                lambda Z, y, pairs: gradient(Z, y, pairs) * len(pairs) / len(Z)
            ),
            "The 2 is missing. This loss has no half to cancel it.": lambda Z, y, pairs: (
                gradient(Z, y, pairs) / 2
            ),
            "Divide Z[i] - Z[j] by y_hat, so that the direction has length 1.": (
                lambda Z, y, pairs: _slip(Z, distances(Z, pairs) - y, pairs)
            ),
            "A line has two ends. Point j gets a term too, with the opposite sign.": (
                lambda Z, y, pairs: _slip(Z, 1 - y / distances(Z, pairs), pairs, second=0)
            ),
            "Both ends got the same term. For point j the direction is reversed: subtract it.": (
                lambda Z, y, pairs: _slip(Z, 1 - y / distances(Z, pairs), pairs, second=1)
            ),
            "Each pair overwrites the one before. Add to a point's row with += and -=.": _last_only,
        },
    ),
    "05-weighted": Code(
        weighted_gradient,
        _map,
        loss=_weighted_loss,
        edges=_GRADIENT_EDGES,
        descent=lambda: _four_points(_weighted_loss, learning_rate=4.0),
        hints=[
            "The target does not depend on Z. To the derivative, 1 / target**2 is a constant.",
            "Copy your gradient, and divide each pair's term by target**2.",
        ],
        explanation="Short lines are now the stiffest springs, so the error moves to the long "
        "ones. Choosing a loss is choosing which errors you can live with.",
        mistakes={
            "That is the gradient of the plain loss. Each pair's term needs its weight.": gradient,
            "The target is inside the square, so divide by target**2.": lambda Z, y, pairs: _slip(
                Z, (1 - y / distances(Z, pairs)) / y, pairs
            ),
            "The weight comes from the true distance, not from the distance on the map.": (
                lambda Z, y, pairs: _slip(
                    Z, (1 - y / distances(Z, pairs)) / distances(Z, pairs) ** 2, pairs
                )
            ),
        },
    ),
    "05-stuck": Choice(
        "c",
        {
            "a": "The loss fell and then went level, with a gradient of zero. More steps of size "
            "zero go nowhere.",
            "b": "A rate that is too large makes the loss bounce or grow. This one settled.",
            "c": "Every spring acts along its own line. With all the points on one line, nothing "
            "pushes any of them off it. Change one number in the second column to 0.001, and "
            "they escape. That is one reason to start at random.",
            "d": "The targets are the same six as before, and we reached 0.0212 with them.",
        },
        hints=[
            "Look at the second column of the start.",
            "Each term of the gradient is a multiple of Z[i] - Z[j]. What is its second number?",
        ],
    ),
    "05-reading": Choice(
        "b",
        {
            "a": "Turn the map half way round and A is on the other side, at the same loss.",
            "b": "Distances are all that the loss looks at, so they are all that the map can tell "
            "you, and only to within its errors.",
            "c": "The map's axes are not columns of the data. Turning the map changes both "
            "coordinates, and leaves the loss alone.",
            "d": "Slide the map and any point can sit at the origin, at the same loss.",
        },
        hints=[
            "A statement can be trusted only if it holds in every equally good map.",
            "Slide the page, or turn it. Does the loss change? Which statement stays true?",
        ],
    ),
}
