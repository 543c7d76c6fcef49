"""What the two network estimators share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.loops.tracing import graph, tf
from course_utils.methods.base import Mapper
from course_utils.methods.starts import principal_components
from course_utils.numerics.inputs import as_numbers, as_rows
from course_utils.numerics.scaling import pull_in_strays, typical_size
from course_utils.numerics.settings import check_choice, check_count

keras = tf.keras
STOCK_NUMBERS = 4_000_000  # a wide table gets fewer rows of noise
FEWEST_STOCK_ROWS, MOST_STOCK_ROWS = 32, 4096
CHUNK = 16_384  # rows that pass through a network at a time


class NetworkMapper(Mapper):
    """An estimator whose map is drawn by the Keras model `encoder_`."""

    encoder_: Any

    def transform(self, X: Any) -> np.ndarray:
        """Encode rows, shape (rows, columns), as points on the map."""
        rows = self._new_rows(X)
        return apply(self.encoder_, rows)

    def _read(self, X: Any, least_rows: int = 1) -> np.ndarray:
        # A network needs a row's own numbers: distances will not do, and nor will sparse rows.
        check_choice("metric", self.metric, "euclidean", "cosine")
        rows = as_numbers(X, least_rows)
        return as_rows(rows, "cosine") if self.metric == "cosine" else rows

    def _scale_for_training(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scaled rows; and the same with any stray pulled in, to train on."""
        X = self._learn_scale(X)
        pulled = pull_in_strays(X)
        # A rare, distant class is trained on where it lies, so it must count in the scale.
        size = typical_size(np.linalg.norm(pulled, axis=1), X.shape[1])
        self.scale_ *= size
        X /= size
        return X, X if pulled is X else pulled / size

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags

    def __setstate__(self, stored: dict) -> None:
        super().__setstate__(stored)
        if hasattr(self, "run_"):  # it may have been pickled without its unit
            self.run_ = replace(self.run_, unit="epoch")


def dense_network(
    inputs: int, hidden: Sequence[int], outputs: int, activation: str, rng: np.random.Generator
) -> Any:
    """Hidden layers with the activation, then a linear layer. `rng` alone decides the weights."""
    if not isinstance(hidden, Sequence):
        raise ValueError(f"hidden must list the layers' sizes, such as (64, 32), not {hidden!r}.")
    layers = [keras.Input((inputs,))]
    for depth, units in enumerate([*hidden, outputs]):
        check_count("hidden", units, least=1)
        start = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31)))
        bend = activation if depth < len(hidden) else None
        layers.append(keras.layers.Dense(int(units), bend, kernel_initializer=start))
    return keras.Sequential(layers)


class Blur(keras.layers.Layer):  # type: ignore[name-defined]
    """Add noise to each row during training only, so that rows cannot be learnt by heart.

    `noise` is measured against what PCA leaves unexplained: data that is nearly flat gets little.
    """

    def __init__(
        self, X: np.ndarray, n_components: int, noise: float, rng: np.random.Generator
    ) -> None:
        if not 0 <= noise < 1:
            raise ValueError(f"noise must be at least 0 and below 1, not {noise!r}.")
        super().__init__()
        explained = principal_components(X, n_components).var(axis=0).sum() / X.shape[1]
        left_over = np.sqrt(np.clip(X.var(axis=0).mean() - explained, 0, 1))
        # Picking rows from a stock of noise is several times faster than drawing new numbers.
        self.choices = int(np.clip(STOCK_NUMBERS // X.shape[1], FEWEST_STOCK_ROWS, MOST_STOCK_ROWS))
        stock = rng.standard_normal((self.choices, X.shape[1]), np.float32)
        self.stock = tf.constant(stock * np.float32(noise * left_over))
        self.seed = keras.random.SeedGenerator(int(rng.integers(2**31)))

    def call(self, rows: Any, training: bool = False) -> Any:
        if not training:
            return rows
        picks = keras.random.randint(tf.shape(rows)[:1], 0, self.choices, seed=self.seed)
        return rows + tf.gather(self.stock, picks)


def map_drawer(encoder: Any, X: np.ndarray) -> Callable:
    """A `record` for `train` that gives the map of X. One graph serves every frame."""
    encode = graph(lambda rows: encoder(rows), tf.TensorSpec([None, X.shape[1]]))
    return lambda _model: apply(encode, X)


def apply(network: Any, rows: np.ndarray) -> np.ndarray:
    """Run the rows through a network, a few thousand at a time."""
    chunks = np.array_split(rows.astype(np.float32), 1 + len(rows) // CHUNK)
    return np.concatenate([network(chunk) for chunk in chunks], dtype=float)
