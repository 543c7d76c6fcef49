"""Lesson 05's answers, in loops and lists. The gradients raise if two points meet."""

import math

FLAT = {"fixed(Z.shape[1])": "The docstrings promise a map of two columns."}
ZIP = {"for (i, j), target in zip(pairs, y, strict=False):": "There is one target for each pair."}
EQUIVALENT = {"05-loss": FLAT, "05-gradient": FLAT | ZIP, "05-weighted": FLAT | ZIP}


def my_distances(points, pairs):
    return [math.dist(points[i], points[j]) for i, j in pairs]


def my_loss(Z, y, pairs):
    total = 0
    for (i, j), target in zip(pairs, y, strict=True):
        total += (math.hypot(Z[i][0] - Z[j][0], Z[i][1] - Z[j][1]) - target) ** 2
    return total / len(y)


def springs(Z, y, pairs, stiffness):
    slopes = [[0, 0] for _ in Z]
    for k, (i, j) in enumerate(pairs):
        y_hat = math.dist(Z[i], Z[j])
        for axis in (0, 1):
            direction = float(Z[i][axis] - Z[j][axis]) / y_hat
            term = 2 * stiffness[k] * (y_hat - y[k]) * direction / len(pairs)
            slopes[i][axis] += term
            slopes[j][axis] -= term
    return slopes


def my_gradient(Z, y, pairs):
    return springs(Z, y, pairs, [1] * len(y))


def my_weighted_gradient(Z, y, pairs):
    return springs(Z, y, pairs, [1 / float(target) ** 2 for target in y])
