"""Tables whose clusters are known, for testing `find_clusters`."""

import numpy as np


def _mixed(rng, X):
    return X @ rng.normal(size=(X.shape[1], X.shape[1]))


def _heavy_tailed(rng, rows, columns):
    """Student's t with 3 degrees of freedom: column by column, or whole rows at a time."""
    if rng.random() < 0.5:
        return rng.standard_t(3, (rows, columns))
    return rng.normal(size=(rows, columns)) / np.sqrt(rng.chisquare(3, (rows, 1)) / 3)


def _line(rng, rows, columns):
    along = np.outer(rng.uniform(0, 10, rows), rng.normal(size=columns))
    return along + rng.normal(0, rng.choice([0, 0.05]), (rows, columns))


# Each takes a generator and the numbers of rows and columns.
NO_CLUSTERS = {
    "round": lambda rng, *shape: rng.normal(size=shape),
    "correlated": lambda rng, *shape: _mixed(rng, rng.normal(size=shape)),
    "uniform": lambda rng, *shape: rng.uniform(size=shape),
    "skewed": lambda rng, *shape: rng.lognormal(0, rng.uniform(0.5, 1), shape),
    "heavy-tailed": _heavy_tailed,
    "wide": lambda rng, rows, columns: rng.normal(size=(rows, 50 * columns)),
    "line": _line,
}


def without_clusters(kind, rows, seed):
    rng = np.random.default_rng([seed, rows])
    return NO_CLUSTERS[kind](rng, rows, rng.choice([2, 3, 4, 6, 10, 20]))


def rare_group(seed, distance=8, columns=10):
    """15 rows in 700, `distance` standard deviations from the others."""
    labels = np.arange(700) < 15
    X = np.random.default_rng(seed).normal(size=(700, columns))
    X[labels, 0] += distance
    return X, labels
