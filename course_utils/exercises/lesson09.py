"""Exercises for lesson 09: autoencoders."""

from itertools import pairwise

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def reconstruction_error(X_hat: np.ndarray, X: np.ndarray) -> float:
    return np.mean((X_hat - X) ** 2)


def encode(X: np.ndarray, layers: list) -> np.ndarray:
    for W, b in layers:
        X = np.maximum(X @ W + b, 0)
    return X


def sigmoid_floor(X: np.ndarray) -> float:
    nearest = np.clip(X, 0, 1)
    return np.mean((nearest - X) ** 2)


def vote(Z: np.ndarray, labels: np.ndarray, Z_new: np.ndarray, k: int) -> np.ndarray:
    winners = []
    for z in Z_new:
        nearest = np.argsort(np.linalg.norm(Z - z, axis=1))[:k]
        winners.append(np.bincount(labels[nearest]).argmax())
    return np.array(winners)


def dead_units(Z: np.ndarray) -> np.ndarray:
    return np.all(Z == 0, axis=0)


def undo_stretch(W: np.ndarray, b: np.ndarray, stretch: np.ndarray, shift: np.ndarray) -> tuple:
    W_new = W / stretch[:, None]
    return W_new, b - shift @ W_new


def _table(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    return rng.normal(0.3, 1.5, (rows, columns)).round(1)


def _two_tables(rng: np.random.Generator) -> tuple:
    shape = rng.integers(2, 7, size=2)
    return _table(rng, *shape), _table(rng, *shape)


def _learn_to_copy() -> Descent:
    """The smallest autoencoder: x_hat = w * x + b, which is perfect at w = 1 and b = 0."""
    X = np.array([[0, 0.5, 1], [1, -1, 0.5]])
    return Descent(
        start=np.array([-1.0, 1.5]),
        learning_rate=0.1,
        steps=40,
        ask=lambda answer, position: answer(position[0] * X + position[1], X),
    )


def _network(rng: np.random.Generator) -> tuple:
    sizes = rng.integers(2, 6, size=rng.integers(3, 6))
    layers = [(_table(rng, *shape), _table(rng, 1, shape[1])[0]) for shape in pairwise(sizes)]
    return _table(rng, int(rng.integers(3, 9)), sizes[0]), layers


def _linear(X: np.ndarray, layers: list) -> np.ndarray:
    for W, b in layers:
        X = X @ W + b
    return X


def _ballot(rng: np.random.Generator) -> tuple:
    n, m, kinds = rng.integers(10, 30), rng.integers(3, 9), rng.integers(2, 11)
    Z, Z_new = rng.normal(size=(n, 2)).round(3), rng.normal(size=(m, 2)).round(3)
    return Z, rng.integers(kinds, size=n), Z_new, int(rng.integers(2, 10))


def _nearest_first(Z: np.ndarray, Z_new: np.ndarray) -> np.ndarray:
    """For each new point, a row of positions in Z."""
    return np.argsort(np.linalg.norm(Z - Z_new[:, None], axis=2))


def _codes(rng: np.random.Generator) -> tuple:
    """ReLU units: one dead, one that fires faintly for a single row, and some ordinary ones."""
    Z = np.maximum(_table(rng, *rng.integers(3, 8, size=2)), 0)
    Z[:, :2] = 0
    Z[rng.integers(len(Z)), 1] = 0.004
    return (Z[:, rng.permutation(Z.shape[1])],)


def _stretched_layer(rng: np.random.Generator) -> tuple:
    latent, units = int(rng.integers(2, 4)), int(rng.integers(2, 6))
    b, shift = _table(rng, 1, units)[0], _table(rng, 1, latent)[0]
    return _table(rng, latent, units), b, rng.choice([-2, 0.1, 0.5, 4, 10], latent, False), shift


EXERCISES: dict[str, Exercise] = {
    "09-error": Code(
        reconstruction_error,
        _two_tables,
        hints=[
            "X_hat - X is a table of errors, one for each pixel of each row.",
            "Square that table. With no axis, np.mean averages all n * d of its entries.",
        ],
        explanation="The target is the input itself, so no labels are needed. Any method that "
        "rebuilds rows can be scored this way, which lets us compare a network with PCA.",
        mistakes={
            "That is the sum. Divide by the number of entries, n * d.": lambda X_hat, X: np.sum(
                (X_hat - X) ** 2
            ),
            "You divided by the n rows. Divide by the d columns too.": lambda X_hat, X: (
                np.sum((X_hat - X) ** 2) / len(X)
            ),
            "Keras's mean squared error carries no half. Leave it out.": lambda X_hat, X: (
                reconstruction_error(X_hat, X) / 2
            ),
            "Square before you average, or the errors cancel.": lambda X_hat, X: (
                np.mean(X_hat - X) ** 2
            ),
            "J is the mean of the squares itself. Take no square root.": lambda X_hat, X: np.sqrt(
                reconstruction_error(X_hat, X)
            ),
            "That averages the sizes of the errors. J squares them.": lambda X_hat, X: np.mean(
                np.abs(X_hat - X)
            ),
        },
        edges={"A table may have a single row.": (np.array([[1.0, 4]]), np.array([[0.0, 1]]))},
        descent=_learn_to_copy,
        speed_up="X_hat - X subtracts whole tables, and np.mean averages a whole table.",
    ),
    "09-validation": Choice(
        "c",
        {
            "a": "Training only lowers the error on the training rows. It gives the network no "
            "reason to do better on rows that it has never seen.",
            "b": "Both losses are means, so the number of rows has been divided out.",
            "c": "The gap is there from the first epoch, before anything has been learnt. In "
            "these units, the validation rows are easier for any model. That says where to look, "
            "and not yet why: the units may be to blame, and not the handwriting.",
        },
        hints=[
            "Look at the left end of the curves. Had the network learnt anything by then?",
            "Would the gap still be there for a model that always predicts zero?",
        ],
    ),
    "09-encode": Code(
        encode,
        _network,
        hints=[
            "Loop with `for W, b in layers:`. Each layer's output is the next one's input.",
            "One layer is X = np.maximum(X @ W + b, 0). Return X after the loop.",
        ],
        explanation="That is the whole encoder: three matrix products, each followed by a ReLU. "
        "Look at the last ReLU. It means that no coordinate on this map can be negative.",
        mistakes={
            "There is no ReLU. Without it, the layers amount to a single matrix.": _linear,
            "In this model the last layer has a ReLU too.": lambda X, layers: _linear(
                encode(X, layers[:-1]), layers[-1:]
            ),
            "The ReLU belongs inside the loop, after every layer.": lambda X, layers: np.maximum(
                _linear(X, layers), 0
            ),
            "The bias is missing. Add b before the ReLU.": lambda X, layers: encode(
                X, [(W, 0) for W, _ in layers]
            ),
            "That is the first layer alone. Return after the loop.": lambda X, layers: encode(
                X, layers[:1]
            ),
        },
        edges={"There may be only one layer.": (np.eye(2), [(-np.eye(2), np.array([0.5, 2]))])},
        speed_up="X @ W + b takes every row through a layer at once. Loop over the layers only.",
    ),
    "09-floor": Code(
        sigmoid_floor,
        lambda rng: (_table(rng, *rng.integers(2, 7, size=2)),),
        hints=[
            "The best output for a target of -0.8 is 0. For 2.5 it is 1. For 0.3 it is 0.3.",
            "np.clip(X, 0, 1) gives the best outputs. Return their mean squared error against X.",
        ],
        explanation="No weights, and no amount of training, can take the loss below this floor. "
        "Always check that the last layer can reach the values that you ask of it.",
        mistakes={
            "A sigmoid cannot go above 1 either.": lambda X: np.mean(np.minimum(X, 0) ** 2),
            "A sigmoid cannot go below 0 either.": lambda X: np.mean(np.maximum(X - 1, 0) ** 2),
            "Those are the best outputs. Now return their J against X.": lambda X: np.clip(X, 0, 1),
            "Targets within reach cost nothing, but they still count in the mean.": lambda X: (
                sigmoid_floor(X) / np.mean((X < 0) | (X > 1))
            ),
            "A sigmoid runs from 0 to 1, not from -1 to 1.": lambda X: reconstruction_error(
                np.clip(X, -1, 1), X
            ),
            "Do not put X through a sigmoid. Find the nearest value that one can give.": lambda X: (
                reconstruction_error(1 / (1 + np.exp(-X)), X)
            ),
            "That is the sum. Take the mean over all the entries.": lambda X: (
                sigmoid_floor(X) * X.size
            ),
        },
        edges={"Here every target is within reach.": (np.array([[0, 0.3], [1, 0.5]]),)},
        speed_up="np.clip(X, 0, 1) finds the best output for every target at once.",
    ),
    "09-vote": Code(
        vote,
        _ballot,
        hints=[
            "For one new point z, the distances are np.linalg.norm(Z - z, axis=1). np.argsort "
            "lists their positions from nearest to farthest.",
            "np.bincount(labels[nearest]) counts the votes for each label, and .argmax() picks "
            "the winner. Do that for each z in Z_new.",
        ],
        explanation="The vote is right when digits of one kind lie together. With ten kinds, a "
        "map that knew nothing would score about 0.1.",
        mistakes={
            "Only the nearest point voted. Let all k vote.": lambda Z, labels, Z_new, k: vote(
                Z, labels, Z_new, 1
            ),
            "Every point voted. Keep only the k nearest.": lambda Z, labels, Z_new, k: vote(
                Z, labels, Z_new, len(Z)
            ),
            "The farthest points voted. np.argsort puts the nearest first.": (
                lambda Z, labels, Z_new, k: [
                    np.bincount(labels[line[-k:]]).argmax() for line in _nearest_first(Z, Z_new)
                ]
            ),
            "A new point is not in Z, so do not skip its nearest point.": (
                lambda Z, labels, Z_new, k: [
                    np.bincount(labels[line[1 : k + 1]]).argmax()
                    for line in _nearest_first(Z, Z_new)
                ]
            ),
            "That is the winner's number of votes. Its label is .argmax(), not .max().": (
                lambda Z, labels, Z_new, k: [
                    np.bincount(labels[line[:k]]).max() for line in _nearest_first(Z, Z_new)
                ]
            ),
            "Labels are names, and have no mean. Count how often each one occurs.": (
                lambda Z, labels, Z_new, k: labels[_nearest_first(Z, Z_new)[:, :k]].mean(axis=1)
            ),
        },
        edges={
            "Here the vote is tied, and the smallest label should win.": (
                np.array([[0.0, 1], [0, 2], [0, 9]]),
                np.array([7, 3, 7]),
                np.zeros((1, 2)),
                2,
            )
        },
        speed_up="loop over the new points only. np.linalg.norm(Z - z, axis=1) gives all the "
        "distances from one of them.",
    ),
    "09-dead": Code(
        dead_units,
        _codes,
        hints=[
            "Each unit is a column of Z. Z == 0 marks where a unit gave zero.",
            "np.all(..., axis=0) asks whether something is true all the way down each column.",
        ],
        explanation="One dead unit squashes a 2-D map onto a line, and two squash it to a point. "
        "Keras reports no error, so look at the map and not only at the loss.",
        mistakes={
            "That gives an answer for each row. Units are columns: use axis=0.": lambda Z: np.all(
                Z == 0, axis=1
            ),
            "A healthy ReLU gives zero for some rows. A dead one does for all.": lambda Z: np.any(
                Z == 0, axis=0
            ),
            "Z holds the outputs, after the ReLU, so none is negative. Look for zeros.": lambda Z: (
                np.all(Z < 0, axis=0)
            ),
            "Those are the living units. Turn the test round.": lambda Z: ~dead_units(Z),
            "That counts the dead units. Give True or False for each one.": lambda Z: np.sum(
                dead_units(Z)
            ),
        },
        edges={
            "A unit that always gives 2 is not dead: it still has a slope.": (
                np.array([[2.0, 0], [2, 0], [2, 0]]),
            )
        },
    ),
    "09-stretch": Code(
        undo_stretch,
        _stretched_layer,
        hints=[
            "Try one latent unit and one output. For which w_new and b_new is "
            "(z * 10 + 3) * w_new + b_new equal to z * w + b, whatever z is?",
            "Row k of W multiplies coordinate k, so that row must undo stretch[k]. The shift then "
            "adds shift @ W_new to every output, and the bias must take it away again.",
        ],
        explanation="The old network and the new one have exactly the same loss, so training has "
        "no reason to prefer either map. With more layers, a decoder can undo bends as well.",
        mistakes={
            "The codes are already multiplied by stretch, so the weights must be divided.": (
                lambda W, b, stretch, shift: undo_stretch(W, b, 1 / stretch, shift)
            ),
            "W_new is right. But the shift passes through it too, and the bias must undo that.": (
                lambda W, b, stretch, shift: (W / stretch[:, None], b)
            ),
            "The shift passes through the new weights, not the old ones.": (
                lambda W, b, stretch, shift: (W / stretch[:, None], b - shift @ W)
            ),
            "The bias should take the shift's effect away, and yours adds it again.": (
                lambda W, b, stretch, shift: undo_stretch(W, b, stretch, -shift)
            ),
            "Each row of W belongs to one coordinate. Divide by stretch[:, None].": (
                lambda W, b, stretch, shift: (W / stretch, b - shift @ (W / stretch))
            ),
        },
    ),
    "09-overfit": Choice(
        "b",
        {
            "a": "The training loss would fall further, but that loss is not the trouble. The "
            "validation loss has already turned upwards.",
            "b": "The more rows there are, the harder it is to learn them by heart. If you can "
            "get no more, stop where the validation loss is lowest, or add noise as we do next.",
            "c": "The network already fits its training rows far better than new ones, so it is "
            "not short of weights. With wider layers, it still overfits.",
        },
        hints=[
            "Which of the two curves says how the network will do on new digits?",
            "Compare this run with the mended one. What did we take away?",
        ],
    ),
    "09-test": Choice(
        "a",
        {
            "a": "Rows that choose a model are validation rows, whatever we call them. The best "
            "of twenty scores is partly skill and partly luck, and only fresh rows can part them.",
            "b": "Training is one way to fit a set of rows, and choosing is another. The random "
            "guessers were never trained at all, and their winner's score was still too high.",
            "c": "The validation rows chose the recipe, so their score has some luck in it too.",
        },
        hints=[
            "What made the best random guesser look better than it was?",
            "For each set of rows, ask whether it has now helped to choose anything.",
        ],
    ),
}
