"""Lesson 02's exercises, answered in loops and lists."""

from statistics import fmean, pstdev

EQUIVALENT = {}


def my_errors(y_hat, y):
    return [y_hat[i].item() - y[i].item() for i in range(len(y))]


def my_gradient(w, X, y):
    slopes = [0.0] * len(w)
    for row, target in zip(X, y, strict=True):
        error = sum(row[j] * w[j] for j in range(len(w))) - target
        for j in range(len(w)):
            slopes[j] += error * row[j] / len(y)
    return slopes


def my_epoch(w, X, y, alpha, size):
    X, y = list(X), list(y)
    while y:
        for j, slope in enumerate(my_gradient(w, X[:size], y[:size])):
            w[j] -= alpha * slope
        del X[:size], y[:size]
    return w


def my_standardise_like(X, X_train):
    columns = list(zip(*X_train.tolist(), strict=True))
    means, deviations = list(map(fmean, columns)), list(map(pstdev, columns))
    return [[(row[j] - means[j]) / deviations[j] for j in range(len(row))] for row in X]


def my_momentum_step(w, velocity, slope, alpha, beta):
    for j in range(len(w)):
        velocity[j] = beta * velocity[j] - alpha * slope[j]
        w[j] += velocity[j]
    return [list(w), list(velocity)]


def my_top_speed(slope, alpha, beta):
    velocity, before = 0.0, None
    while velocity != before:
        velocity, before = beta * velocity - alpha * slope, velocity
    return velocity
