"""A Keras model's loss, as `fit` counts it: the caller's loss, plus the model's own penalties."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.loops.tracing import graph, tf

CHUNK = 8192  # rows at a time, when the loss on a whole data set is measured


class ModelLoss:
    """x and y show what rows look like."""

    def __init__(self, model: Any, loss: Callable | str, x: Any, y: Any, batch_size: int) -> None:
        self.model, self.loss = model, tf.keras.losses.get(loss)
        masked = getattr(model(x[:1]), "_keras_mask", None) is not None
        if masked and not isinstance(self.loss, tf.keras.losses.Loss):
            self.loss = _KerasLoss(self.loss)
        # These can depend on the size of a batch, so they are measured in batches of that size.
        summed = getattr(self.loss, "reduction", None) == "sum"
        self.chunk = batch_size if model.losses or masked or summed else CHUNK
        any_rows = [tf.TensorSpec([None, *part.shape[1:]], part.dtype) for part in (x, y)]
        try:
            self._on_chunk = graph(self.on_batch, *any_rows)
        except (NotImplementedError, tf.errors.OperatorNotAllowedInGraphError) as error:
            raise TypeError(
                "Write the loss and the model in TensorFlow operations. NumPy's have no tape, and "
                "Python's `if` cannot test a tensor in a graph: use tf.where."
            ) from error

    def on_batch(self, x: Any, y: Any, training: bool = False) -> Any:
        return self._of(y, self.model(x, training=training))

    def on_all(self, x: Any, y: Any) -> float:
        if len(x) <= self.chunk:
            return float(self._on_chunk(x, y))
        parts = [slice(first, first + self.chunk) for first in range(0, len(x), self.chunk)]
        losses = [float(self._on_chunk(x[part], y[part])) for part in parts]
        return float(np.average(losses, weights=[len(range(len(x))[part]) for part in parts]))

    def landmarks(self, x: Any, y: Any) -> tuple[float, float]:
        """Two losses to measure others by: of predicting zero, and of some other prediction.

        The other is nearly perfect if the targets have the predictions' shape, else shaken.
        """
        x, y = x[: self.chunk], y[: self.chunk]
        y_hat = self.model(x)
        if y.shape == y_hat.shape:
            other = y + (y_hat - y) / 1000  # a perfect one could mean the logarithm of zero
        else:
            other = y_hat + np.random.default_rng(0).normal(size=y_hat.shape)
        return float(self._of(y, tf.zeros_like(y_hat))), float(self._of(y, other))

    def _of(self, y: Any, y_hat: Any) -> Any:
        value = tf.reduce_mean(self.loss(y, y_hat))
        # Regularisers, and whatever the layers gave to add_loss in the latest call.
        for penalty in self.model.losses:
            value += tf.reduce_sum(tf.cast(penalty, value.dtype))
        return value


class _KerasLoss(tf.keras.losses.Loss):  # type: ignore[name-defined]
    """A plain function as a Keras loss, which leaves out the predictions that are masked."""

    def __init__(self, function: Callable) -> None:
        super().__init__(name="loss")
        self.call = function
