"""Where a descent starts: PCA's map, found from the rows or from their distances."""

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import eigsh
from sklearn.decomposition import PCA
from sklearn.preprocessing import KernelCenterer

from course_utils.numerics.rows import Rows

NARROW = 200  # up to this many columns, exact PCA is also the quickest


def principal_components(X: Rows, count: int) -> np.ndarray:
    """PCA's map, shape (rows, count). Directions that the data lacks are left at zero."""
    found = min(count, *X.shape)
    if X.shape[1] <= NARROW:
        solver = "covariance_eigh"
    elif issparse(X):
        solver, found = "arpack", min(count, min(X.shape) - 1)  # it centres without filling in
    else:
        solver = "randomized"
    shadow = PCA(found, svd_solver=solver, iterated_power=3, random_state=0).fit_transform(X)
    return np.pad(shadow, ((0, 0), (0, count - found)))


def classical_mds(squared: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The same map from a square table of squared distances, which it overwrites."""
    squared *= -0.5
    products = KernelCenterer().fit(squared).transform(squared, copy=False)
    found = min(count, len(products) - 1)
    values, vectors = eigsh(products, found, which="LA", v0=rng.normal(size=len(products)))
    largest_first = (vectors * np.sqrt(values.clip(0)))[:, ::-1]
    return np.pad(largest_first, ((0, 0), (0, count - found)))
