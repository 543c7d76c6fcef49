"""Arithmetic on a table's rows, which leaves a sparse table sparse."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse

Rows: TypeAlias = np.ndarray | csr_array  # shape (rows, columns)
MEDIAN_ROWS = 2000  # this many evenly spaced rows place a median well enough


def squared_lengths(X: Rows) -> np.ndarray:
    if isinstance(X, np.ndarray):
        return np.einsum("ij,ij->i", X, X)
    return X.power(2).sum(axis=1)


def largest_entries(X: Rows) -> np.ndarray:
    """The size of the largest number in each row."""
    largest = abs(X).max(axis=1)
    return largest.toarray().ravel() if issparse(largest) else largest


def times(X: Rows, factors: np.ndarray) -> Rows:
    """Each row times its own factor."""
    return diags_array(factors) @ X if issparse(X) else X * factors[:, None]


def minus(X: Rows, centre: np.ndarray) -> Rows:
    """Each row minus `centre`. A sparse table fills up only where the centre is not zero."""
    if issparse(X):
        return X - csr_array(np.ones((X.shape[0], 1))) @ csr_array(centre[None])
    return X - centre


def median_row(X: Rows) -> np.ndarray:
    """The median of each column, which a stray row does not move."""
    sample = X[:: max(1, X.shape[0] // MEDIAN_ROWS)]
    if isinstance(sample, np.ndarray):
        return np.median(sample, axis=0)
    # A column that is mostly zeros has the median zero.
    filled = np.bincount(sample.indices, minlength=X.shape[1])
    busy = np.flatnonzero(2 * filled >= sample.shape[0])
    median = np.zeros(X.shape[1])
    median[busy] = np.median(sample[:, busy].toarray(), axis=0)
    return median
