"""t-SNE's loss and gradient: a pull between neighbours, and a push between all pairs.

With w_ij = 1 / (1 + |z_i - z_j|^2) and W the sum of w over all pairs,

    KL = sum p_ij log(p_ij / w_ij) + log W
    gradient_i = 4 * (sum_j p_ij w_ij (z_i - z_j)  -  sum_j w_ij^2 (z_i - z_j) / W)

Lesson 07 writes t and T for w and W.

A map here is float32 with shape (dimensions, points), 2-D or 3-D, so that the processor can
work on many points at once.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from course_utils.methods.tsne.grid import grid_push
from course_utils.numerics.compiled import kernel
from course_utils.numerics.threads import CORES, THREADED_ROWS, RunJobs

MAX_EXACT_POINTS = 20_000  # the most whose pairs we ever visit; 3-D has no other way
EXACT_POINTS = 3000  # above this, a 2-D map's push comes from the grid
SHARED_PULL = 20_000  # up to here, one thread finishes the pull while another does the grid
ZERO, ONE = np.float32(0), np.float32(1)


def by_axis(Z: np.ndarray) -> np.ndarray:
    """A map of shape (points, dimensions) in the form used here. A 1-D map lies flat in 2-D."""
    flat = np.pad(Z, ((0, 0), (0, max(0, 2 - Z.shape[1]))))
    return np.ascontiguousarray(flat.T, np.float32)


class Forces:
    """The loss and the gradient of a map, for one P."""

    def __init__(self, P: csr_array, run: RunJobs) -> None:
        self.run, self.p = run, P.data
        # Unsigned indices spare the compiled loop a test for negative ones.
        self.starts, self.others = P.indptr.astype(np.uint32), P.indices.astype(np.uint32)
        self.p_log_p = float(xlogy(self.p, self.p).sum())
        self.inverse_w = np.empty_like(self.p)

    def objective(
        self, z: np.ndarray, exaggeration: float = 1, exact_up_to: int = EXACT_POINTS
    ) -> tuple[float, np.ndarray]:
        """KL(P, Q), never exaggerated, and the gradient, which may be."""
        gradient, total = self._gradient(z, exaggeration, self.inverse_w, exact_up_to)
        terms = np.log(self.inverse_w, out=self.inverse_w)  # in place: there are millions
        terms *= self.p
        kl = self.p_log_p + float(terms.sum()) + np.log(total)
        return np.maximum(kl, 0), gradient  # rounding can take a perfect fit below zero

    def gradient(self, z: np.ndarray, exaggeration: float = 1) -> np.ndarray:
        return self._gradient(z, exaggeration, self.inverse_w[:0], EXACT_POINTS)[0]

    def kl_divergence(self, z: np.ndarray) -> float:
        """The loss to report. It is needed only once, so it can afford all the pairs for longer."""
        return float(self.objective(z, exact_up_to=MAX_EXACT_POINTS)[0])

    def _gradient(
        self, z: np.ndarray, exaggeration: float, inverse_w: np.ndarray, exact_up_to: int
    ) -> tuple[np.ndarray, float]:
        dimensions, n = z.shape
        pull = np.zeros_like(z)
        pull_on = partial(_pull, self.starts, self.others, self.p, z, pull, inverse_w)
        if dimensions == 2 and n > exact_up_to:
            push, total = self._with_grid(z, pull_on)
        else:
            push, total = self._with_all_pairs(z, pull_on)
        return 4 * exaggeration * pull - 4 / total * push, total

    def _with_grid(self, z: np.ndarray, pull_on: Callable) -> tuple[np.ndarray, float]:
        """The push and W, while other threads fill in the pull."""
        n = z.shape[1]
        parts = CORES if n > SHARED_PULL else 1
        pulls = [partial(pull_on, n * k // parts, n * (k + 1) // parts) for k in range(parts)]
        return self.run([partial(grid_push, z), *pulls])[0]

    def _with_all_pairs(self, z: np.ndarray, pull_on: Callable) -> tuple[np.ndarray, float]:
        """The push and W. Each thread takes a share of the pull, and then of the pairs."""
        n = z.shape[1]
        parts = CORES if n >= THREADED_ROWS else 1
        pushes = np.zeros((parts, *z.shape), z.dtype)

        def share(k: int) -> float:
            pull_on(n * k // parts, n * (k + 1) // parts)
            return _exact_push(z, pushes[k], k, parts)

        total = sum(self.run([partial(share, k) for k in range(parts)]))
        return pushes.sum(axis=0), total


@kernel
def _pull(
    starts: np.ndarray,
    others: np.ndarray,
    p: np.ndarray,
    z: np.ndarray,
    pull: np.ndarray,
    inverse_w: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Add up the pull on points first..last. Keep each 1 / w, if `inverse_w` has room."""
    deep = len(z) == 3
    for i in range(first, last):
        x, y, h = z[0, i], z[1, i], z[-1, i]
        fx = fy = fh = ZERO
        for pair in range(starts[i], starts[i + 1]):
            j = others[pair]
            dx, dy = x - z[0, j], y - z[1, j]
            dh = h - z[2, j] if deep else ZERO
            spread = ONE + dx * dx + dy * dy + dh * dh
            strength = p[pair] / spread
            fx, fy, fh = fx + strength * dx, fy + strength * dy, fh + strength * dh
            if len(inverse_w):
                inverse_w[pair] = spread
        pull[0, i], pull[1, i] = fx, fy
        pull[-1, i] += fh


@kernel
def _exact_push(z: np.ndarray, push: np.ndarray, first: int, stride: int) -> float:
    """Visit the pairs (i, j > i) for i = first, first + stride, ... Return their part of W."""
    deep, n, total = len(z) == 3, z.shape[1], 0.0
    for i in range(first, n, stride):
        x, y, h = z[0, i], z[1, i], z[-1, i]
        fx = fy = fh = row_total = ZERO
        for j in range(np.uint64(i + 1), np.uint64(n)):
            dx, dy = x - z[0, j], y - z[1, j]
            dh = h - z[2, j] if deep else ZERO
            w = ONE / (ONE + dx * dx + dy * dy + dh * dh)
            row_total += w
            w *= w
            fx, fy, fh = fx + w * dx, fy + w * dy, fh + w * dh
            push[0, j] -= w * dx
            push[1, j] -= w * dy
            if deep:
                push[2, j] -= w * dh
        push[0, i] += fx
        push[1, i] += fy
        push[-1, i] += fh
        total += 2 * np.float64(row_total)
    return total
