"""The TensorFlow loop: every network in the course runs on `train`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.loops.tracing import graph, tf, without_rewriting
from course_utils.reporting import progress_bar
from course_utils.run import Diverged, Run, check_settings, steps_to_record

CHUNK = 8192  # rows at a time, when the loss on a whole data set is measured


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
    check_settings(
        learning_rate, epochs=(epochs, 0), batch_size=(batch_size, 1), frames=(frames, 2)
    )
    if not isinstance(model, tf.keras.Model | tf.keras.layers.Layer):
        raise TypeError(f"train needs a Keras model, such as keras.Sequential, not {model!r}.")
    loss_of = tf.keras.losses.get(loss)
    sets = [_tensors(model, data, "data")]
    if validation is not None:
        sets.append(_tensors(model, validation, "validation"))

    def batch_loss(x: Any, y: Any, training: bool = False) -> Any:
        return tf.reduce_mean(loss_of(y, model(x, training=training))) + sum(model.losses)

    any_rows = [tf.TensorSpec([None, *part.shape[1:]], part.dtype) for part in sets[0]]
    try:
        measure = graph(batch_loss, *any_rows)
    except NotImplementedError as error:
        raise TypeError("Write the loss in TensorFlow operations: NumPy's have no tape.") from error
    epoch = _compile_epoch(model, batch_loss, *sets[0], batch_size)

    def whole_loss(x: Any, y: Any) -> float:
        if len(x) <= CHUNK:
            return float(measure(x, y))
        chunks = [(x[i : i + CHUNK], y[i : i + CHUNK]) for i in range(0, len(x), CHUNK)]
        return sum(whole_loss(*chunk) * len(chunk[0]) for chunk in chunks) / len(x)

    def snapshot() -> np.ndarray:
        return np.array(record(model)) if record else np.empty(0)

    def run() -> Run:
        table = np.array(losses).T
        held_out = None if validation is None else table[1]
        return Run(np.array(steps), np.array(path), table[0], False, held_out, "epoch")

    steps, path, losses = [0], [snapshot()], [[whole_loss(*pair) for pair in sets]]
    if not np.isfinite(losses).all():
        raise ValueError(
            "The loss is NaN or infinite before training. Check it, and scale the data."
        )
    # Adam's steps are bounded, so its loss jumps high and stays there; it seldom overflows.
    # High means far worse than both the untrained model and a model that predicts zero.
    x, y = (part[:CHUNK] for part in sets[0])
    blank = float(tf.reduce_mean(loss_of(y, tf.zeros_like(model(x)))))
    ceiling = 10 * np.nanmax(np.abs([losses[0][0], blank]))

    first_weights, rng = model.get_weights(), np.random.default_rng(random_state)
    to_record = steps_to_record(epochs, frames, path[0].size)
    with progress_bar(epochs, "epoch") as bar:
        for step in range(1, epochs + 1):
            rate = learning_rate * (np.cos(np.pi / 2 * (step - 1) / epochs) ** 2 if anneal else 1)
            epoch(rng.permutation(len(sets[0][0])), np.float64(rate))
            bar.update()
            if step not in to_record:
                continue
            now = [whole_loss(*pair) for pair in sets]
            if finite := np.isfinite(now).all():
                steps.append(step)
                path.append(snapshot())
                losses.append(now)
            recent = [frame[0] for frame in losses[-1 if step == epochs else -10 :]]
            if not finite or min(recent) > ceiling:
                model.set_weights(first_weights)
                raise Diverged(
                    f"Training diverged at epoch {step} with learning rate {learning_rate:g}: the "
                    f"loss went from {losses[0][0]:.3g} to {now[0]:.3g}. Use a smaller learning "
                    "rate, scale the data, or look for a square root or logarithm of zero.",
                    run(),
                )
    return run()


def _compile_epoch(model: Any, batch_loss: Callable, x: Any, y: Any, batch_size: int) -> Callable:
    """A whole epoch as one TensorFlow graph, so that Python is not called between batches."""
    weights = [variable.value for variable in model.trainable_variables]
    # Adam keeps running means of each gradient and of its square.
    means = [[tf.Variable(tf.zeros_like(w)) for _ in range(2)] for w in weights]
    count = tf.Variable(0.0, dtype=tf.float64)

    def one_step(first: Any, order: Any, rate: Any) -> tuple:
        rows = order[first : first + batch_size]
        with tf.GradientTape() as tape:
            value = batch_loss(tf.gather(x, rows), tf.gather(y, rows), training=True)
        gradients = tape.gradient(value, weights)
        if all(gradient is None for gradient in gradients):
            raise ValueError(
                "The loss does not depend on the weights. Compute it from y_hat in tf."
            )
        t = count.assign_add(1)
        settings = {"lr": rate, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-7}
        settings |= {"beta1_power": 0.9**t, "beta2_power": 0.999**t}
        settings = {name: tf.cast(value, weights[0].dtype) for name, value in settings.items()}
        for w, (m, v), gradient in zip(weights, means, gradients, strict=True):
            if gradient is not None:
                # One operation for a whole update, where Keras's Adam builds a dozen.
                tf.raw_ops.ResourceApplyAdam(
                    var=w.handle, m=m.handle, v=v.handle, grad=gradient, **settings
                )
        return first + batch_size, order, rate

    def epoch(order: Any, rate: Any) -> None:
        tf.while_loop(lambda first, *_: first < len(x), one_step, (0, order, rate))

    return graph(epoch, tf.TensorSpec([len(x)], tf.int64), tf.TensorSpec([], tf.float64))


def _tensors(model: Any, data: Any, name: str) -> tuple[Any, Any]:
    """(x, y) as finite float tensors, with y in the shape of the model's predictions."""
    try:
        x, y = (
            np.asarray(part, float) for part in (data if isinstance(data, tuple) else [data] * 2)
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be x or (x, y), with numbers and no text: {error}") from None
    if x.shape[:1] != y.shape[:1] or not x.ndim or not x.size:
        raise ValueError(f"In {name}, x {x.shape} and y {y.shape} need the same rows, one or more.")
    if not (np.abs(x).max() < 1e38 and np.abs(y).max() < 1e38):
        raise ValueError(f"{name} holds NaN, infinity or a huge number. Drop or fill those rows.")
    x = tf.constant(x[:, None] if x.ndim == 1 else x, model.dtype)
    try:
        predicted = tuple(model(x[:1]).shape[1:])
    except ValueError as error:
        raise ValueError(
            f"The model cannot take x of shape {x.shape}. Match its Input to x's columns."
        ) from error
    if y[0].size > np.prod(predicted) == 1:
        raise ValueError(
            f"The targets have shape {y.shape}, but the model predicts one number for each row. "
            "Give data as (x, y), and the last layer one unit for each column of y."
        )
    # Left alone, (n,) minus (n, 1) would broadcast to (n, n) and train towards the mean.
    if y[0].size == np.prod(predicted):
        y = y.reshape(-1, *predicted)
    return x, tf.constant(y, model.dtype)
