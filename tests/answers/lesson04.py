"""Lesson 04's answers, in loops and lists."""

import math

import numpy as np

EQUIVALENT = {
    "04-rebuild": {
        "U, s, Wt = np.linalg.svd(X - mean, full_matrices=True)": "It only adds columns to U.",
    },
}


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def my_reconstruction_error(w, X):
    total = 0
    for x in X:
        z = dot(x, w)
        for j in range(len(w)):
            total += (x[j] - z * w[j]) ** 2
    return total / len(X)


def my_gradient(a, C):
    length = math.sqrt(dot(a, a))
    w = [entry / length for entry in a]
    Cw = [dot(row, w) for row in C]
    variance = dot(w, Cw)
    return [-2 / length * (Cw[j] - variance * w[j]) for j in range(len(a))]


def my_rebuild(X, k):
    mean = sum(X) / len(X)
    _, eigenvectors = np.linalg.eigh(sum(np.outer(x - mean, x - mean) for x in X))
    rows = []
    for x in X:
        row = mean
        for place in range(1, k + 1):
            w = eigenvectors[:, -place]
            row = row + np.dot(x - mean, w) * w
        rows.append(list(row))
    return rows


def my_components_needed(s, share):
    k = 1
    while dot(s[:k], s[:k]) < share * dot(s, s):
        k += 1
    return k


def my_remainder(C, w):
    Cw = [dot(row, w) for row in C]
    return [[C[i][j] - Cw[i] * w[j] for j in range(len(w))] for i in range(len(w))]
