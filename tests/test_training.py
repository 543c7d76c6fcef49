import os
import subprocess
import sys

import numpy as np
import pytest

from course_utils import Diverged, datasets, load_tensorflow, train

tf = load_tensorflow()
keras = tf.keras
X = np.random.default_rng(0).normal(size=(100, 3))
Y = X @ [1.0, -2.0, 0.5] + 3


def squared(y, y_hat):
    return tf.square(y_hat - y)


def network(*sizes, **options):
    start = keras.initializers.GlorotUniform(seed=0)
    hidden = [keras.layers.Dense(n, "elu", kernel_initializer=start, **options) for n in sizes[:-1]]
    last = keras.layers.Dense(sizes[-1], kernel_initializer=start)
    return keras.Sequential([keras.Input((3,)), *hidden, last])


def test_agrees_with_keras_fit():
    ours, theirs = (network(5, 1, kernel_regularizer="l2") for _ in range(2))
    run = train(ours, "mse", (X, Y), 20, 100, learning_rate=0.01, validation=(X[:9], Y[:9]))
    theirs.compile(keras.optimizers.Adam(0.01), "mse")
    history = theirs.fit(X, Y, 100, 20, verbose=0, validation_data=(X[:9], Y[:9])).history
    for a, b in zip(ours.get_weights(), theirs.get_weights(), strict=True):
        np.testing.assert_allclose(a, b, atol=1e-4)
    # Keras reports the loss before an epoch's step, and the validation loss after it.
    np.testing.assert_allclose(run.losses[:-1], history["loss"], rtol=1e-4)
    np.testing.assert_allclose(run.validation_losses[1:], history["val_loss"], rtol=1e-4)


@pytest.mark.parametrize("y", [Y, Y[:, None], list(Y)])
def test_flat_targets_do_not_broadcast(y):
    model = network(1)
    train(model, squared, (X, y), 150, 32, learning_rate=0.05)
    np.testing.assert_allclose(model.get_weights()[0][:, 0], [1, -2, 0.5], atol=0.01)


def test_each_loss_belongs_to_its_frame(monkeypatch):
    monkeypatch.setattr("course_utils.loops.model_loss.CHUNK", 30)
    run = train(network(2, 3), squared, X, 40, 16, record=lambda model: model(X), frames=6)
    assert (len(run.steps), run.steps[0], run.steps[-1]) == (6, 0, 40)
    np.testing.assert_allclose(run.losses, np.mean((run.path - X) ** 2, axis=(1, 2)), rtol=1e-5)


@pytest.mark.parametrize("layer", ["Dropout", "BatchNormalization", "Conv1D", "LSTM"])
def test_other_kinds_of_layer(layer):
    keras.utils.set_random_seed(0)
    arguments = {"Dropout": [0.1], "Conv1D": [4, 2], "LSTM": [8]}.get(layer, [])
    middle = getattr(keras.layers, layer)(*arguments)
    ends = keras.layers.Reshape((3, 1)), keras.layers.Flatten(), keras.layers.Dense(1)
    model = keras.Sequential([keras.Input((3,)), ends[0], middle, *ends[1:]])
    options = tf.config.optimizer.get_experimental_options()

    def predict(model):
        return model.predict(X, verbose=0)

    run = train(model, "mse", (X, Y), 60, 32, learning_rate=0.05, record=predict, frames=3)
    assert np.mean((run.position[:, 0] - Y) ** 2) < 0.1 * np.var(Y)
    assert tf.config.optimizer.get_experimental_options() == options


def test_class_numbers_as_targets():
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model, classes = network(3), X.argmax(axis=1)
    train(model, loss, (X, classes), learning_rate=0.1)
    assert np.mean(np.argmax(model(X), axis=1) == classes) > 0.95


@pytest.mark.parametrize("rate", [100, 1e30])
def test_divergence_is_raised_and_the_weights_are_kept(rate):
    model = network(8, 8, 1)
    before = model(X).numpy()
    with pytest.raises(Diverged, match=r"epoch \d+ with learning rate") as caught:
        train(model, "mse", (X, Y), 30, learning_rate=rate)
    assert np.isfinite(caught.value.run.losses).all()
    np.testing.assert_array_equal(model(X), before)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"data": (X, Y[:50])}, "same rows"),
        ({"data": (X[:0], Y[:0])}, "same rows"),
        ({"data": (X, Y * np.nan)}, "NaN"),
        ({"data": (X * np.inf, Y)}, "infinity"),
        ({"data": (X * 1e20, Y)}, "scale the data"),
        ({"data": (X, ["a"] * 100)}, "no text"),
        ({"data": (X[:, :2], Y)}, "columns"),
        ({"data": (X, X)}, "shape"),
        ({"validation": (X * np.nan, Y)}, "validation"),
        ({"batch_size": 0}, "batch_size"),
        ({"model": print}, "Keras model"),
        ({"loss": lambda y, y_hat: y}, "does not depend"),
        ({"loss": lambda y, y_hat: np.mean(np.square(y_hat - y))}, "TensorFlow operations"),
    ],
)
def test_bad_input_is_named(arguments, says):
    with pytest.raises((ValueError, TypeError), match=says):
        train(**{"model": network(1), "loss": squared, "data": (X, Y), "epochs": 1} | arguments)


def python(code, **options):
    clean = {key: value for key, value in os.environ.items() if not key.startswith("TF_")}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=clean, **options)


def test_heavy_libraries_load_late_and_quietly():
    result = python(
        "import sys; from course_utils import descend, check, datasets, plots, view_map, explore\n"
        "print({'tensorflow', 'numba'} & set(sys.modules))\n"
        "from course_utils import load_tensorflow\n"
        "print(int(load_tensorflow().constant(1) + 1), file=sys.stderr)"
    )
    assert (result.stdout, result.stderr) == ("set()\n", "2\n")


def test_errors_at_start_up_are_shown():
    result = python(
        "import os, sys, types; from course_utils import load_tensorflow\n"
        "def fail(): os.write(2, b'a native complaint'); raise RuntimeError('cannot start')\n"
        "config = types.SimpleNamespace(list_physical_devices=fail)\n"
        "sys.modules['tensorflow'] = types.SimpleNamespace(config=config)\n"
        "load_tensorflow()"
    )
    assert "a native complaint" in result.stderr
    assert "cannot start" in result.stderr


def test_another_backend_in_keras_json_is_overruled(tmp_path, monkeypatch):
    (tmp_path / "keras.json").write_text('{"backend": "torch"}')
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))
    monkeypatch.delenv("KERAS_BACKEND")
    result = python(
        "from course_utils import load_tensorflow; print(load_tensorflow().keras.config.backend())"
    )
    assert result.stdout == "tensorflow\n"
    assert "torch" in (tmp_path / "keras.json").read_text()


def test_keras_already_on_another_backend_is_named(monkeypatch):
    monkeypatch.setattr(keras.config, "backend", lambda: "jax")
    with pytest.raises(RuntimeError, match="already running on jax"):
        load_tensorflow.__wrapped__()


def test_a_gpu_gets_the_executor_that_can_use_it(monkeypatch):
    def executors_and_losses():
        asked, choose = set(), tf.experimental.function_executor_type
        with monkeypatch.context() as patch:
            patch.setattr(
                tf.experimental, "function_executor_type", lambda n: asked.add(n) or choose(n)
            )
            return asked, train(network(4, 1), "mse", (X, Y), 5, 32).losses

    on_cpu = executors_and_losses()
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda kind: ["a GPU"])
    on_gpu = executors_and_losses()
    assert (on_cpu[0], on_gpu[0]) == ({"SINGLE_THREADED_EXECUTOR"}, {""})
    np.testing.assert_allclose(on_gpu[1], on_cpu[1], rtol=1e-5)


def test_anneal_is_the_cosine_decay_of_keras():
    ours, theirs = network(5, 1), network(5, 1)
    run = train(ours, "mse", (X, Y), 20, 100, learning_rate=0.05, anneal=True)
    theirs.compile(keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.05, 20)), "mse")
    theirs.fit(X, Y, 100, 20, verbose=0)
    np.testing.assert_allclose(ours(X), theirs(X), atol=1e-3)
    assert run.unit == "epoch"


@pytest.mark.parametrize(("shift", "scale"), [(1e5, 1), (-1e5, 1), (-15, 1), (0, 1e-3)])
def test_the_verdict_ignores_the_zero_and_the_units_of_the_loss(shift, scale):
    def loss(y, y_hat):
        return scale * squared(y, y_hat) + shift

    assert train(network(8, 8, 1), loss, (X, Y), 30, learning_rate=0.1).steps[-1] == 30
    with pytest.raises(Diverged):
        train(network(8, 8, 1), loss, (X, Y), 5, learning_rate=10)


def test_a_run_that_shoots_up_and_recovers_has_not_diverged():
    flowers = datasets.iris().X
    flowers = (flowers - flowers.mean(axis=0)) / flowers.std(axis=0)
    layers = [
        keras.layers.Dense(units, bend, kernel_initializer=keras.initializers.GlorotUniform(seed))
        for seed, (units, bend) in enumerate([(32, "relu"), (1, None)])
    ]
    data = flowers[:, :3], flowers[:, 3:]
    run = train(keras.Sequential(layers), "mse", data, 300, learning_rate=2.0, frames=301)
    assert run.losses[1:11].min() > 10 * max(run.losses[0], 1) and run.losses[-1] < run.losses[0]
