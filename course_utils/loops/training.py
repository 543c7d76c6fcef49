"""The TensorFlow loop: every network in the course runs on `train`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.loops.adam import Adam
from course_utils.loops.model_checks import check_model, check_weights, tensors_for
from course_utils.loops.model_loss import ModelLoss
from course_utils.loops.recording import Recorder
from course_utils.loops.tracing import forget_custom_gradients, graph, tf, without_rewriting
from course_utils.numerics.settings import check_count, check_learning_rate
from course_utils.reporting import progress_bar
from course_utils.run import Diverged, Run

TOO_HIGH = 10  # times worse than both the untrained model and one that predicts zero


@without_rewriting()
def train(
    model: Any,
    loss: Callable | str,
    data: Any,
    epochs: int = 100,
    batch_size: int = 256,
    *,
    learning_rate: float = 0.001,
    anneal: bool = False,
    validation: Any = None,
    record: Callable[[Any], Any] | None = None,
    frames: int = 101,
    random_state: Any = 0,
) -> Run:
    """Fit a Keras model by Adam on shuffled mini-batches, and return the `Run`, counted in epochs.

    loss: `loss(y, y_hat)` in TensorFlow operations, or the name of a Keras loss, such as "mse".
    anneal: lower the learning rate smoothly to zero over the run, so that the weights settle.
    data, validation: `(x, y)`, or `x` alone when the target is the input.
    record: model -> array, such as the latent map. Its values become `run.path`.
    frames: the most epochs at which to measure the losses and call `record`.

    If it diverges, the model gets its first weights back and `Diverged` is raised.
    """
    check_learning_rate(learning_rate)
    check_count("epochs", epochs, least=0)
    check_count("batch_size", batch_size, least=1)
    check_model(model, learning_rate)
    x, y = tensors_for(model, data, "data")
    held_out = [] if validation is None else [tensors_for(model, validation, "validation")]
    check_weights(model)
    model_loss = ModelLoss(model, loss, x, y, batch_size)
    one_epoch = _compile_epoch(model, model_loss, x, y, batch_size)

    def measure() -> list[float]:
        return [model_loss.on_all(*rows) for rows in [(x, y), *held_out]]

    def snapshot() -> np.ndarray:
        return np.array(record(model)) if record else np.empty(0)

    start, losses = snapshot(), measure()
    recorder = Recorder(epochs, frames, start.size, unit="epoch")
    referee = _Referee(model, recorder, learning_rate, losses, model_loss.landmarks(x, y))
    recorder.note(0, start, *losses)
    rng = np.random.default_rng(random_state)

    with progress_bar(epochs, "epoch") as bar:
        for epoch in range(1, epochs + 1):
            share = np.cos(np.pi / 2 * (epoch - 1) / epochs) ** 2 if anneal else 1
            one_epoch(rng.permutation(len(x)), np.float64(share * learning_rate))
            bar.update()
            if recorder.wants(epoch):
                losses = measure()
                if np.isfinite(losses).all():
                    recorder.note(epoch, snapshot(), *losses)
                referee.check(epoch, losses, last=epoch == epochs)
    return recorder.run()


def _compile_epoch(model: Any, loss: ModelLoss, x: Any, y: Any, batch_size: int) -> Callable:
    """A whole epoch as one TensorFlow graph, so that Python is not called between batches."""
    adam = Adam(model.trainable_variables)

    def one_step(first: Any, order: Any, rate: Any) -> tuple:
        rows = order[first : first + batch_size]
        with tf.GradientTape() as tape:
            value = loss.on_batch(tf.gather(x, rows), tf.gather(y, rows), training=True)
        adam.step(tape.gradient(value, adam.weights), rate)
        forget_custom_gradients()
        return first + batch_size, order, rate

    def epoch(order: Any, rate: Any) -> None:
        tf.while_loop(lambda first, *_: first < len(x), one_step, (0, order, rate))

    return graph(epoch, tf.TensorSpec([len(x)], tf.int64), tf.TensorSpec([], tf.float64))


class _Referee:
    """Adam's steps are bounded, so when it diverges its loss jumps high and stays there.

    It often comes down again, so a loss that is high but finite is judged only at the end.
    """

    def __init__(
        self, model: Any, recorder: Recorder, rate: float, first: list[float], landmarks: tuple
    ) -> None:
        if not np.isfinite(first).all():
            raise ValueError(
                "The loss is NaN or infinite before training. Check it, and scale the data."
            )
        self.model, self.recorder, self.rate = model, recorder, rate
        self.first_weights = model.get_weights()
        self.first_loss = first[0]
        # Heights count from the lowest known loss, so a constant added to the loss changes nothing.
        low, high = np.nanmin([first[0], *landmarks]), np.nanmax([first[0], *landmarks])
        self.ceiling = low + TOO_HIGH * (high - low) if high > low else np.inf

    def check(self, epoch: int, losses: list[float], last: bool) -> None:
        if np.isfinite(losses).all() and (not last or losses[0] <= self.ceiling):
            return
        self.model.set_weights(self.first_weights)
        raise Diverged(
            f"Training diverged at epoch {epoch} with learning rate {self.rate:g}: the loss went "
            f"from {self.first_loss:.3g} to {losses[0]:.3g}. Use a smaller learning rate, scale "
            "the data, or look for a square root or logarithm of zero.",
            self.recorder.run(),
        )
