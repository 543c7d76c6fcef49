"""Lesson 12 in loops and lists."""

import math

LAST_AXIS = "np.sort works along the last axis by default."
SYMMETRIC = "The table is symmetric, so its rows and columns give the same numbers."
EQUIVALENT = {
    "12-likeness": {"others = np.sort(Y)[:, 1:]": LAST_AXIS},
    "12-gradient": {
        "stretch = errors / np.where(Y_hat > 0, Y_hat, 2)": "It multiplies a gap of zero.",
    },
    "12-graph": {"reach = np.sort(Y)[:, k]": LAST_AXIS},
    "12-dot-products": {
        "squares = squares - squares.mean(axis=1)": SYMMETRIC,
        "squares = squares - squares.mean(axis=-1)": SYMMETRIC,
    },
    "12-laplacian": {"return np.diag(A.sum(axis=0)) - A": SYMMETRIC},
}


def my_likeness(Y):
    ratios = []
    for i, row in enumerate(Y.tolist()):
        others = row[:i] + row[i + 1 :]
        ratios.append(min(others) * len(others) / sum(others))
    return sum(ratios) / len(ratios)


def my_gradient(Z, Y):
    points, lengths = Z.tolist(), Y.tolist()
    springs = [(i, j) for i in range(len(Z)) for j in range(i) if lengths[i][j] < math.inf]
    slopes = [[0] * len(point) for point in points]
    for i, j in springs:
        distance = math.dist(points[i], points[j])
        if distance > 0:
            for axis in range(len(points[i])):
                direction = (points[i][axis] - points[j][axis]) / distance
                slope = 2 * (distance - lengths[i][j]) * direction / len(springs)
                slopes[i][axis] += slope
                slopes[j][axis] -= slope
    return slopes


def my_neighbour_graph(Y, k):
    G = [[math.inf] * len(Y) for _ in Y]
    for i, row in enumerate(Y.tolist()):
        for distance, j in sorted((distance, j) for j, distance in enumerate(row))[: k + 1]:
            G[i][j] = G[j][i] = distance
    return G


def my_shortest_paths(G):
    """Dijkstra's method: from each row, settle the others in order of distance."""
    table, lengths = [], G.tolist()
    for row in lengths:
        best, waiting = list(row), set(range(len(row)))
        while waiting:
            here = min(waiting, key=best.__getitem__)
            waiting.remove(here)
            for there in waiting:
                best[there] = min(best[there], best[here] + lengths[here][there])
        table.append(best)
    return table


def my_dot_products(Y):
    n, rows = len(Y), Y.tolist()
    means = [sum(distance**2 for distance in row) / n for row in rows]
    overall = sum(means) / n
    return [
        [(means[i] + means[j] - overall - rows[i][j] ** 2) / 2 for j in range(n)] for i in range(n)
    ]


def my_laplacian(A):
    L = [[0] * len(A) for _ in A]
    for i, row in enumerate(A.tolist()):
        for j, joined in enumerate(row):
            if joined:
                L[i][i] += 1
                L[i][j] -= 1
    return L
