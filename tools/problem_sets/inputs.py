"""Small random inputs for the sets' exercises, rounded so that they read well in feedback."""

import numpy as np
from scipy.spatial.distance import pdist, squareform


def numbers(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.normal(size=shape).round(2)


def size(rng: np.random.Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def setting(rng: np.random.Generator) -> float:
    return round(rng.uniform(0.2, 2), 2)


def distances_and_k(rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """A table of distances with no ties, so that each row's k nearest are beyond dispute."""
    while True:
        pairs = pdist(10 * numbers(rng, size(rng, 5, 9), 2)).round(1)
        if pairs.all() and len(set(pairs)) == len(pairs):
            return squareform(pairs), size(rng, 1, 3)
