"""The one neighbour search, against SciPy's distances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix, csr_array
from scipy.spatial.distance import cdist

from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.threads import one_by_one


@given(st.integers(0, 10_000), st.integers(2, 60), st.integers(1, 12))
@pytest.mark.parametrize("columns", [2, 9])
@pytest.mark.parametrize("form", [np.array, csr_array, coo_matrix, "precomputed"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_nearest_other_rows_are_found_in_order(metric, form, columns, seed, n, k):
    rng = np.random.default_rng(seed)
    X = rng.poisson(0.7, (n, columns)).astype(float)  # many ties and duplicates
    X[:, 0] += 1
    X[:2, :2] = [[1, 0], [1, 5]]
    D = cdist(X, X, metric)
    search = Neighbours(D, form) if form == "precomputed" else Neighbours(form(X), metric)
    np.fill_diagonal(D, np.inf)
    k = min(k, n - 1)
    expected, chosen = np.sort(D)[:, :k], rng.integers(n, size=5)
    found = search.of(chosen, k)
    np.testing.assert_allclose(D[chosen[:, None], found], expected[chosen], atol=1e-9)
    found = search.of_all(k, rng, one_by_one)[0]
    np.testing.assert_allclose(np.sort(np.take_along_axis(D, found, 1)), expected, atol=1e-9)


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize(("unit", "shift"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_units_and_a_distant_origin_change_nothing(form, unit, shift):
    X = np.random.default_rng(0).normal(size=(50, 6))
    found = Neighbours(form(X * unit + shift)).of(range(50), 3)
    np.testing.assert_array_equal(found, cdist(X, X).argsort()[:, 1:4])


@pytest.mark.parametrize("columns", [2, 9])
def test_tiny_tables_give_what_they_have(columns):
    assert Neighbours(np.ones((1, columns))).of([0], 10).shape == (1, 0)
    assert Neighbours(np.ones((2, columns))).of([0, 1], 10).tolist() == [[1], [0]]
    assert Neighbours(np.eye(5, columns)).of([], 3).shape == (0, 3)


@pytest.mark.parametrize(
    ("X", "metric", "says"),
    [
        (np.eye(4, 3), "cosine", "Row 3 of X is all zeros"),
        (csr_array(np.eye(4, 3)), "cosine", "Row 3 of X is all zeros"),
        (csr_array([[0, 1], [0, 0], [0, np.nan]]), "euclidean", "row 2, column 1"),
        (csr_array(1 - np.eye(3)), "precomputed", "cannot be sparse"),
        (np.eye(3), "manhattan", "'cosine'"),
    ],
)
def test_bad_input_is_named(X, metric, says):
    with pytest.raises((ValueError, TypeError), match=says):
        Neighbours(X, metric)
