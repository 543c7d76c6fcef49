"""P: how likely each row is to pick each other row as its neighbour (lesson 07)."""

from functools import partial
from numbers import Real

import numpy as np
from scipy.sparse import csr_array

from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.threads import RunJobs

USUAL_PERPLEXITY = 30.0
REACH = 3  # a row's neighbours are its nearest 3 * perplexity; the rest would count for little
MAX_PAIRS = 60_000_000  # rows times neighbours
JOB_NUMBERS = 100_000  # distances that one thread works on at a time
MOST_ROUNDS = 60  # of the search for beta; bisection alone would need under 20
MOST_ENERGY = 60  # exp(-60) is as good as zero, and much smaller numbers are slow in float32
ENTROPY_WITHIN = 1e-4
TINY = 1e-30  # stands in for zero as a divisor


def choose_perplexity(perplexity: float | str, rows: int) -> float:
    """Check a perplexity. "auto" is 30, or less for a small table."""
    if perplexity == "auto":
        return min(USUAL_PERPLEXITY, max(1.0, (rows - 1) / REACH))
    most = min(rows - 1, MAX_PAIRS // (REACH * rows))
    if not (isinstance(perplexity, Real) and 1 <= float(perplexity) <= most):
        raise ValueError(
            f"perplexity is a number of neighbours: for {rows:,} rows it must lie between 1 and "
            f'{most}, not {perplexity!r}. Lower it, or use perplexity="auto".'
        )
    return float(perplexity)


def joint_affinities(
    neighbours: Neighbours, perplexity: float, rng: np.random.Generator, run: RunJobs
) -> csr_array:
    """The symmetric P, summing to 1. Rows beyond 3 * perplexity neighbours count as zero."""
    n = len(neighbours)
    k = min(n - 1, int(REACH * perplexity))
    indices, squared = neighbours.of_all(k, rng, run)
    if neighbours.metric == "cosine":
        # The cosine distance goes as the squared distance between rows of length 1. Dividing
        # first keeps its own square within float32.
        squared = (squared / np.maximum(squared.max(axis=1, keepdims=True), TINY)) ** 2
    blocks = np.array_split(squared, 1 + squared.size // JOB_NUMBERS)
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
    d /= np.maximum(d.mean(axis=1, keepdims=True), TINY)
    log_beta = np.ones(len(d), d.dtype)
    low, high = log_beta - 15, log_beta + 70  # from an even p, to as sharp as float32 can hold
    p, rows = np.empty_like(d), np.arange(len(d))
    for _ in range(MOST_ROUNDS):
        p[rows], entropy, fall = _shares(d, log_beta)
        excess = entropy - np.float32(np.log(perplexity))
        low, high = np.where(excess > 0, log_beta, low), np.where(excess > 0, high, log_beta)
        # Where the entropy is nearly flat, Newton's step would be wild.
        newton = log_beta + np.clip(excess / np.maximum(fall, 1e-6), -3, 3)
        log_beta = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        # With more duplicates than the perplexity, a row has no solution and its bracket closes.
        busy = (np.abs(excess) > ENTROPY_WITHIN) & (high - low > 1e-3)
        if not busy.any():
            break
        d, rows, log_beta, low, high = (a[busy] for a in (d, rows, log_beta, low, high))
    return p


def _shares(d: np.ndarray, log_beta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's p, its entropy, and how fast that entropy falls as log(beta) grows."""
    energy = np.minimum(d * np.exp(log_beta)[:, None], MOST_ENERGY)
    weights = np.exp(-energy)
    total = weights.sum(axis=1)
    p = weights / total[:, None]
    mean = np.einsum("ij,ij->i", p, energy)
    variance = np.einsum("ij,ij,ij->i", p, energy, energy) - mean**2
    return p, np.log(total) + mean, variance
