EQUIVALENT = {
    "00a-shape": {"return images.reshape(len(images), -2)": "NumPy reads any negative size as -1"},
    "00a-nearest": {
        "return int(np.argmin(((table - row) ** 2).mean(axis=1)))": "the order is the same"
    },
}


def my_squared_gaps(a, b):
    return [(a[i] - b[i]) * (a[i] - b[i]) for i in range(len(a))]


def my_as_rows(images):
    return [[pixel for line in image for pixel in line] for image in images]


def my_column(table, k):
    return [row[k] for row in table]


def my_rows_labelled(table, labels, wanted):
    return [list(table[i]) for i in range(len(table)) if labels[i] == wanted]


def my_average_row(table):
    return [sum(row[k] for row in table) / len(table) for k in range(len(table[0]))]


def my_differences(a, b):
    return [[first - second for second in b] for first in a]


def my_shares(table):
    return [[entry / sum(row) for entry in row] for row in table]


def my_nearest(row, table):
    totals = [sum((other[k] - row[k]) ** 2 for k in range(len(row))) for other in table]
    return totals.index(min(totals))
