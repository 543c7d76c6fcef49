import math

EQUIVALENT = {
    "09-vote": {
        "fixed(Z.shape[1])": "the stub promises a map of two columns",
        "fixed(Z_new.shape[1])": "the stub promises a map of two columns",
    }
}


def my_reconstruction_error(X_hat, X):
    total = 0
    for i in range(len(X)):
        for j in range(len(X[i])):
            total += (X_hat[i][j] - X[i][j]) ** 2
    return total / (len(X) * len(X[0]))


def my_encode(X, layers):
    codes = []
    for row in X:
        for W, b in layers:
            sums = [sum(x * w for x, w in zip(row, column, strict=True)) for column in W.T]
            row = [max(0, total + bias) for total, bias in zip(sums, b, strict=True)]
        codes.append(row)
    return codes


def my_sigmoid_floor(X):
    misses = [max(0, -x, x - 1) for row in X for x in row]
    return sum(miss * miss for miss in misses) / len(misses)


def my_vote(Z, labels, Z_new, k):
    points, winners = Z.tolist(), []
    for new in Z_new.tolist():
        distances = [math.dist(point, new) for point in points]
        votes = [labels[i] for i in sorted(range(len(points)), key=distances.__getitem__)[:k]]
        winners.append(max(sorted(votes), key=votes.count))
    return winners


def my_dead_units(Z):
    return [max(column) == 0 for column in Z.T]


def my_undo_stretch(W, b, stretch, shift):
    W_new = [[w / stretch[k] for w in W[k]] for k in range(len(W))]
    b_new = list(b)
    for k in range(len(W)):
        for j in range(len(b)):
            b_new[j] -= shift[k] * W_new[k][j]
    return [W_new, b_new]
