"""Parametric t-SNE: an encoder trained on t-SNE's loss, so that it can map new rows (lesson 10)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from course_utils.loops.tracing import tf
from course_utils.loops.training import train
from course_utils.methods.gaps import GapCloser
from course_utils.methods.network import Blur, NetworkMapper, dense_network, keras, map_drawer
from course_utils.methods.tsne.affinities import choose_perplexity, joint_affinities
from course_utils.methods.tsne.forces import MAX_EXACT_POINTS, Forces, by_axis
from course_utils.numerics.inputs import limit_rows
from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.settings import check_choice
from course_utils.numerics.threads import workers
from course_utils.run import Run

PAIRS = 32_768  # neighbour pairs drawn from P; an epoch visits each once
PAIRS_PER_ROW = 50  # a small table needs no more than this
RARE_SHARE = 0.15  # rare, distant rows count for this share of the table, or they are hardly learnt
BATCH = 256
STRANGERS = 64  # rows of a batch against which the push is estimated


class ParametricTSNE(NetworkMapper):
    """A network that draws a t-SNE map, with the same P as `TSNE`.

    hidden: the sizes of the encoder's layers.
    epochs: passes over a sample of neighbour pairs.
    noise: how much to blur the input in training, which helps on new rows. 0 turns it off.
    metric: "euclidean", or "cosine" to compare only the rows' directions.

    After `fit`: `embedding_`; `kl_divergence_`; `run_`, whose frames are maps and whose losses are
    their KL divergences; and the Keras model `encoder_`, which works on scaled rows, with
    any wide gap before a rare class closed.
    """

    _close_gaps: GapCloser | None = None  # a pickled estimator may have none

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float | str = "auto",
        hidden: Sequence[int] = (128, 128, 64),
        epochs: int = 24,
        learning_rate: float = 0.01,
        noise: float = 0.6,
        random_state: Any = 0,
        metric: str = "euclidean",
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.noise = noise
        self.random_state = random_state
        self.metric = metric

    def _new_rows(self, X: Any) -> np.ndarray:
        rows = super()._new_rows(X)
        return self._close_gaps(rows) if self._close_gaps else rows

    def _limit_rows(self, X: Any) -> None:
        if self.n_components == 3:
            limit_rows(X, MAX_EXACT_POINTS, "3-D ParametricTSNE")
        super()._limit_rows(X)

    def _fit(self, X: np.ndarray, rng: np.random.Generator) -> None:
        check_choice("n_components", self.n_components, 1, 2, 3)
        self.perplexity_ = choose_perplexity(self.perplexity, len(X))
        X, pulled = self._scale_for_training(X)
        self.encoder_ = dense_network(X.shape[1], self.hidden, self.n_components, "relu", rng)
        self._close_gaps = GapCloser(pulled)
        inputs, pulled = self._close_gaps(X), self._close_gaps(pulled)
        blur = Blur(pulled, self.n_components, self.noise, rng)
        with workers(len(X)) as run_jobs:
            P = joint_affinities(Neighbours.among(X, self.metric), self.perplexity_, rng, run_jobs)
            run = self._train(
                [_look_up(pulled), blur, self.encoder_], inputs, P, rng, self._close_gaps.distant
            )
            forces = Forces(P, run_jobs)
            kl = [forces.kl_divergence(by_axis(z)) for z in run.path]
        self.run_ = replace(run, losses=np.array(kl))
        self.embedding_, self.kl_divergence_ = run.position.copy(), kl[-1]

    def _train(
        self, layers: list, X: np.ndarray, P: csr_array, rng: np.random.Generator, rare: np.ndarray
    ) -> Run:
        """`train` sees a pair of row numbers as the input, and the pair's number as the target."""
        pairs, loss = sample_pairs(P, min(PAIRS, PAIRS_PER_ROW * len(X)), rng, rare)
        return train(
            keras.Sequential(layers),
            loss,
            (pairs, np.arange(len(pairs))),
            self.epochs,
            BATCH,
            learning_rate=self.learning_rate,
            record=map_drawer(self.encoder_, X),
            anneal=True,
            frames=6,
            random_state=rng,
        )


def _look_up(X: np.ndarray) -> Any:
    """A layer that turns pairs of row numbers into the rows themselves: i, j, i, j, ..."""
    rows = tf.constant(X, tf.float32)
    return keras.layers.Lambda(lambda ij: tf.gather(rows, tf.cast(tf.reshape(ij, [-1]), tf.int32)))


def sample_pairs(
    P: csr_array, count: int, rng: np.random.Generator, rare: np.ndarray | None = None
) -> tuple[np.ndarray, Callable]:
    """Neighbour pairs (i, j) drawn with probability p_ij, and a loss on any batch of them.

    KL = -sum p_ij log w_ij + log W + constant. A plain mean over the pairs estimates the first
    term, and rows from different pairs estimate W. Each row marked `rare` counts as several.
    """
    chances, rows = P.data.astype(float), P.tocoo().row
    if rare is not None and rare.any():
        chances[rare[rows]] *= max(1, RARE_SHARE / rare.mean())
    drawn = rng.choice(P.nnz, count, p=chances / chances.sum())
    pairs = np.column_stack([rows[drawn], P.indices[drawn]])
    # A popular row is drawn more often, so it must count for less in W.
    rarity = (1 / (P.shape[0] * P.sum(axis=1)))[pairs].astype(np.float32)

    def loss(pair_numbers: Any, z: Any) -> Any:
        """z holds the batch's map points: i, j, i, j, ..."""
        batch = tf.cast(tf.reshape(pair_numbers, [-1]), tf.int32)
        ids, weights = tf.gather(pairs, batch), tf.gather(rarity, batch)
        left, right = z[0::2], z[1::2]
        pull = tf.reduce_mean(tf.math.log1p(tf.reduce_sum(tf.square(left - right), axis=1)))
        strangers = right[:STRANGERS]
        squared = (
            tf.reduce_sum(tf.square(left), axis=1, keepdims=True)
            + tf.reduce_sum(tf.square(strangers), axis=1)
            - 2 * tf.matmul(left, strangers, transpose_b=True)
        )
        # A row is no stranger to itself, nor to the neighbour that it was drawn with.
        counted = (ids[:, :1] != ids[:STRANGERS, 1]) & (batch[:, None] != batch[:STRANGERS])
        weight = tf.cast(counted, z.dtype) * weights[:, :1] * weights[:STRANGERS, 1]
        mean_w = tf.reduce_mean(weight / (1 + tf.nn.relu(squared)))
        return pull + tf.math.log(mean_w + 1e-12)  # in a tiny batch, no pair may count

    return pairs, loss
