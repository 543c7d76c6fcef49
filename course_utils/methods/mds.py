"""Metric MDS: a map whose distances match the data's (lessons 05 and 06)."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import squareform
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import KernelCenterer

from course_utils.loops.descent import descend
from course_utils.methods.base import Mapper, check_choice, principal_components
from course_utils.numerics.compiled import kernel
from course_utils.numerics.inputs import pull_in_outliers
from course_utils.numerics.threads import CORES, RunJobs, workers


class MDS(Mapper):
    """Move every point freely, until its distances to the others are as true as they can be.

    metric: "euclidean" for a table of measurements; "precomputed" for a square one of distances.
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

    def _most_rows(self) -> int:
        return 15_000

    def _fit(self, X: np.ndarray, rng: np.random.Generator) -> None:
        check_choice("metric", self.metric, "euclidean", "precomputed")
        check_choice("init", self.init, "classical", "random")
        n = len(X)
        with workers(n) as run_jobs:
            if self.metric == "precomputed":
                distances, self.scale_ = _check_distances(X)
                start = _classical_start(distances, self.n_components, rng)
            else:
                X = self._learn_scale(X)
                distances, start = _distances(X), _pca_start(X, self.n_components)
            start = np.array(start.T, distances.dtype, order="C")
            size = float(np.sqrt(np.einsum("i,i", distances, distances, dtype=float)))

            def objective(z: np.ndarray) -> tuple[float, np.ndarray]:
                squared_error, gradient = stress(z, distances, run_jobs)
                return np.sqrt(squared_error) / size, gradient

            noise = rng.normal(size=start.shape).astype(start.dtype)
            if self.init == "random":
                start = noise
            typical_error = float(objective(start)[0]) * size / n
            exact = typical_error < 1e-5  # only rounding is left
            # At learning rate 1 / n, a plain step is one round of SMACOF. The noise parts rows
            # that start at one place.
            run = descend(
                objective,
                start if exact else start + noise / 1000,
                learning_rate=1.5 / n,
                steps=0 if exact else 1000,
                momentum=0.85,
                tolerance=1e-4,
                frames=200,
                may_rise=True,
            )
        path = run.path.transpose(0, 2, 1).astype(float) * self.scale_
        self.run_ = replace(run, path=path, converged=run.converged or exact)
        self.embedding_ = self.run_.position.copy()
        self.relative_stress_ = float(run.losses[-1])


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
        later, true = n - 1 - i, d[i * n - i * (i + 1) // 2 :]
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
            here, there, slopes, own = z[axis, i], z[axis, i + 1 :], gradient[axis, i + 1 :], zero
            for j in range(later):
                slope = work[j] * (here - there[j])
                own += slope
                slopes[j] -= slope
            gradient[axis, i] += own
    return total


def _precision(scaled: np.ndarray) -> type:
    """float32 is twice as fast, but a distant outlier needs more digits."""
    return np.float32 if np.abs(scaled).max() < 300 else np.float64


def _distances(X: np.ndarray) -> np.ndarray:
    """The same list as `pdist(X)`, by matrix products, a block of rows at a time."""
    n, filled = len(X), 0
    distances: np.ndarray = np.empty(n * (n - 1) // 2, _precision(X))
    for first in range(0, n, 256):
        for i, row in enumerate(euclidean_distances(X[first : first + 256], X[first:])):
            later = row[i + 1 :]
            distances[filled : filled + len(later)] = later
            filled += len(later)
    return distances


def _pca_start(X: np.ndarray, count: int) -> np.ndarray:
    """PCA, with any outlier kept from choosing the axes, and then put back at its own radius."""
    pulled = pull_in_outliers(X)
    start, stray = principal_components(pulled, count), (pulled != X).any(axis=1)
    for row in np.flatnonzero(stray):
        start[row] *= np.linalg.norm(X[row]) / (np.linalg.norm(start[row]) + 1e-12)
    return start


def _classical_start(distances: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The PCA map of the points, found from their distances alone."""
    products = squareform(-0.5 * distances**2)
    products = KernelCenterer().fit(products).transform(products, copy=False)
    found = min(count, len(products) - 1)
    values, vectors = eigsh(products, found, which="LA", v0=rng.normal(size=len(products)))
    return np.pad((vectors * np.sqrt(values.clip(0)))[:, ::-1], ((0, 0), (0, count - found)))


def _check_distances(D: np.ndarray) -> tuple[np.ndarray, float]:
    """A square table as a list of pairs, divided by their typical size; and that size."""
    if D.shape[0] != D.shape[1]:
        raise ValueError(
            f"Precomputed distances must be square, not {D.shape}. For a table of measurements, "
            'use metric="euclidean".'
        )
    above, below = squareform(D, checks=False), squareform(D.T, checks=False)
    if not above.any() and not below.any():
        raise ValueError("All distances are zero: the rows are identical. Check the table.")
    distances = (above + below) / 2
    scale = float(np.median(np.abs(distances[distances != 0])))
    if D.min() < -1e-3 * scale or np.diag(D).max() > 1e-3 * scale:
        raise ValueError(
            "Distances cannot be negative, and each row's distance to itself (the diagonal) must "
            "be zero. If these are similarities, turn them into distances first."
        )
    if not np.allclose(above, below, rtol=0.01, atol=0.01 * scale):
        i, j = np.unravel_index(np.abs(D - D.T).argmax(), D.shape)
        raise ValueError(
            f"The distances are not symmetric: D[{i}, {j}] is {D[i, j]:g}, but D[{j}, {i}] is "
            f"{D[j, i]:g}. Correct them, or average the two directions: (D + D.T) / 2."
        )
    distances = distances.clip(0) / scale
    return distances.astype(_precision(distances)), scale
