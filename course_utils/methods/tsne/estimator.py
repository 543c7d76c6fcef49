"""TSNE: choose a start, then descend in two phases."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from course_utils.loops.descent import descend
from course_utils.methods.base import Mapper
from course_utils.methods.starts import classical_mds, principal_components
from course_utils.methods.tsne.affinities import choose_perplexity, joint_affinities
from course_utils.methods.tsne.forces import MAX_EXACT_POINTS, Forces, by_axis
from course_utils.numerics.inputs import MAX_PAIRED_ROWS, ZERO_WITHIN, check_distances, limit_rows
from course_utils.numerics.neighbours import MAX_SPARSE_ROWS, Neighbours
from course_utils.numerics.rows import Rows
from course_utils.numerics.scaling import pull_in_outliers
from course_utils.numerics.settings import check_choice, check_count
from course_utils.numerics.threads import workers
from course_utils.run import Run

EXAGGERATION = 12
START_SPREAD = 1e-4
FEWEST_STEPS, MOST_STEPS = 350, 1000
ROW_STEPS = 600_000  # between those limits, rows times steps
ANCHORS = 5  # fitted rows that place a new one


class TSNE(Mapper):
    """A map that keeps each row's nearest neighbours near (lessons 07 and 08).

    n_components: 1, 2 or 3.
    perplexity: roughly how many neighbours each row has. "auto" is 30, or less for few rows.
    init: start from PCA's map ("pca") or from noise ("random").
    steps: steps in all, the first fifth with the pull exaggerated. None is 350, and up to 1,000
        for a small table, where steps are cheap.
    metric: "euclidean"; "cosine" to compare only the rows' directions; or "precomputed" for a
        square table of distances, when `transform` takes distances to the fitted rows.

    After `fit`: `embedding_`, `kl_divergence_`, `perplexity_` and `run_`.
    """

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float | str = "auto",
        init: str = "pca",
        steps: int | None = None,
        random_state: Any = 0,
        metric: str = "euclidean",
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.init = init
        self.steps = steps
        self.random_state = random_state
        self.metric = metric

    def transform(self, X: Any) -> np.ndarray:
        """Place each new row at the median of its five nearest fitted rows. The map stays still."""
        rows = self._new_rows(X)
        if self.metric == "precomputed" and rows.min() < -ZERO_WITHIN:
            raise ValueError("Distances cannot be negative. Turn similarities into distances.")
        count = min(ANCHORS, 1 + len(self.embedding_) // ANCHORS)  # a tiny map has few to spare
        anchors = Neighbours.among(self._rows, self.metric).of_points(rows, count)
        return np.median(self.embedding_[anchors], axis=1)

    def _limit_rows(self, X: Any) -> None:
        if self.metric == "precomputed":
            limit_rows(X, MAX_PAIRED_ROWS, "TSNE of precomputed distances")
        if self.n_components == 3:
            limit_rows(X, MAX_EXACT_POINTS, "3-D TSNE")
        if issparse(X):
            limit_rows(X, MAX_SPARSE_ROWS, "TSNE of a sparse table")
        super()._limit_rows(X)

    def _fit(self, X: Rows, rng: np.random.Generator) -> None:
        check_choice("n_components", self.n_components, 1, 2, 3)
        check_choice("init", self.init, "pca", "random")
        n, steps = X.shape[0], self.steps
        if steps is None:
            steps = min(MOST_STEPS, max(FEWEST_STEPS, ROW_STEPS // n))
        check_count("steps", steps, least=1)
        self.perplexity_ = choose_perplexity(self.perplexity, n)
        if self.metric == "precomputed":
            self.centre_, self.scale_ = np.zeros(n), check_distances(X)
            X = X / self.scale_
            self._rows = np.empty((n, 0))  # new rows will bring their own distances
        else:
            self._rows = X = self._learn_scale(X)

        with workers(n) as run_jobs:
            start = by_axis(self._start(X, rng))
            P = joint_affinities(Neighbours.among(X, self.metric), self.perplexity_, rng, run_jobs)
            forces = Forces(P, run_jobs)
            del P  # the forces hold what they need of it, and it is large
            run = _two_phases(forces, start, steps)
            run.losses[-1] = self.kl_divergence_ = forces.kl_divergence(run.position)
        self.run_ = replace(run, path=run.path[:, : self.n_components].transpose(0, 2, 1))
        self.embedding_ = self.run_.position.astype(float, order="C")

    def _start(self, X: Rows, rng: np.random.Generator) -> np.ndarray:
        noise = rng.normal(0, START_SPREAD, (X.shape[0], self.n_components))
        if self.init == "random":
            return noise
        if self.metric == "precomputed":
            shadow = classical_mds(np.square(X, dtype=np.float32), self.n_components, rng)
        else:
            shadow = principal_components(pull_in_outliers(X), self.n_components)
        # A little noise, or rows with one shadow would never part.
        return shadow * (START_SPREAD / shadow[:, 0].std()) + noise / 100


def _two_phases(forces: Forces, start: np.ndarray, steps: int) -> Run:
    """Gather the clusters with an exaggerated pull, then let them open out.

    Each p is about 1 / n, and so is the gradient. So the learning rates grow with n.
    """
    n, early_steps = start.shape[1], steps // 5
    phase = partial(descend, gains=True, may_rise=True)
    early = phase(
        partial(forces.objective, exaggeration=EXAGGERATION),
        start,
        learning_rate=n / (4 * EXAGGERATION),
        steps=early_steps,
        momentum=0.8,
        gradient=partial(forces.gradient, exaggeration=EXAGGERATION),
        frames=15,
    )
    return early + phase(
        forces.objective,
        # Without clusters to gather, exaggeration can crush an axis down to rounding error.
        early.position + start / 100,
        learning_rate=n / 2,
        steps=steps - early_steps,
        momentum=0.9,
        gradient=forces.gradient,
        frames=30,
    )
