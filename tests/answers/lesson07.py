"""Lesson 07 in loops and lists."""

import math

TWO_COLUMNS = {"fixed(Z.shape[1])": "The stub promises a map of two columns."}
EQUIVALENT = {
    "07-perplexity": {"log_p = np.log(np.maximum(p, 2e-12))": "Any tiny floor will do."},
    "07-gradient": TWO_COLUMNS,
    "07-gaussian": TWO_COLUMNS,
}


def my_conditional(D2, sigma):
    shares = []
    for i, row in enumerate(D2.tolist()):
        weights = [math.exp(-squared / (2 * sigma[i] ** 2)) for squared in row]
        weights[i] = 0
        total = sum(weights)
        shares.append([weight / total for weight in weights])
    return shares


def my_perplexity_of(p):
    return [math.prod(share**-share for share in row) for row in p.tolist()]


def my_map_shares(D2):
    t = [[1 / (1 + squared) for squared in row] for row in D2.tolist()]
    for i in range(len(t)):
        t[i][i] = 0
    total = sum(sum(row) for row in t)
    return t, [[weight / total for weight in row] for row in t]


def my_kl_divergence(P, Q):
    total = 0
    for i in range(len(P)):
        for j in range(len(P)):
            if P[i][j] > 0:
                total += P[i][j] * (math.log(P[i][j]) - math.log(Q[i][j]))
    return total


def my_gradient(Z, P, Q, t):
    slopes = [[0, 0] for _ in Z]
    for i in range(len(Z)):
        for j in range(i):
            for axis in range(2):
                slope = 4 * (P[i][j] - Q[i][j]) * t[i][j] * (Z[i][axis] - Z[j][axis])
                slopes[i][axis] += slope
                slopes[j][axis] -= slope
    return slopes


def my_gaussian_gradient(Z, P, Q):
    return my_gradient(Z, P, Q, [[1] * len(Z)] * len(Z))
