"""Lesson 06 in loops and lists."""

import math

EQUIVALENT = {
    "06-gradient": {
        "stretch = (Y_hat - Y) / np.where(Y_hat > 0, Y_hat, 2)": "It multiplies a gap of zero.",
    },
}


def my_batch_loss(W, a, b, y):
    total = 0
    for k in range(len(y)):
        gap = (a[k : k + 1] - b[k : k + 1]) @ W
        squared = sum(gap[0, axis] ** 2 for axis in range(W.shape[1]))
        total = total + (squared**0.5 - y[k]) ** 2
    return total / len(y)


def my_usable_pairs(X, i, j):
    a, b, y = [], [], []
    for first, second in zip(i, j, strict=True):
        if list(X[first]) != list(X[second]):
            a.append(list(X[first]))
            b.append(list(X[second]))
            y.append(math.dist(X[first], X[second]))
    return a, b, y


def my_relative_stress(y_hat, y):
    return math.dist(y_hat, y) / math.hypot(*y)


def my_gradient(Z, Y):
    points, pairs = Z.tolist(), math.comb(len(Z), 2)
    slopes = [[0] * len(point) for point in points]
    for i, here in enumerate(points):
        for j, there in enumerate(points):
            distance = math.dist(here, there)
            if distance > 0:
                for axis in range(len(here)):
                    direction = (here[axis] - there[axis]) / distance
                    slopes[i][axis] += 2 * (distance - Y[i][j]) * direction / pairs
    return slopes
