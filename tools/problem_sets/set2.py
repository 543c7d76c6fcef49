"""Exercises of problem set 2: PCA and distances."""

import numpy as np

from course_utils.exercises.kinds import Code, Exercise
from problem_sets.inputs import distances_and_k, numbers, size


def dot_products(D: np.ndarray) -> np.ndarray:
    S = D**2
    return (S.mean(axis=1, keepdims=True) + S.mean(axis=0) - S.mean() - S) / 2


def coordinates(B: np.ndarray, k: int) -> np.ndarray:
    values, vectors = np.linalg.eigh(B)
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    return vectors * np.sign(vectors[0]) * np.sqrt(np.maximum(values, 0))


def path_lengths(D: np.ndarray, k: int) -> np.ndarray:
    near = np.sort(D, axis=1)[:, [k]] >= D
    paths = np.where(near | near.T, D, np.inf)
    for stop in range(len(D)):
        paths = np.minimum(paths, paths[:, [stop]] + paths[stop])
    return paths


def align(Z: np.ndarray, target: np.ndarray) -> np.ndarray:
    Z, centre = Z - Z.mean(axis=0), target.mean(axis=0)
    M = Z.T @ target
    angle = np.arctan2(M[0, 1] - M[1, 0], M[0, 0] + M[1, 1])
    cos, sin = np.cos(angle), np.sin(angle)
    return Z @ np.array([[cos, sin], [-sin, cos]]) + centre


def fill_by_pca(X: np.ndarray, k: int, rounds: int) -> np.ndarray:
    gaps = np.isnan(X)
    filled = np.where(gaps, np.nanmean(X, axis=0), X)
    for _ in range(rounds):
        mean = filled.mean(axis=0)
        components = np.linalg.svd(filled - mean, full_matrices=False).Vh[:k]
        filled = np.where(gaps, (filled - mean) @ components.T @ components + mean, X)
    return filled


def _symmetric(rng: np.random.Generator) -> tuple:
    n = size(rng, 4, 6)
    half = numbers(rng, n, n)
    return half + half.T + 2 * np.eye(n), size(rng, 1, 3)


def _two_maps(rng: np.random.Generator) -> tuple:
    n = size(rng, 3, 7)
    return numbers(rng, n, 2), numbers(rng, n, 2)


def _with_gaps(rng: np.random.Generator) -> tuple:
    X = numbers(rng, size(rng, 5, 8), size(rng, 3, 5))
    X.flat[rng.choice(X.size, size(rng, 2, 4), replace=False)] = np.nan  # too few to fill a column
    return X, size(rng, 1, 2), size(rng, 1, 4)


def _links_only(D: np.ndarray, k: int) -> np.ndarray:
    near = np.sort(D, axis=1)[:, [k]] >= D
    return np.where(near | near.T, D, np.inf)


EXERCISES: dict[str, Exercise] = {
    "set2-dots": Code(
        dot_products,
        lambda rng: distances_and_k(rng)[:1],
        hints=["Average the squared distances along a row, down a column, and over everything."],
        explanation="Taking away the row and column means removes the unknown squared lengths.",
        mistakes={
            "Square the distances first.": lambda D: dot_products(np.sqrt(D)),
            "The overall mean was taken away twice, so put it back once.": lambda D: (
                dot_products(D) + np.mean(D**2) / 2
            ),
        },
    ),
    "set2-coordinates": Code(
        coordinates,
        _symmetric,
        edges={
            "Here the second largest eigenvalue is negative.": (np.array([[1.0, 2], [2, 0.5]]), 2)
        },
        hints=["If B = Z @ Z.T and Z has one column, what is that column's length?"],
        explanation="Each column is an eigenvector, as long as the square root of its eigenvalue.",
        mistakes={
            "Scale by the square root of the eigenvalue.": lambda B, k: (
                coordinates(B, k) * np.linalg.norm(coordinates(B, k), axis=0)
            ),
            "Put the largest eigenvalue's column first.": lambda B, k: coordinates(B, k)[:, ::-1],
        },
    ),
    "set2-paths": Code(
        path_lengths,
        distances_and_k,
        hints=["Allow one more stopping place at a time. Is it shorter to go by way of it?"],
        explanation="This is the Floyd-Warshall method: n passes over the table find every path.",
        mistakes={
            "A point is not one of its own k nearest.": lambda D, k: path_lengths(D, k - 1),
            "Those are the links alone. Join them into paths.": _links_only,
        },
    ),
    "set2-align": Code(
        align,
        _two_maps,
        hints=["Centre both maps, turn the first, and move it to the second's centre."],
        explanation="The best turn has a formula, so no descent is needed.",
        mistakes={
            "Move the turned map to the target's centre.": lambda Z, target: (
                align(Z, target) - target.mean(axis=0)
            ),
            "Move and turn Z, and leave the target where it is.": lambda Z, target: align(
                target, Z
            ),
        },
    ),
    "set2-fill": Code(
        fill_by_pca,
        _with_gaps,
        edges={"Here there are no rounds.": (np.array([[1.0, 2], [np.nan, 5], [4, 3]]), 1, 0)},
        hints=["Find the gaps once, before they are filled. Find the mean afresh in each round."],
        explanation="PCA needs a full table, and the gaps need PCA, so the two take turns.",
        mistakes={
            "The gaps still hold the column means.": lambda X, k, rounds: fill_by_pca(X, k, 0),
            "Only the first round took effect. Remember where the gaps were.": (
                lambda X, k, rounds: fill_by_pca(X, k, 1)
            ),
        },
    ),
}
