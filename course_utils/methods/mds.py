"""Metric MDS: a map whose distances match the data's (lessons 05 and 06)."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform
from sklearn.metrics import euclidean_distances

from course_utils.loops.descent import descend
from course_utils.methods.base import Mapper
from course_utils.methods.starts import classical_mds, principal_components
from course_utils.numerics.compiled import kernel
from course_utils.numerics.inputs import MAX_PAIRED_ROWS, check_distances, limit_rows
from course_utils.numerics.rows import Rows, squared_lengths
from course_utils.numerics.scaling import pull_in_outliers
from course_utils.numerics.settings import check_choice
from course_utils.numerics.threads import CORES, RunJobs, workers
from course_utils.run import Run

ONLY_ROUNDING = 1e-5  # a start whose distances are this near to true is already the answer
# Of the stress's whole fall. A random start falls much further, so its share is smaller.
TOLERANCE = {"classical": 3e-4, "random": 4e-5}
FLOAT32_UP_TO = 300  # in scaled units
BLOCK_ROWS = 256


class MDS(Mapper):
    """Move every point freely, until its distances to the others are as true as they can be.

    metric: "euclidean" for a table of measurements; "cosine" to compare only the rows'
        directions; "precomputed" for a square table of distances.
    init: "classical" starts from classical MDS, which for measurements is PCA; or "random".

    After `fit`: `embedding_`, in the data's units; `run_`, whose losses are relative stresses;
    and `relative_stress_` = sqrt(sum((d' - d)^2) / sum(d^2)), for map distances d' and true ones d.
    """

    def __init__(
        self,
        n_components: int = 2,
        metric: str = "euclidean",
        init: str = "classical",
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.init = init
        self.random_state = random_state

    def _limit_rows(self, X: Any) -> None:
        limit_rows(X, MAX_PAIRED_ROWS, "MDS")

    def _fit(self, X: Rows, rng: np.random.Generator) -> None:
        check_choice("init", self.init, "classical", "random")
        with workers(X.shape[0]) as run_jobs:
            distances, start = self._distances_and_start(X, rng)
            start = np.array(start.T, distances.dtype, order="C")
            run = self._descend(distances, start, rng, run_jobs)
        self.run_ = replace(run, path=run.path.transpose(0, 2, 1).astype(float) * self.scale_)
        self.embedding_ = self.run_.position.copy()
        self.relative_stress_ = float(run.losses[-1])

    def _distances_and_start(self, X: Rows, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """The list of true distances and the classical map, both in units of `scale_`."""
        if self.metric == "euclidean":
            X = self._learn_scale(X)
            return _distances(X), _pca_start(X, self.n_components)
        if self.metric == "cosine":
            # Between rows of length 1, the cosine distance is half the squared distance.
            distances = _distances(self._learn_scale(X)) ** 2 / X.shape[1]
            self.scale_ = self.scale_**2 * X.shape[1] / 2
        else:
            self.scale_ = check_distances(X)
            both_ways = squareform(X, checks=False) + squareform(X.T, checks=False)
            distances = both_ways.clip(0) / (2 * self.scale_)
            distances = distances.astype(_precision(distances))
        return distances, classical_mds(squareform(distances**2), self.n_components, rng)

    def _descend(
        self, distances: np.ndarray, start: np.ndarray, rng: np.random.Generator, run_jobs: RunJobs
    ) -> Run:
        n = start.shape[1]
        size = float(np.sqrt(np.einsum("i,i", distances, distances, dtype=float)))

        def objective(z: np.ndarray) -> tuple[float, np.ndarray]:
            squared_error, gradient = stress(z, distances, run_jobs)
            return np.sqrt(squared_error) / size, gradient

        noise = rng.normal(size=start.shape).astype(start.dtype)
        if self.init == "random":
            start = noise
        if objective(start)[0] * size / n < ONLY_ROUNDING:
            return replace(descend(objective, start, steps=0), converged=True)
        return descend(
            objective,
            start + noise / 1000,  # the noise parts rows that start at one place
            learning_rate=1.5 / n,  # at 1 / n, a plain step would be one round of SMACOF
            steps=1000,
            momentum=0.85,
            tolerance=TOLERANCE[self.init],
            frames=200,
            may_rise=True,
        )


def stress(z: np.ndarray, distances: np.ndarray, run: RunJobs) -> tuple[float, np.ndarray]:
    """sum((d' - d)^2) over the pairs, and the gradient of half of it.

    z has shape (dimensions, points). `distances` lists the pairs in the order of SciPy's `pdist`.
    """
    parts = np.zeros((CORES, *z.shape), z.dtype)
    scratch = np.empty((CORES, z.shape[1]), z.dtype)
    jobs = [partial(_pairs, z, distances, parts[k], scratch[k], k, CORES) for k in range(CORES)]
    return sum(run(jobs)), parts.sum(axis=0)


@kernel
def _pairs(
    z: np.ndarray, d: np.ndarray, gradient: np.ndarray, work: np.ndarray, first: int, stride: int
) -> float:
    """Visit the pairs (i, j > i) for i = first, first + stride, ..., in short, simple loops."""
    n, total, zero = z.shape[1], 0.0, z.dtype.type(0)
    for i in range(first, n - 1, stride):
        later = n - 1 - i
        true = d[i * n - i * (i + 1) // 2 :]  # row i's pairs come after those of the earlier rows
        for j in range(later):
            work[j] = zero
        for axis in range(len(z)):
            here, there = z[axis, i], z[axis, i + 1 :]
            for j in range(later):
                work[j] += (here - there[j]) * (here - there[j])
        squared_error = zero
        for j in range(later):
            on_map = np.sqrt(work[j])
            error = on_map - true[j]
            squared_error += error * error
            work[j] = error / on_map if on_map > 0 else zero  # at one place there is no direction
        total += squared_error
        for axis in range(len(z)):
            here, there = z[axis, i], z[axis, i + 1 :]
            slopes, own = gradient[axis, i + 1 :], zero
            for j in range(later):
                slope = work[j] * (here - there[j])
                own += slope
                slopes[j] -= slope
            gradient[axis, i] += own
    return total


def _precision(scaled: Rows) -> type:
    """float32 is twice as fast, but a distant outlier needs more digits."""
    return np.float32 if abs(scaled).max() < FLOAT32_UP_TO else np.float64


def _distances(X: Rows) -> np.ndarray:
    """The same list as `pdist(X)`, by matrix products, a block of rows at a time."""
    n, filled = X.shape[0], 0
    distances: np.ndarray = np.empty(n * (n - 1) // 2, _precision(X))
    for first in range(0, n, BLOCK_ROWS):
        for i, row in enumerate(euclidean_distances(X[first : first + BLOCK_ROWS], X[first:])):
            later = row[i + 1 :]
            distances[filled : filled + len(later)] = later
            filled += len(later)
    return distances


def _pca_start(X: Rows, count: int) -> np.ndarray:
    """PCA, with any outlier kept from choosing the axes, and then put back at its own radius."""
    pulled = pull_in_outliers(X)
    start, squared_radii = principal_components(pulled, count), squared_lengths(X)
    for row in np.flatnonzero(squared_lengths(pulled) < squared_radii * (1 - ONLY_ROUNDING)):
        start[row] *= np.sqrt(squared_radii[row]) / (np.linalg.norm(start[row]) or 1)
    return start
