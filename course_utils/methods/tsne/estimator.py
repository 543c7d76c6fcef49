"""TSNE: choose a start, then descend in two phases."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from course_utils.loops.descent import descend
from course_utils.methods.base import Mapper, check_choice, principal_components
from course_utils.methods.tsne.affinities import choose_perplexity, joint_affinities
from course_utils.methods.tsne.forces import MAX_EXACT_POINTS, Forces, by_axis
from course_utils.numerics.inputs import pull_in_outliers
from course_utils.numerics.threads import workers
from course_utils.run import check_settings

EXAGGERATION = 12
START_SPREAD = 1e-4


class TSNE(Mapper):
    """A map that keeps each row's nearest neighbours near (lessons 07 and 08).

    n_components: 1, 2 or 3.
    perplexity: roughly how many neighbours each row has. "auto" is 30, or less for few rows.
    init: start from PCA's map ("pca") or from noise ("random").
    steps: steps in all, the first fifth with the pull exaggerated. None is 350, and up to 1,000
        for a small table, where steps are cheap.

    After `fit`: `embedding_`, `kl_divergence_`, `perplexity_` and `run_`.
    """

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float | str = "auto",
        init: str = "pca",
        steps: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.init = init
        self.steps = steps
        self.random_state = random_state

    def transform(self, X: Any) -> np.ndarray:
        """Place each new row at the median of its five nearest fitted rows. The map stays still."""
        rows = self._new_rows(X)
        count = min(5, 1 + len(self._rows) // 5)
        search = NearestNeighbors(n_neighbors=count).fit(self._rows)
        return np.median(self.embedding_[search.kneighbors(rows)[1]], axis=1)

    def _most_rows(self) -> int:
        return MAX_EXACT_POINTS if self.n_components == 3 else super()._most_rows()

    def _fit(self, X: np.ndarray, rng: np.random.Generator) -> None:
        check_choice("n_components", self.n_components, 1, 2, 3)
        check_choice("init", self.init, "pca", "random")
        n = len(X)
        steps = min(1000, max(350, 600_000 // n)) if self.steps is None else self.steps
        check_settings(steps=(steps, 1))
        self.perplexity_ = choose_perplexity(self.perplexity, n)
        self._rows = X = self._learn_scale(X)
        with workers(n) as run_jobs:
            start = by_axis(self._start(X, rng))
            forces = Forces(joint_affinities(X, self.perplexity_, rng, run_jobs), run_jobs)
            phase = partial(descend, gains=True, may_rise=True)
            run = phase(
                partial(forces.objective, exaggeration=EXAGGERATION),
                start,
                n / (4 * EXAGGERATION),
                steps // 5,
                momentum=0.8,
                gradient=partial(forces.gradient, exaggeration=EXAGGERATION),
                frames=15,
            )
            run += phase(
                forces.objective,
                # Without clusters to gather, exaggeration can crush an axis down to rounding error.
                run.position + start / 100,
                n / 2,
                steps - steps // 5,
                momentum=0.9,
                gradient=forces.gradient,
                frames=30,
            )
            run.losses[-1] = self.kl_divergence_ = forces.kl_divergence(run.position)
        self.run_ = replace(run, path=run.path[:, : self.n_components].transpose(0, 2, 1))
        self.embedding_ = self.run_.position.astype(float, order="C")

    def _start(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        noise = rng.normal(0, START_SPREAD, (len(X), self.n_components))
        if self.init == "random":
            return noise
        shadow = principal_components(pull_in_outliers(X), self.n_components)
        # A little noise, or rows with one shadow would never part.
        return shadow * (START_SPREAD / shadow[:, 0].std()) + noise / 100
