"""A second answer to each code question of the problem sets, in loops or by another method."""

import math

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import dijkstra, laplacian
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

SYMMETRIC = "The table is symmetric."
LAST_AXIS = "Sorting is along the last axis by default."
SIGN = "Dividing by 1 or -1 is multiplying by it."
PLANE = "A map has two columns."
EQUIVALENT = {
    "set2-dots": {
        "return (S.mean(axis=1, keepdims=True) + S.mean(axis=1) - S.mean() - S) / 2": SYMMETRIC,
        "return (S.mean(axis=1, keepdims=True) + S.mean(axis=-1) - S.mean() - S) / 2": SYMMETRIC,
    },
    "set2-coordinates": {
        "return vectors / np.sign(vectors[0]) * np.sqrt(np.maximum(values, 0))": SIGN
    },
    "set2-paths": {"near = np.sort(D)[:, [k]] >= D": LAST_AXIS},
    "set2-align": {"fixed(Z.shape[1])": PLANE, "fixed(target.shape[1])": PLANE},
    "set2-fill": {
        "components = np.linalg.svd(filled - mean, full_matrices=True).Vh[:k]": (
            "The first k components are the same."
        )
    },
    "set3-popularity": {"chosen = np.argsort(D)[:, 1:k + 1]": LAST_AXIS},
    "set3-links": {"chooses = (np.sort(D)[:, [k]] >= D) - np.eye(len(D))": LAST_AXIS},
    "set3-springs": {
        "return vectors / np.sign(vectors[0])": SIGN,
        "vectors = np.linalg.eigh(np.diag(W.sum(axis=0)) - W).eigenvectors[:, 1:3]": SYMMETRIC,
    },
    "set3-loss": {"fixed(Z.shape[1])": PLANE},
    "set3-gradient": {"fixed(Z.shape[1])": PLANE},
}


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def nearest(D, i, k):
    return sorted((j for j in range(len(D)) if j != i), key=lambda j: D[i][j])[:k]


def my_ridge_gradient(position, X, y, lam):
    *w, b = position
    gradient = [lam * weight for weight in w] + [0]
    for row, target in zip(X, y, strict=True):
        for j, value in enumerate([*row, 1]):
            gradient[j] += (dot(row, w) + b - target) * value / len(y)
    return gradient


def my_ridge_exact(X, y, lam):
    model = Ridge(alpha=lam * len(y)).fit(X, y)
    return [*model.coef_, model.intercept_]


def my_huber_gradient(w, X, y, delta):
    gradient = [0] * len(w)
    for row, target in zip(X, y, strict=True):
        error = dot(row, w) - target
        slope = error if abs(error) < delta else math.copysign(delta, error)
        for j, value in enumerate(row):
            gradient[j] += slope * value / len(y)
    return gradient


def my_skip_forward(Ws, x):
    states = [list(x)]
    for W in Ws:
        h = states[-1]
        states.append([h[i] + math.tanh(dot(W[i], h)) for i in range(len(h))])
    return states


def my_skip_gradient(Ws, x, y):
    H, units = my_skip_forward(Ws, x), range(len(x))
    slope, gradients = [H[-1][i] - y[i] for i in units], []
    for layer in reversed(range(len(Ws))):
        inside = [slope[i] / math.cosh(dot(Ws[layer][i], H[layer])) ** 2 for i in units]
        gradients.insert(0, [[inside[i] * H[layer][j] for j in units] for i in units])
        slope = [slope[j] + sum(inside[i] * Ws[layer][i][j] for i in units) for j in units]
    return gradients


def my_dot_products(D):
    points = range(len(D))

    def entry(i, j):  # the mean of (x_i - x_a) . (x_j - x_b) over every a and b
        terms = [
            D[i][b] ** 2 + D[a][j] ** 2 - D[i][j] ** 2 - D[a][b] ** 2
            for a in points
            for b in points
        ]
        return sum(terms) / len(terms) / 2

    return [[entry(i, j) for j in points] for i in points]


def my_coordinates(B, k):
    values, vectors = np.linalg.eig(B)
    columns = []
    for place in sorted(range(len(B)), key=lambda place: -values[place].real)[:k]:
        length = math.sqrt(values[place].real) if values[place].real > 0 else 0
        columns.append(vectors[:, place].real * math.copysign(length, vectors[0, place].real))
    return np.column_stack(columns)


def my_path_lengths(D, k):
    links = np.zeros_like(D)
    for i in range(len(D)):
        for j in nearest(D, i, k):
            links[i, j] = D[i, j]
    return dijkstra(links, directed=False)


def my_align(Z, target):
    ours, theirs = ([complex(*point) for point in points] for points in (Z, target))
    our_centre, their_centre = sum(ours) / len(ours), sum(theirs) / len(theirs)
    turn = dot([(z - our_centre).conjugate() for z in ours], [t - their_centre for t in theirs])
    moved = [(z - our_centre) * turn / abs(turn) + their_centre for z in ours]
    return [[z.real, z.imag] for z in moved]


def my_fill_by_pca(X, k, rounds):
    gaps = [(i, j) for i, row in enumerate(X) for j, value in enumerate(row) if math.isnan(value)]
    filled = X.copy()
    for i, j in gaps:
        known = [value for value in X[:, j] if not math.isnan(value)]
        filled[i, j] = sum(known) / len(known)
    for _ in range(rounds):
        pca = PCA(k).fit(filled)
        rebuilt = pca.inverse_transform(pca.transform(filled))
        for i, j in gaps:
            filled[i, j] = rebuilt[i, j]
    return filled


def my_popularity(D, k):
    return [sum(j in nearest(D, i, k) for i in range(len(D))) for j in range(len(D))]


def my_links(D, k):
    W = [[0] * len(D) for _ in D]
    for i in range(len(D)):
        for j in nearest(D, i, k):
            W[i][j] += 0.5
            W[j][i] += 0.5
    return W


def my_spring_map(W):
    _, vectors = eigh(laplacian(W), subset_by_index=[1, 2])
    return np.column_stack([column if column[0] > 0 else -column for column in vectors.T])


def my_map_loss(Z, W, push):
    total = 0
    for i in range(len(Z)):
        for j in range(i):
            s = math.dist(Z[i], Z[j]) ** 2
            total += W[i][j] * math.log1p(s) + push / (1 + s)
    return total


def my_map_gradient(Z, W, push):
    gradient = [[0, 0] for _ in Z]
    for i in range(len(Z)):
        for j in range(len(Z)):
            s = math.dist(Z[i], Z[j]) ** 2
            for axis in range(2):
                slope = W[i][j] / (1 + s) - push / (1 + s) ** 2
                gradient[i][axis] += 2 * slope * (Z[i][axis] - Z[j][axis])
    return gradient
