"""An autoencoder: squeeze each row through a few numbers, and rebuild it (lesson 09)."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from course_utils.loops.training import train
from course_utils.methods.base import FAR_OUTSIDE
from course_utils.methods.network import (
    Blur,
    NetworkMapper,
    apply,
    dense_network,
    keras,
    map_drawer,
)
from course_utils.numerics.inputs import as_numbers
from course_utils.numerics.settings import check_count

USUAL_STEPS = 2400
FEWEST_EPOCHS, MOST_EPOCHS = 10, 1000


class Autoencoder(NetworkMapper):
    """An encoder and a mirror-image decoder, trained together on the squared error.

    hidden: the sizes of the encoder's layers.
    epochs: passes over the data. None makes about 2,400 steps in all, whatever the rows.
    noise: how much to blur the input in training, which helps on new rows. 0 turns it off.

    After `fit`: `embedding_`; `run_`, whose frames are maps and whose losses are in the data's
    units, squared; and the Keras models `encoder_` and `decoder_`, which work on scaled rows.
    """

    def __init__(
        self,
        n_components: int = 2,
        hidden: Sequence[int] = (96, 48, 24),
        epochs: int | None = None,
        batch_size: int = 256,
        learning_rate: float = 0.015,
        activation: str = "silu",
        noise: float = 0.7,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.hidden = hidden
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.activation = activation
        self.noise = noise
        self.random_state = random_state

    def inverse_transform(self, Z: Any) -> np.ndarray:
        """Decode points on the map as rows, in the data's units."""
        check_is_fitted(self)
        Z = as_numbers(Z, name="Z")
        if Z.shape[1] != self.embedding_.shape[1] or np.abs(Z).max() > FAR_OUTSIDE:
            raise ValueError(f"Z must hold points on the map, in {self.n_components} columns.")
        return apply(self.decoder_, Z) * self.scale_ + self.centre_

    def _fit(self, X: np.ndarray, rng: np.random.Generator) -> None:
        X, rows = self._scale_for_training(X)
        columns, codes = X.shape[1], self.n_components
        self.encoder_ = dense_network(columns, self.hidden, codes, self.activation, rng)
        self.decoder_ = dense_network(codes, self.hidden[::-1], columns, self.activation, rng)
        blur = Blur(rows, codes, self.noise, rng)
        run = train(
            keras.Sequential([blur, *self.encoder_.layers, *self.decoder_.layers]),
            lambda y, y_hat: keras.ops.square(y_hat - y),
            rows,
            self._count_epochs(len(X)),
            self.batch_size,
            learning_rate=self.learning_rate,
            record=map_drawer(self.encoder_, X),
            anneal=True,
            validation=None if rows is X else X,  # the loss reported counts strays in full
            frames=25,
            random_state=rng,
        )
        losses = run.losses if run.validation_losses is None else run.validation_losses
        self.run_ = replace(run, losses=losses * self.scale_ * self.scale_, validation_losses=None)
        self.embedding_ = self.run_.position.copy()

    def _count_epochs(self, rows: int) -> int:
        if self.epochs is not None:
            return self.epochs
        check_count("batch_size", self.batch_size, least=1)
        batches = math.ceil(rows / self.batch_size)
        return min(MOST_EPOCHS, max(FEWEST_EPOCHS, USUAL_STEPS // batches))
