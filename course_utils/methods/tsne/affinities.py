"""P: how likely each row is to pick each other row as its neighbour (lesson 07)."""

from functools import partial
from numbers import Real

import numpy as np
from scipy.sparse import csr_array

from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.threads import RunJobs

MAX_PAIRS = 60_000_000  # rows times neighbours


def choose_perplexity(perplexity: float | str, rows: int) -> float:
    """Check a perplexity. "auto" is 30, or less for a small table."""
    if perplexity == "auto":
        return min(30.0, max(1.0, (rows - 1) / 3))
    most = min(rows - 1, MAX_PAIRS // (3 * rows))
    if not (isinstance(perplexity, Real) and 1 <= float(perplexity) <= most):
        raise ValueError(
            f"perplexity is a number of neighbours: for {rows:,} rows it must lie between 1 and "
            f'{most}, not {perplexity!r}. Lower it, or use perplexity="auto".'
        )
    return float(perplexity)


def joint_affinities(
    X: np.ndarray, perplexity: float, rng: np.random.Generator, run: RunJobs
) -> csr_array:
    """The symmetric P, summing to 1. Rows beyond 3 * perplexity neighbours count as zero."""
    n = len(X)
    k = min(n - 1, int(3 * perplexity))
    indices, distances = Neighbours.among(X).of_all(k, rng, run)
    blocks = np.array_split(distances, 1 + distances.size // 100_000)
    p = np.concatenate(run([partial(conditional, block, perplexity) for block in blocks]))
    starts = np.arange(0, n * k + 1, k, dtype=np.int32)
    half = csr_array((p.ravel() / np.float32(2 * n), indices.ravel(), starts), shape=(n, n))
    return half + half.T


def conditional(squared_distances: np.ndarray, perplexity: float) -> np.ndarray:
    """p(j|i) for every row at once, each with the beta = 1 / (2 sigma^2) that fits the perplexity.

    Newton's method on log(beta), kept inside the bracket that bisection would use.
    """
    # Shifting or scaling a row's distances changes its beta, but not its p.
    d = squared_distances - squared_distances.min(axis=1, keepdims=True)
    d /= np.maximum(d.mean(axis=1, keepdims=True), 1e-30)
    log_beta = np.ones(len(d), d.dtype)
    low, high = log_beta - 15, log_beta + 70
    p, rows = np.empty_like(d), np.arange(len(d))
    for _ in range(60):
        energy = np.minimum(d * np.exp(log_beta)[:, None], 60)
        weights = np.exp(-energy)
        total = weights.sum(axis=1)
        p[rows] = weights = weights / total[:, None]
        mean = np.einsum("ij,ij->i", weights, energy)
        excess = np.log(total) + mean - np.float32(np.log(perplexity))  # entropy above the target
        fall = (
            np.einsum("ij,ij,ij->i", weights, energy, energy) - mean**2
        )  # -d entropy / d log beta
        low, high = np.where(excess > 0, log_beta, low), np.where(excess > 0, high, log_beta)
        newton = log_beta + np.clip(excess / np.maximum(fall, 1e-6), -3, 3)
        log_beta = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        # With more duplicates than the perplexity, a row has no solution and its bracket closes.
        busy = (np.abs(excess) > 1e-4) & (high - low > 1e-3)
        if not busy.any():
            break
        d, rows, log_beta, low, high = (a[busy] for a in (d, rows, log_beta, low, high))
    return p
