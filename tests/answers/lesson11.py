import math
import statistics

EQUIVALENT = {
    "11-standardise": {
        "return (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 2)": "0 / 2 is 0 as well"
    },
    "11-oddness": {"return np.sort(distances)[:, k]": "np.sort takes the last axis by default"},
}


def columns_of(X):
    return [[float(row[j]) for row in X] for j in range(len(X[0]))]


def rows_of(columns):
    return [list(row) for row in zip(*columns, strict=True)]


def my_fill_gaps(X):
    filled = []
    for column in columns_of(X):
        middle = statistics.median(value for value in column if not math.isnan(value))
        filled.append([middle if math.isnan(value) else value for value in column])
    return rows_of(filled)


def my_shares(X):
    variances = [statistics.pvariance(column) for column in columns_of(X)]
    return [variance / sum(variances) for variance in variances]


def my_standardise(X):
    result = []
    for column in columns_of(X):
        mean, deviation = statistics.fmean(column), statistics.pstdev(column)
        result.append([(value - mean) / deviation if deviation else 0 for value in column])
    return rows_of(result)


def my_balance(X, kinds):
    result = []
    for column, kind in zip(columns_of(X), kinds, strict=True):
        factor = (1 / list(kinds).count(kind)) ** 0.5
        result.append([value * factor for value in column])
    return rows_of(result)


def my_oddness(distances, k):
    result = []
    for i, row in enumerate(distances):
        others = [row[j] for j in range(len(row)) if j != i]
        result.append(sorted(others)[k - 1])
    return result


def my_similarities(X):
    rows = [list(map(float, row)) for row in X]
    lengths = [math.hypot(*row) for row in rows]
    result = []
    for row, length in zip(rows, lengths, strict=True):
        dots = [sum(a * b for a, b in zip(row, other, strict=True)) for other in rows]
        result.append([dots[j] / (length * lengths[j]) for j in range(len(rows))])
    return result
