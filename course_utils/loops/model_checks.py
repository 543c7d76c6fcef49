"""What `train` can take. Whatever it cannot honour as Keras's `fit` would, it refuses by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_utils.loops.tracing import tf

keras = tf.keras
LARGEST = float(np.finfo(np.float32).max)


def check_model(model: Any, learning_rate: float) -> None:
    if not isinstance(model, keras.layers.Layer):
        raise TypeError(f"train needs a Keras model, such as keras.Sequential, not {model!r}.")
    if beyond := [*_beyond_train(model)]:
        raise ValueError(f"train cannot honour {', or '.join(beyond)}. Use the model's own fit.")
    if settings := [*_compiled_settings(model, learning_rate)]:
        raise ValueError(
            f"The model was compiled with {', '.join(settings)}, but train uses plain Adam with "
            f"learning_rate={learning_rate:g}. Use the model's own fit, or first drop those "
            "settings with model.compile(optimizer=None)."
        )


def _beyond_train(model: Any) -> Iterator[str]:
    if isinstance(model, keras.Model):
        for method in ("train_step", "test_step", "compute_loss"):
            own = getattr(getattr(model, method), "__func__", None)
            if own is not getattr(keras.Model, method):
                yield f"a custom {method}"
        if len(getattr(model, "inputs", None) or ()) > 1:
            yield "several inputs"
        if getattr(model, "run_eagerly", False):
            yield "run_eagerly"
        if model.distribute_strategy is not tf.distribute.get_strategy():
            yield "a distribution strategy"
    for layer in model._flatten_layers():  # `layers` leaves out those inside other layers
        if getattr(layer, "stateful", False):
            yield f"the stateful layer {layer.name!r}"
        if layer.compute_dtype in ("float16", "bfloat16") or layer.quantization_mode:
            yield f"the reduced precision {layer.dtype_policy.name!r} of {layer.name!r}"
            return  # as a rule every layer has it


def _compiled_settings(model: Any, learning_rate: float) -> Iterator[str]:
    """What `compile` asked for that would make `fit` move the weights in another way."""
    if not getattr(model, "compiled", False):
        return
    if model.get_compile_config().get("loss_weights") is not None:
        yield "loss_weights"
    if model.optimizer is None:
        return
    if type(model.optimizer) is not keras.optimizers.Adam:
        yield f"the optimizer {type(model.optimizer).__name__}"
        return
    plain = keras.optimizers.Adam(float(learning_rate), name=model.optimizer.name).get_config()
    for name, value in model.optimizer.get_config().items():
        if value != plain[name]:
            yield f"{name}={value:g}" if isinstance(value, float) else f"its own {name}"


def tensors_for(model: Any, data: Any, name: str) -> tuple[Any, Any]:
    """(x, y) as finite float tensors, with y in the shape and type of the model's predictions."""
    x, y = _arrays(data, name)
    x = tf.constant(x[:, None] if x.ndim == 1 else x, model.dtype)
    prediction = _first_prediction(model, x)
    shape = tuple(prediction.shape[1:])
    if np.prod(shape) == 1 and y[0].size > 1:
        raise ValueError(
            f"The targets have shape {y.shape}, but the model predicts one number for each row. "
            "Give data as (x, y), and the last layer one unit for each column of y."
        )
    # Left alone, (n,) minus (n, 1) would broadcast to (n, n) and train towards the mean.
    if y[0].size == np.prod(shape):
        y = y.reshape(-1, *shape)
    return x, tf.constant(y, prediction.dtype)


def _arrays(data: Any, name: str) -> tuple[np.ndarray, np.ndarray]:
    pair = data if isinstance(data, tuple) else (data, data)
    if len(pair) == 3:
        raise ValueError(f"train cannot honour sample weights in {name}. Use the model's own fit.")
    try:
        x, y = (np.asarray(part, float) for part in pair)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be x or (x, y), with numbers and no text: {error}") from None
    if x.shape[:1] != y.shape[:1] or not x.ndim or not x.size:
        raise ValueError(f"In {name}, x {x.shape} and y {y.shape} need the same rows, one or more.")
    if not (np.abs(x).max() < LARGEST and np.abs(y).max() < LARGEST):
        raise ValueError(f"{name} holds NaN, infinity or a huge number. Drop or fill those rows.")
    return x, y


def check_weights(model: Any) -> None:
    """A model may have no weights until its first call, so this check comes after that."""
    if not model.trainable_variables:
        raise ValueError("The model has no trainable weights. Set trainable = True on a layer.")
    if any(variable.overwrite_with_gradient for variable in model.trainable_variables):
        raise ValueError("train cannot honour overwrite_with_gradient. Use the model's own fit.")


def _first_prediction(model: Any, x: Any) -> Any:
    try:
        prediction = model(x[:1])
    except ValueError as error:
        raise ValueError(
            f"The model cannot take x of shape {x.shape}. Match its Input to x's columns."
        ) from error
    if tf.nest.is_nested(prediction):
        raise ValueError(
            "train cannot honour several outputs, or outputs in a list or dict. Join them with "
            "keras.layers.Concatenate, or use the model's own fit."
        )
    return prediction
