import math
import statistics

EQUIVALENT = {"10-place": {"fixed(Z.shape[1])": "the stub promises a map of two columns"}}


def my_neighbours_kept(true_ranks, map_ranks, k):
    kept = 0
    for true_row, map_row in zip(true_ranks.tolist(), map_ranks.tolist(), strict=True):
        for true, mapped in zip(true_row, map_row, strict=True):
            if 1 <= mapped <= k and true <= k:
                kept += 1
    return kept / (len(true_ranks) * k)


def my_trustworthiness(true_ranks, map_ranks, k):
    n, bill = len(true_ranks), 0
    for i in range(n):
        for j in range(n):
            if map_ranks[i][j] <= k < true_ranks[i][j]:
                bill += true_ranks[i][j] - k
    worst = n * sum(rank - k for rank in range(n - k, n))
    return 1 - bill / worst


def places(values):
    found = [0] * len(values)
    for place, i in enumerate(sorted(range(len(values)), key=lambda i: values[i])):
        found[i] = place
    return found


def my_rank_correlation(y, y_hat):
    return statistics.correlation(places(y), places(y_hat))


def my_place(x, X, Z, k):
    x, X = x.tolist(), X.tolist()
    nearest = sorted(range(len(X)), key=lambda i: math.dist(X[i], x))[:k]
    return [statistics.median(Z[i][axis] for i in nearest) for axis in (0, 1)]


def my_strangers(X_new, X):
    old, limit = X.tolist(), 0
    for i, row in enumerate(old):
        limit = max(limit, min(math.dist(row, other) for other in old[:i] + old[i + 1 :]))
    return [all(math.dist(new, row) > limit for row in old) for new in X_new.tolist()]


def my_batch_affinities(P, rows):
    block = [[P[i][j] for j in rows] for i in rows]
    total = sum(sum(row) for row in block)
    return [[p / total for p in row] for row in block]
