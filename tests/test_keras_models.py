"""Whatever a Keras model carries, `train` honours it as `fit` does, or refuses it by name."""

import numpy as np
import pytest

from course_utils import load_tensorflow, train

tf = load_tensorflow()
keras, layers = tf.keras, tf.keras.layers
RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 3))
Y = X @ [[1.0], [-2.0], [0.5]] + 3
WORDS = RNG.integers(1, 9, (40, 5)) * (np.arange(5) < RNG.integers(1, 6, (40, 1)))  # 0 is padding
WORD_TARGETS = np.where(WORDS, WORDS % 3, 99.0)[..., None]


class Penalty(layers.Layer):
    def call(self, x):
        self.add_loss(tf.square(x) / 100)  # one for each number: fit adds them up
        return x


class DenseAdam(keras.optimizers.Adam):
    """Keras squares an Embedding's gradient before it adds up a repeated word's parts."""

    def update_step(self, gradient, *others):
        super().update_step(tf.convert_to_tensor(gradient), *others)


class Subclassed(keras.Model):
    def __init__(self):
        super().__init__()
        self.used, self.unused = layers.Dense(1), self.add_weight(shape=(2,))

    def call(self, x):
        return self.used(x)


class OwnStep(Subclassed):
    def train_step(self, data):
        return {}


class OwnLoss(Subclassed):
    def compute_loss(self, *arguments, **options):
        return 0.0


class Overwritten(Subclassed):
    def __init__(self):
        super().__init__()
        self.unused.overwrite_with_gradient = True


class Branching(Subclassed):
    def call(self, x):
        return self.used(x if tf.reduce_sum(x) > 0 else -x)


def stack(*middle, **last):
    return keras.Sequential([keras.Input((3,)), *middle, layers.Dense(1, **last)])


def words(*middle, **options):
    embedding = layers.Embedding(12, 4, **options)
    return keras.Sequential([keras.Input((5,), dtype="int32"), embedding, *middle, layers.Dense(1)])


def compiled(optimizer, **options):
    model = stack()
    model.compile(optimizer, "mse", **options)
    return model


def wired(inputs, outputs):
    starts = [keras.Input((3,)) for _ in range(inputs)]
    joined = starts[0] if inputs == 1 else layers.Add()(starts)
    ends = [layers.Dense(1)(joined) for _ in range(outputs)]
    return keras.Model(starts, ends)


def distributed():
    with tf.distribute.OneDeviceStrategy("/cpu:0").scope():
        return stack()


HONOURED = {
    "constraints": lambda: stack(
        layers.Dense(4, kernel_constraint=keras.constraints.MaxNorm(0.5)),
        kernel_constraint="non_neg",
        bias_constraint=keras.constraints.MaxNorm(0.1),
    ),
    "regularisers": lambda: stack(kernel_regularizer="l1", bias_regularizer="l2"),
    "activity regulariser": lambda: stack(layers.Dense(4, activity_regularizer="l2")),
    "add_loss": lambda: stack(layers.Dense(4), Penalty()),
    "frozen layer": lambda: stack(layers.Dense(4, trainable=False, kernel_regularizer="l2")),
    "batch normalisation": lambda: stack(layers.BatchNormalization(momentum=0.5)),
    "frozen batch normalisation": lambda: stack(layers.BatchNormalization(trainable=False)),
    # One mask for the whole batch, so that the order of the rows does not matter.
    "dropout": lambda: stack(layers.Dropout(0.5, noise_shape=(1, 3), seed=1)),
    "spectral normalisation": lambda: stack(layers.SpectralNormalization(layers.Dense(4))),
    "custom gradient": lambda: stack(layers.Dense(4, "silu")),
    "a float64 layer": lambda: stack(layers.Dense(4, dtype="float64")),
    "subclass with an unused weight": Subclassed,
    "compiled with the same Adam": lambda: compiled(keras.optimizers.Adam(0.05), metrics=["mae"]),
    "compiled with no optimizer": lambda: compiled(None),
    "words: sparse gradient": words,
    "words: constraint": lambda: words(embeddings_constraint="non_neg"),
    "words: mask": lambda: words(mask_zero=True),
    "words: mask through a GRU": lambda: words(
        layers.GRU(3, return_sequences=True), mask_zero=True
    ),
}


@pytest.mark.parametrize("case", HONOURED)
def test_honoured_as_fit_honours_it(case):
    x, y = (WORDS, WORD_TARGETS) if case.startswith("words") else (X, Y)
    keras.utils.set_random_seed(0)
    ours, theirs = HONOURED[case](), HONOURED[case]()
    ours(x), theirs(x)
    theirs.set_weights(ours.get_weights())
    run = train(ours, "mse", (x, y), 10, len(x), learning_rate=0.05)
    theirs.compile(DenseAdam(0.05), "mse", jit_compile=False)
    theirs.fit(x, y, len(x), 10, verbose=0)
    for a, b in zip(ours.get_weights(), theirs.get_weights(), strict=True):
        np.testing.assert_allclose(a, b, atol=2e-4)
    reported = theirs.evaluate(x, y, len(x), verbose=0, return_dict=True)["loss"]
    assert run.losses[-1] == pytest.approx(reported, rel=1e-3)


@pytest.mark.parametrize(
    ("case", "reduction"), [("add_loss", "sum_over_batch_size"), ("regularisers", "sum")]
)
def test_a_loss_that_grows_with_the_batch_is_reported_as_keras_reports_it(case, reduction):
    model, loss = HONOURED[case](), keras.losses.MeanSquaredError(reduction)
    run = train(model, loss, (X, Y), 2, 16)
    model.compile("adam", loss)
    assert run.losses[-1] == pytest.approx(model.evaluate(X, Y, 16, verbose=0), rel=1e-4)


REFUSED = {
    "several inputs": lambda: wired(2, 1),
    "several outputs": lambda: wired(1, 2),
    "custom train_step": OwnStep,
    "custom compute_loss": OwnLoss,
    "overwrite_with_gradient": Overwritten,
    "tf.where": Branching,
    "no trainable weights": lambda: stack(trainable=False),
    "mixed_float16": lambda: stack(keras.Sequential([layers.Dense(2, dtype="mixed_float16")])),
    "bfloat16": lambda: stack(dtype="bfloat16"),
    "stateful": lambda: keras.Sequential([layers.GRU(1, stateful=True)]),
    "distribution strategy": distributed,
    "run_eagerly": lambda: compiled("adam", run_eagerly=True),
    "optimizer SGD": lambda: compiled("sgd"),
    "clipnorm=1": lambda: compiled(keras.optimizers.Adam(clipnorm=1.0)),
    "with learning_rate=0.1,": lambda: compiled(keras.optimizers.Adam(0.1)),
    "loss_weights": lambda: compiled("adam", loss_weights=[2.0]),
}


@pytest.mark.parametrize("says", REFUSED)
def test_refused_by_name(says):
    with pytest.raises((ValueError, TypeError), match=says):
        train(REFUSED[says](), "mse", (X, Y), 1)


def test_sample_weights_are_refused_by_name():
    with pytest.raises(ValueError, match="sample weights"):
        train(stack(), "mse", (X, Y, np.ones(40)), 1)


def test_a_model_with_a_custom_gradient_can_still_be_fitted_afterwards():
    model = stack(layers.Dense(4), layers.Lambda(tf.function(tf.nn.silu)))
    before = train(model, "mse", (X, Y), 2).losses[-1]
    model.compile("adam", "mse")
    assert model.fit(X, Y, 40, 3, verbose=0).history["loss"][-1] < before
