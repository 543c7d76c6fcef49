"""Lesson 12: the neighbour graph, distances along it, and two maps made from it."""

import numpy as np

from course_utils.exercises.kinds import Choice, Code, Descent, Exercise


def likeness(Y: np.ndarray) -> float:
    others = np.sort(Y, axis=1)[:, 1:]  # each row starts with its zero distance to itself
    return np.mean(others[:, 0] / others.mean(axis=1))


def gradient(Z: np.ndarray, Y: np.ndarray) -> np.ndarray:
    has_spring = np.isfinite(Y)
    m = (has_spring.sum() - len(Z)) / 2  # leave out the diagonal, and count each pair once
    gaps = Z[:, None] - Z[None, :]
    Y_hat = np.linalg.norm(gaps, axis=2)
    errors = np.where(has_spring, Y_hat - Y, 0)
    stretch = errors / np.where(Y_hat > 0, Y_hat, 1)
    return 2 * np.sum(stretch[:, :, None] * gaps, axis=1) / m


def neighbour_graph(Y: np.ndarray, k: int) -> np.ndarray:
    reach = np.sort(Y, axis=1)[:, k]  # place 0 is the row itself
    chosen = reach[:, None] >= Y
    return np.where(chosen | chosen.T, Y, np.inf)


def shortest_paths(G: np.ndarray) -> np.ndarray:
    best = G
    for stop in range(len(G)):
        by_way_of_stop = best[:, stop][:, None] + best[stop]
        best = np.minimum(best, by_way_of_stop)
    return best


def dot_products(Y: np.ndarray) -> np.ndarray:
    squares = Y**2
    squares = squares - squares.mean(axis=0)
    squares = squares - squares.mean(axis=1, keepdims=True)
    return -squares / 2


def laplacian(A: np.ndarray) -> np.ndarray:
    return np.diag(A.sum(axis=1)) - A


def _table(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, None] - points, axis=2)


def _distances(rng: np.random.Generator) -> np.ndarray:
    """Whole numbers, all different. None is twice another, so every triangle can exist."""
    n = rng.integers(4, 8)
    upper = np.triu(n * n + rng.permutation(n * n).reshape(n, n), 1)
    return (upper + upper.T).astype(float)


def _table_and_k(rng: np.random.Generator) -> tuple:
    Y = _distances(rng)
    return Y, int(rng.integers(1, len(Y) - 1))


def _joined(rng: np.random.Generator) -> np.ndarray:
    """A chain through all the rows, in any order, with a few more edges."""
    n = int(rng.integers(4, 8))
    upper = np.triu(rng.random((n, n)) < 0.2, 1) | np.eye(n, k=1, dtype=bool)
    order = rng.permutation(n)
    return (upper | upper.T)[order][:, order].astype(float)


def _graph(rng: np.random.Generator) -> np.ndarray:
    A = _joined(rng)
    lengths = np.triu(rng.integers(1, 10, A.shape), 1)
    return np.where(A + np.eye(len(A)), lengths + lengths.T, np.inf)


def _map_and_springs(rng: np.random.Generator) -> tuple:
    G = _graph(rng)
    return rng.normal(0, 3, (len(G), rng.integers(2, 4))).round(1), G


def _springs(Y: np.ndarray) -> np.ndarray:
    return np.triu(np.isfinite(Y), 1)


def _loss(Z: np.ndarray, Y: np.ndarray) -> float:
    return np.mean((_table(Z) - Y)[_springs(Y)] ** 2)


def _descent() -> Descent:
    """A net of twelve points, with springs between those that touch."""
    net = np.array([[across - 1.5, up - 1] for across in range(4) for up in range(3)])
    Y = _table(net)
    Y[Y > 1.5] = np.inf
    start = 2 * net + np.random.default_rng(1).normal(0, 0.6, net.shape)
    return Descent(start, 1, 60, lambda answer, Z: answer(Z, Y), lambda Z: _loss(Z, Y))


def _nearest(Y: np.ndarray, k: int) -> np.ndarray:
    return np.argsort(np.argsort(Y, axis=1), axis=1) <= k


def _one_stop(G: np.ndarray) -> np.ndarray:
    return np.min(G[:, :, None] + G[None], axis=1)


EXERCISES: dict[str, Exercise] = {
    "12-likeness": Code(
        likeness,
        lambda rng: (_distances(rng),),
        hints=[
            "The smallest number in each row is the zero on the diagonal. Leave it out twice: "
            "from the nearest, and from the mean.",
            "np.sort(Y, axis=1)[:, 1:] holds each row's distances to the others, nearest first.",
        ],
        explanation="Near 0, a row has close friends and distant strangers. At 1, every other row "
        "is equally far away, and 'nearest' means nothing.",
        mistakes={
            "Each row found itself, at distance zero. Leave out the diagonal.": lambda Y: 0.0,
            "The mean includes the row's zero distance to itself. There are n - 1 others.": (
                lambda Y: likeness(Y) * len(Y) / (len(Y) - 1)
            ),
            "Divide row by row, and take the mean of those ratios last.": lambda Y: (
                np.sort(Y)[:, 1].mean() / np.sort(Y)[:, 1:].mean()
            ),
            "That is one ratio for each row. Return their mean.": lambda Y: (
                np.sort(Y)[:, 1] / np.sort(Y)[:, 1:].mean(axis=1)
            ),
        },
        speed_up="np.sort(Y, axis=1) sorts every row at once.",
    ),
    "12-gradient": Code(
        gradient,
        _map_and_springs,
        loss=_loss,
        hints=[
            "Start from lesson 06's answer. Two things change: a pair with no spring has no "
            "error, and m counts only the springs.",
            "errors = np.where(np.isfinite(Y), Y_hat - Y, 0). To find m, count the finite "
            "entries, take away the n on the diagonal, and halve.",
        ],
        explanation="With a spring on every pair this is lesson 06's gradient. From here on we "
        "change only the table Y.",
        mistakes={
            "You divided by the number of all pairs. m counts only those with a spring.": (
                lambda Z, Y: gradient(Z, Y) * _springs(Y).sum() / (len(Z) * (len(Z) - 1) / 2)
            ),
            "Your m includes the diagonal. A point has no spring to itself.": lambda Z, Y: (
                gradient(Z, Y) * 2 * _springs(Y).sum() / np.isfinite(Y).sum()
            ),
            "Half the right size. Keep the 2, and count each spring once: the table lists it "
            "twice.": lambda Z, Y: gradient(Z, Y) / 2,
            "The sign is wrong. Use Y_hat - Y, and sum over j, which is axis=1.": lambda Z, Y: (
                -gradient(Z, Y)
            ),
            "The diagonal gives 0 / 0, and its NaN spreads through each sum. Divide by "
            "np.where(Y_hat > 0, Y_hat, 1).": lambda Z, Y: np.full(Z.shape, np.nan),
            "Infinity times zero is NaN, so multiplying by a mask does not remove a missing "
            "spring. Choose with np.where.": lambda Z, Y: np.where(
                np.isinf(Y).any(axis=1, keepdims=True), np.nan, gradient(Z, Y)
            ),
        },
        edges={
            "Two points may share a place, and a spring's length may be zero.": (
                np.array([[0.0, 0], [0, 0], [3, 4]]),
                np.array([[0, 0, np.inf], [0, 0, 0], [np.inf, 0, 0]]),
            ),
            "Two points that are very close still push each other.": (
                np.array([[0.0, 0], [0.03, 0.04]]),
                np.array([[0.0, 2], [2, 0]]),
            ),
        },
        descent=_descent,
        speed_up="Make gaps = Z[:, None] - Z[None, :], and from it an (n, n) table of each pair's "
        "number. Multiply the two, and sum along axis=1.",
    ),
    "12-graph": Code(
        neighbour_graph,
        _table_and_k,
        hints=[
            "Sort each row. Place 0 holds the row itself, so place k says how far it reaches.",
            "Make a mask, chosen, of the distances within each row's reach. A pair is joined "
            "where chosen | chosen.T is true. Finish with np.where.",
        ],
        explanation="Every row has at least k edges, and a popular row has more. All the long "
        "distances, which cut through the air, are gone.",
        mistakes={
            "Your edges run one way. Join a pair if either row chooses the other.": lambda Y, k: (
                np.where(_nearest(Y, k), Y, np.inf)
            ),
            "You joined a pair only if both rows choose each other. One is enough.": lambda Y, k: (
                np.where(_nearest(Y, k) & _nearest(Y, k).T, Y, np.inf)
            ),
            "One neighbour too few: each row counted itself among its k nearest.": lambda Y, k: (
                neighbour_graph(Y, k - 1)
            ),
            "One neighbour too many. In a sorted row, the k-th neighbour is at place k.": (
                lambda Y, k: neighbour_graph(Y, k + 1)
            ),
            "Only the diagonal is wrong. A row is at distance 0 from itself.": lambda Y, k: (
                neighbour_graph(Y, k) + np.diag(np.full(len(Y), np.inf))
            ),
            "A zero says that two rows are in the same place. Mark 'no edge' with np.inf.": (
                lambda Y, k: np.nan_to_num(neighbour_graph(Y, k), posinf=0)
            ),
        },
        speed_up="np.sort(Y, axis=1) sorts every row at once, and one comparison makes the mask.",
    ),
    "12-paths": Code(
        shortest_paths,
        lambda rng: (_graph(rng),),
        hints=[
            "Loop over the stops. Going from i to j by way of a stop costs best[i, stop] + "
            "best[stop, j]. Use the best routes so far, and not G's single edges.",
            "A column plus a row broadcasts to a table of every such sum: best[:, stop][:, None] "
            "+ best[stop]. Keep np.minimum of that table and best.",
        ],
        explanation="This is the Floyd-Warshall algorithm. It makes n passes over an (n, n) "
        "table, so ten times the rows cost a thousand times the work.",
        mistakes={
            "Your routes make one stop at most. Build on the best routes so far, not on G.": (
                _one_stop
            ),
            "That counts the edges of a route. Add up their lengths.": lambda G: shortest_paths(
                np.where(np.isfinite(G), np.sign(G), np.inf)
            ),
            "The table is unchanged. Keep the result of np.minimum.": lambda G: G,
            "best[:, stop] is a flat list, so adding it to a row makes no table of pairs. Stand "
            "it up as a column, with [:, None].": lambda G: np.zeros(G.shape),
        },
        edges={
            "If no route joins two rows, their distance stays infinite.": (
                np.array([[0, 2, np.inf], [2, 0, np.inf], [np.inf, np.inf, 0]]),
            )
        },
        speed_up="Keep the loop over the stops, and update the whole table at once with "
        "np.minimum and a column plus a row.",
    ),
    "12-pieces": Choice(
        "c",
        {
            "a": "Zero would say that every row of one piece is in the same place as every row "
            "of the other.",
            "b": "That draws a map, but the gap on it is the number that you made up.",
            "c": "No route joins the pieces, so the paths say nothing of how far apart they are: "
            "move one further away, and the table stays the same. Map them apart, or join them "
            "with a larger k and look out for short cuts.",
            "d": "No spring joins the pieces, so no number of steps will set the gap between them.",
        },
        hints=[
            "Move one piece a mile further off. Which entries of the table of paths change?",
            "A map can show only what is in the table that it was given.",
        ],
    ),
    "12-short-cut": Choice(
        "d",
        {
            "a": "That would be so if each edge were one spring. But MDS is given the paths, and "
            "one edge can be part of many.",
            "b": "Their neighbours can reach the new edge in one step, and use it too.",
            "c": "The old routes are all still there, so no shortest path can get longer.",
            "d": "Every route that can save distance by crossing the new edge does so. One false "
            "edge makes thousands of false targets.",
        },
        hints=["Think of one new bridge over a long river. Whose journeys change?"],
    ),
    "12-dot-products": Code(
        dot_products,
        lambda rng: (_distances(rng),),
        hints=[
            "Square the distances. Subtract each column's mean, and then each row's mean from "
            "what is left.",
            "The rows' means need keepdims=True. What remains is -2 times the answer.",
        ],
        explanation="This is called double centring. The dot products are those of the centred "
        "rows: distances cannot tell where the origin was.",
        mistakes={
            "Square the distances first.": lambda Y: dot_products(np.sqrt(Y)),
            "What remains after centring is -2 times the dot products. Divide by -2.": lambda Y: (
                -2 * dot_products(Y)
            ),
            "The sign is wrong: the dot product enters the squared distance with a minus.": (
                lambda Y: -dot_products(Y)
            ),
            "Only the columns are centred. Centre the rows too, with keepdims=True.": lambda Y: (
                -(Y**2 - np.mean(Y**2, axis=0)) / 2
            ),
            "The rows' means were subtracted from the columns. Use keepdims=True.": lambda Y: (
                -(Y**2 - 2 * np.mean(Y**2, axis=0) + np.mean(Y**2)) / 2
            ),
            "You took both sets of means from the first table, which removes the overall mean "
            "twice. Take the second means from what the first step leaves.": lambda Y: (
                dot_products(Y) + np.mean(Y**2) / 2
            ),
        },
        speed_up="mean(axis=0) and mean(axis=1, keepdims=True) give all the means at once.",
    ),
    "12-laplacian": Code(
        laplacian,
        lambda rng: (_joined(rng),),
        hints=[
            "Say that row 0 has neighbours 1 and 2. Its sum is (z0 - z1) + (z0 - z2). How many of "
            "each z is that? Those counts are row 0 of L.",
            "The diagonal holds each row's number of neighbours, and each neighbour gets -1.",
        ],
        explanation="Each row of L adds up to zero, so a map with every point in one place feels "
        "no pull at all.",
        mistakes={
            "The sign is wrong: the sum is of z_i - z_j.": lambda A: -laplacian(A),
            "z_i appears once for each of its neighbours, not once in all.": lambda A: (
                np.eye(len(A)) - A
            ),
            "The counts belong on the diagonal alone. Use np.diag.": lambda A: A.sum(axis=1) - A,
            "That gives the gap to the mean of the neighbours. We want the sum of the gaps.": (
                lambda A: laplacian(A) / A.sum(axis=1, keepdims=True)
            ),
        },
        speed_up="A.sum(axis=1) counts every row's neighbours at once.",
    ),
}
