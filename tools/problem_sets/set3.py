"""Exercises of problem set 3: neighbour maps."""

import numpy as np

from course_utils.exercises.kinds import Code, Exercise
from problem_sets.inputs import distances_and_k, numbers, setting, size


def popularity(D: np.ndarray, k: int) -> np.ndarray:
    chosen = np.argsort(D, axis=1)[:, 1 : k + 1]
    return np.bincount(chosen.ravel(), minlength=len(D))


def links(D: np.ndarray, k: int) -> np.ndarray:
    chooses = (np.sort(D, axis=1)[:, [k]] >= D) - np.eye(len(D))
    return (chooses + chooses.T) / 2


def spring_map(W: np.ndarray) -> np.ndarray:
    vectors = np.linalg.eigh(np.diag(W.sum(axis=1)) - W).eigenvectors[:, 1:3]
    return vectors * np.sign(vectors[0])


def map_loss(Z: np.ndarray, W: np.ndarray, push: float) -> float:
    S = np.sum((Z[:, None] - Z) ** 2, axis=2)
    return np.triu(W * np.log(1 + S) + push / (1 + S), 1).sum()


def map_gradient(Z: np.ndarray, W: np.ndarray, push: float) -> np.ndarray:
    closeness = 1 / (1 + np.sum((Z[:, None] - Z) ** 2, axis=2))
    pull = W * closeness - push * closeness**2
    return 2 * (pull.sum(axis=1, keepdims=True) * Z - pull @ Z)


def _weights(rng: np.random.Generator) -> np.ndarray:
    n = size(rng, 4, 7)
    upper = np.triu(rng.uniform(0.05, 1, (n, n)).round(3), 1)
    return upper + upper.T


def _map(rng: np.random.Generator) -> tuple:
    W = _weights(rng)
    W[W < 0.4] = 0  # unlinked pairs are pushed too
    return numbers(rng, len(W), 2), W, setting(rng)


def _with_the_constant(W: np.ndarray) -> np.ndarray:
    return np.column_stack([np.full(len(W), len(W) ** -0.5), spring_map(W)[:, 0]])


EXERCISES: dict[str, Exercise] = {
    "set3-popularity": Code(
        popularity,
        distances_and_k,
        hints=["List each row's k nearest, and count how often each row is on a list."],
        explanation="Every row chooses k others, but it may be chosen by many or by none.",
        mistakes={
            "That counts whom a row chooses. Count who chooses it.": lambda D, k: np.full(
                len(D), k
            ),
            "A row does not choose itself.": lambda D, k: popularity(D, k - 1) + 1,
        },
    ),
    "set3-links": Code(
        links,
        distances_and_k,
        hints=["Make a table of who chooses whom. What does its transpose say?"],
        explanation="The mean of a table and its transpose is symmetric, as t-SNE's P is.",
        mistakes={
            "A link that only one end chose has weight 0.5.": lambda D, k: np.ceil(links(D, k)),
            "A row does not choose itself.": lambda D, k: links(D, k - 1) + np.eye(len(D)),
        },
    ),
    "set3-springs": Code(
        spring_map,
        lambda rng: (_weights(rng),),
        hints=["np.linalg.eigh puts the smallest eigenvalue first. What is its eigenvector here?"],
        explanation="This is the Laplacian eigenmap: the least stretched maps, after the collapse.",
        mistakes={
            "The first eigenvector puts every row in one place. Leave it out.": _with_the_constant,
            "Put the smaller eigenvalue's column first.": lambda W: spring_map(W)[:, ::-1],
        },
    ),
    "set3-loss": Code(
        map_loss,
        _map,
        hints=["Make the table of squared distances, and add up the part above its diagonal."],
        explanation="Linked pairs pay for being apart, and all pairs pay for being together.",
        mistakes={
            "Count each pair once.": lambda Z, W, push: 2 * map_loss(Z, W, push),
            "A point does not push itself. Leave out the diagonal.": lambda Z, W, push: (
                map_loss(Z, W, push) + push * len(Z) / 2
            ),
        },
    ),
    "set3-gradient": Code(
        map_gradient,
        _map,
        loss=map_loss,
        hints=["Multiply a pair's slope with respect to s by the gradient of s itself."],
        explanation="Each pair is a spring, whose stiffness is negative where the push wins.",
        mistakes={
            "The push has the wrong sign: its cost falls as a pair parts.": lambda Z, W, push: (
                map_gradient(Z, W, -push)
            ),
            "The gradient of a squared distance carries a 2.": lambda Z, W, push: (
                map_gradient(Z, W, push) / 2
            ),
        },
    ),
}
