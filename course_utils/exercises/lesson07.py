"""Exercises for lesson 07. Together, the first five solutions are t-SNE."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def conditional(D2: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    weights = np.exp(-D2 / (2 * sigma[:, None] ** 2))
    np.fill_diagonal(weights, 0)
    return weights / weights.sum(axis=1, keepdims=True)


def perplexity_of(p: np.ndarray) -> np.ndarray:
    log_p = np.log(np.maximum(p, 1e-12))
    return np.exp(-np.sum(p * log_p, axis=1))


def map_shares(D2: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    t = 1 / (1 + D2)
    np.fill_diagonal(t, 0)
    return t, t / t.sum()


def kl_divergence(P: np.ndarray, Q: np.ndarray) -> float:
    used = P > 0
    return np.sum(P[used] * np.log(P[used] / Q[used]))


def gradient(Z: np.ndarray, P: np.ndarray, Q: np.ndarray, t: np.ndarray) -> np.ndarray:
    gaps = Z[:, None] - Z[None, :]  # (n, n, 2): gaps[i, j] is Z[i] - Z[j]
    strength = (P - Q) * t  # (n, n): a pull where it is above zero, a push where it is below
    return 4 * np.sum(strength[:, :, None] * gaps, axis=1)


def gaussian_gradient(Z: np.ndarray, P: np.ndarray, Q: np.ndarray) -> np.ndarray:
    gaps = Z[:, None] - Z[None, :]
    return 4 * np.sum((P - Q)[:, :, None] * gaps, axis=1)


def faulty_objective(Z: np.ndarray, P: np.ndarray) -> tuple[float, np.ndarray]:
    """The friend's t-SNE in "07-faulty-run". Students' copies of the lesson import it."""
    t, _ = map_shares(_squared_distances(Z))
    Q = _by_row(t)
    return kl_divergence(P, Q), gradient(Z, P, Q, t)


def _squared_distances(points: np.ndarray) -> np.ndarray:
    return cdist(points, points, "sqeuclidean")


def _hollow(table: np.ndarray) -> np.ndarray:
    return table * (1 - np.eye(len(table)))


def _by_row(table: np.ndarray) -> np.ndarray:
    return table / table.sum(axis=1, keepdims=True)


def _with_shares(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return t, t / t.sum()


def _gaussian(D2: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    return _hollow(np.exp(-D2 / (2 * sigma[:, None] ** 2)))


def _some_distances(rng: np.random.Generator) -> np.ndarray:
    return _squared_distances(rng.normal(size=(rng.integers(3, 8), 3)).round(1))


def _distances_and_widths(rng: np.random.Generator) -> tuple:
    D2 = _some_distances(rng)
    return D2, rng.uniform(0.7, 2, len(D2)).round(1)


def _joint(p: np.ndarray) -> np.ndarray:
    return (p + p.T) / (2 * len(p))


def _student_tables(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Q and t, in the order that the gradient takes them."""
    return map_shares(_squared_distances(Z))[::-1]


def _gaussian_tables(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return _with_shares(_hollow(np.exp(-_squared_distances(Z))))[::-1]


def _gradient_inputs(rng: np.random.Generator, tables: Callable = _student_tables) -> tuple:
    P = _joint(conditional(*_distances_and_widths(rng)))
    Z = rng.normal(size=(len(P), 2)).round(1)
    return Z, P, *tables(Z)


def _twelve_points(ask: Callable, tables: Callable | None, learning_rate: float) -> Descent:
    """Three groups of four, from a random start. `ask` is given the answer, the map and P."""
    labels = np.repeat([0, 1, 2], 4)
    rows = 3 * np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.7, (12, 3))
    P = _joint(conditional(_squared_distances(rows), np.ones(12)))
    return Descent(
        start=np.random.default_rng(0).normal(0, 0.5, (12, 2)),
        learning_rate=learning_rate,
        steps=60,
        ask=lambda answer, Z: ask(answer, Z, P),
        loss=(lambda Z: kl_divergence(P, tables(Z)[0])) if tables else None,
        labels=labels,
    )


_TWINS = np.array([[0.0, 0, 4], [0, 0, 4], [4, 4, 0]])
_Z = np.array([[0.0, 0], [1, 0], [0, 2]])
_P = np.array([[0, 0.1, 0.4], [0.1, 0, 0], [0.4, 0, 0]])
_Q, _T = _student_tables(_Z)

EXERCISES: dict[str, Exercise] = {
    "07-conditional": Code(
        conditional,
        _distances_and_widths,
        hints=[
            "Three steps: compute every weight, set the diagonal to zero, then divide each row by "
            "its own sum. np.fill_diagonal(weights, 0) changes the table in place.",
            "Row i needs sigma[i], so make sigma a column: sigma[:, None]. The row sums must be a "
            "column too: weights.sum(axis=1, keepdims=True).",
        ],
        explanation="Each row now sums to 1. The table is not symmetric: a lonely digit may give "
        "much of its share to a popular one, and get little back.",
        mistakes={
            "Each row is picking itself. Set the diagonal to zero before you divide.": (
                lambda D2, sigma: _by_row(_gaussian(D2, sigma) + np.eye(len(D2)))
            ),
            "The diagonal was cleared too late, so the rows sum to less than 1. Clear it first.": (
                lambda D2, sigma: _hollow(_by_row(_gaussian(D2, sigma) + np.eye(len(D2))))
            ),
            "Shape (n,) gives each column a width. Each row needs one: use sigma[:, None].": (
                lambda D2, sigma: _by_row(_gaussian(D2, sigma).T)
            ),
            "The row sums have shape (n,), so they divide the columns. Add keepdims=True.": (
                lambda D2, sigma: _gaussian(D2, sigma) / _gaussian(D2, sigma).sum(axis=1)
            ),
            "Your columns sum to 1, and the rows should. Sum along axis=1.": (
                lambda D2, sigma: _by_row(_gaussian(D2, sigma).T).T
            ),
            "D2 holds distances that are already squared. Do not square them again.": (
                lambda D2, sigma: conditional(D2**2, sigma)
            ),
            "Far rows get the most weight. The exponent needs a minus sign.": (
                lambda D2, sigma: conditional(-D2, sigma)
            ),
            "These are the weights. Divide each row by its sum to make them shares.": _gaussian,
            "The 2 is missing. Divide D2 by 2 * sigma**2.": (
                lambda D2, sigma: conditional(2 * D2, sigma)
            ),
            "Square the width. Divide D2 by 2 * sigma**2.": (
                lambda D2, sigma: conditional(D2, np.sqrt(sigma))
            ),
            "D2 / 2 * sigma**2 multiplies by sigma**2. Put brackets round the whole divisor.": (
                lambda D2, sigma: conditional(D2, 1 / sigma)
            ),
        },
        edges={
            "Two different rows at distance zero still pick each other.": (
                _TWINS,
                np.array([1.0, 2, 1]),
            )
        },
        speed_up="Call np.exp once, on the whole table, with sigma[:, None] for the widths. Then "
        "divide by weights.sum(axis=1, keepdims=True).",
    ),
    "07-perplexity": Code(
        perplexity_of,
        lambda rng: (conditional(*_distances_and_widths(rng)),),
        hints=[
            "Find H for each row by summing along axis=1, then take np.exp of it.",
            "With log_p = np.log(np.maximum(p, 1e-12)), H is -np.sum(p * log_p, axis=1).",
        ],
        explanation="Equal shares among k rows give k. Unequal shares give less, because rows "
        "with a tiny share hardly count.",
        mistakes={
            "That is the entropy H. The perplexity is np.exp(H).": (
                lambda p: np.log(perplexity_of(p))
            ),
            "A perplexity is never below 1. H needs its minus sign.": (
                lambda p: 1 / perplexity_of(p)
            ),
            "You summed down the columns. One row is one set of shares: use axis=1.": (
                lambda p: perplexity_of(p.T)
            ),
            "0 times log 0 gave NaN. Take the logarithm of np.maximum(p, 1e-12).": (
                lambda p: np.exp(-np.sum(p * np.log(p), axis=1))
            ),
            "Take the sum, not the mean. The shares sum to 1, so they do the averaging already.": (
                lambda p: perplexity_of(p) ** (1 / len(p))
            ),
            "The bases differ. np.log is undone by np.exp, not by a power of 2.": (
                lambda p: 2 ** np.log(perplexity_of(p))
            ),
        },
        edges={
            "A share of zero may be anywhere, and so may a share of 1.": (
                np.array([[1, 0, 0], [0.5, 0.5, 0], [0.2, 0.3, 0.5]]),
            )
        },
        speed_up="Call np.log once, on the whole table, and add up each row with axis=1.",
    ),
    "07-map-shares": Code(
        map_shares,
        lambda rng: (_some_distances(rng),),
        hints=[
            "There is no sigma and no exp here. As before, clear the diagonal before you sum.",
            "Q is t divided by one number, t.sum(). End with: return t, Q.",
        ],
        explanation="The whole of Q sums to 1, as P does. The pairs compete for that total, so "
        "bringing one pair closer takes a little from all the others.",
        mistakes={
            "Each row of your Q sums to 1. Q is joint: divide by the sum of the whole table.": (
                lambda D2: (map_shares(D2)[0], _by_row(map_shares(D2)[0]))
            ),
            "A point is not its own neighbour. Set the diagonal of t to zero before you sum.": (
                lambda D2: _with_shares(1 / (1 + D2))
            ),
            "D2 holds distances that are already squared. Do not square them again.": (
                lambda D2: map_shares(D2**2)
            ),
            "The diagonal was cleared too late, so Q sums to less than 1. Clear it first.": (
                lambda D2: tuple(map(_hollow, _with_shares(1 / (1 + D2))))
            ),
            "That is the Gaussian. The map uses 1 / (1 + D2).": (
                lambda D2: _with_shares(_hollow(np.exp(-D2)))
            ),
            "Both tables are right, but in the wrong order. Return t, Q.": (
                lambda D2: map_shares(D2)[::-1]
            ),
        },
        edges={"Two different points in one place have weight 1.": (_TWINS,)},
        speed_up="1 / (1 + D2) makes the whole table at once, and t.sum() adds it all up.",
    ),
    "07-kl": Code(
        kl_divergence,
        lambda rng: _gradient_inputs(rng)[1:3],
        hints=[
            "used = P > 0 marks the pairs that count. P[used] and Q[used] pick them out.",
            "Sum P[used] * np.log(P[used] / Q[used]).",
        ],
        explanation="Each term is weighted by p, so the loss cares most about true neighbours. "
        "It barely asks how far apart two strangers are.",
        mistakes={
            "The sign is wrong. Inside the logarithm, P goes on top.": (
                lambda P, Q: -kl_divergence(P, Q)
            ),
            "P and Q have changed places. The weight in front of the logarithm is P.": (
                lambda P, Q: kl_divergence(Q, P)
            ),
            "The diagonal gave 0 / 0, which is NaN. Use only the pairs where P > 0.": (
                lambda P, Q: np.sum(P * np.log(P / Q))
            ),
            "Take the sum, not the mean. P sums to 1, so it does the averaging already.": (
                lambda P, Q: kl_divergence(P, Q) / np.count_nonzero(P)
            ),
            "That is the mean over the whole table. Take the sum.": (
                lambda P, Q: kl_divergence(P, Q) / P.size
            ),
            "Use np.log, the natural logarithm, and not np.log2.": (
                lambda P, Q: kl_divergence(P, Q) / np.log(2)
            ),
            "That is half the loss. Count each pair both ways, as ij and as ji.": (
                lambda P, Q: kl_divergence(P, Q) / 2
            ),
        },
        edges={"P can be zero off the diagonal too.": (_P, _Q)},
        descent=lambda: _twelve_points(lambda f, Z, P: f(P, _student_tables(Z)[0]), None, 2),
        speed_up="Pick out the pairs with the mask P > 0, and call np.log and np.sum once each.",
    ),
    "07-gradient": Code(
        gradient,
        _gradient_inputs,
        hints=[
            "Each pair has one number, (p - q) * t, and one gap, z_i - z_j. Make a table of each: "
            "strength, with shape (n, n), and gaps, with shape (n, n, 2).",
            "Multiply gaps by strength[:, :, None], sum over j (axis=1), and multiply by 4.",
        ],
        explanation="It matches the slopes found by nudging each coordinate. Where p is above q "
        "a pair draws together, and where q is above p it moves apart.",
        mistakes={
            "The sign is wrong. Use P - Q and z_i - z_j, and sum over j (axis=1).": (
                lambda Z, P, Q, t: -gradient(Z, P, Q, t)
            ),
            "The factor t is missing. Each pair's number is (p - q) * t.": (
                lambda Z, P, Q, t: gradient(Z, P, Q, np.ones_like(t))
            ),
            "The direction is right, but the factor 4 is missing.": (
                lambda Z, P, Q, t: gradient(Z, P, Q, t) / 4
            ),
            "This is half the gradient. Each pair is in the loss twice, as ij and as ji.": (
                lambda Z, P, Q, t: gradient(Z, P, Q, t) / 2
            ),
        },
        edges={
            "Use P as it is given: here it has been multiplied by 4.": (_Z, 4 * _P, _Q, _T),
            "Use P as it is given: here it is all zeros.": (_Z, 0 * _P, _Q, _T),
            "Use Q as it is given: here it is all zeros.": (_Z, _P, 0 * _Q, _T),
        },
        loss=lambda Z, P, Q, t: kl_divergence(P, _student_tables(Z)[0]),
        descent=lambda: _twelve_points(
            lambda f, Z, P: f(Z, P, *_student_tables(Z)), _student_tables, 2
        ),
        speed_up="Make gaps = Z[:, None] - Z[None, :], multiply by ((P - Q) * t)[:, :, None], and "
        "sum along axis=1.",
    ),
    "07-faulty-run": Choice(
        "c",
        {
            "a": "A large learning rate can send the loss up, but no map has a KL divergence "
            "below zero. The loss itself is being computed wrongly.",
            "b": "This loss is negative at step 0, before the gradient has been used.",
            "c": "With each row summing to 1, Q sums to n. Every q is about n times too large, "
            "which takes log n off the loss and lets the push overwhelm the pull. Check that "
            "P.sum() and Q.sum() are both 1.",
            "d": "Any perplexity gives a P that sums to 1, and so a loss of zero or more.",
        },
        hints=[
            "What is the least that a KL divergence can be?",
            "log(p / q) is negative when q is above p. What could make that so for every pair?",
        ],
    ),
    "07-gaussian": Code(
        gaussian_gradient,
        lambda rng: _gradient_inputs(rng, _gaussian_tables)[:3],
        hints=[
            "Only the middle link changes. What is the slope of exp(-s), written in terms of t?",
            "That slope is -t, where Student's curve had -t**2. Multiply it by -p / t + 1 / T.",
        ],
        explanation="The middle link is now -t, so the factor t drops out. Nothing weakens a "
        "spring at long range: the further apart two weak neighbours are, the harder they pull.",
        mistakes={
            "The sign is wrong. The slope of exp(-s) is negative.": (
                lambda Z, P, Q: -gaussian_gradient(Z, P, Q)
            ),
            "You kept a factor of exp(-s). Multiply the links again, and see what cancels.": (
                lambda Z, P, Q: gradient(Z, P, Q, _gaussian_tables(Z)[1])
            ),
            "That is the gradient for Student's t. One link of the chain has changed.": (
                lambda Z, P, Q: gradient(Z, P, Q, _student_tables(Z)[1])
            ),
            "This is half the gradient. Each pair is still in the loss twice.": (
                lambda Z, P, Q: gaussian_gradient(Z, P, Q) / 2
            ),
        },
        edges={"P can be zero off the diagonal too.": (_Z, _P, _gaussian_tables(_Z)[0])},
        loss=lambda Z, P, Q: kl_divergence(P, _gaussian_tables(Z)[0]),
        descent=lambda: _twelve_points(
            lambda f, Z, P: f(Z, P, _gaussian_tables(Z)[0]), _gaussian_tables, 0.5
        ),
        speed_up="Make gaps = Z[:, None] - Z[None, :], multiply by an (n, n, 1) table of each "
        "pair's number, and sum along axis=1.",
    ),
}
