"""find_clusters, on tables whose clusters are known."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from cluster_tables import NO_CLUSTERS, rare_group, without_clusters
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import scale

from course_utils import datasets
from course_utils.quality.clusters import find_clusters
from course_utils.quality.valleys import positions, valley_chance

TWO = datasets.blobs([0, 10], rows=60, columns=4)


def agreement(X, labels, **options):
    return adjusted_rand_score(labels, find_clusters(X, **options))


def false_alarms(kind, sizes, seeds):
    """The share of tables with no clusters in which some are reported."""
    tables = [(without_clusters(kind, rows, seed), seed) for rows in sizes for seed in seeds]
    return np.mean([find_clusters(X, random_state=seed).any() for X, seed in tables])


@pytest.mark.parametrize("kind", NO_CLUSTERS)
def test_finds_none_where_there_are_none(kind):
    assert false_alarms(kind, [60, 200, 500], range(2)) == 0


@pytest.mark.slow
@pytest.mark.parametrize("kind", NO_CLUSTERS)
def test_false_alarms_are_at_most_one_in_twenty(kind):
    assert false_alarms(kind, [60, 100, 250, 700, 2000], range(100, 112)) <= 0.05


def test_finds_the_digits():
    digits = datasets.digits()
    assert agreement(digits.X, digits.labels) >= 0.8


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_penguins_two_groups(seed):
    penguins = pd.read_csv(datasets.PENGUINS).dropna(subset="body_mass_g")
    X = scale(penguins.filter(regex="_mm|_g"))
    assert agreement(X, penguins["species"] == "Gentoo", random_state=seed) == 1


@pytest.mark.parametrize("seed", range(3))
def test_finds_15_rows_in_700_and_numbers_the_largest_cluster_first(seed):
    X, rare = rare_group(seed, distance=10)
    assert np.array_equal(find_clusters(X), rare)


@pytest.mark.slow
def test_a_table_larger_than_the_sample_is_covered():
    table = datasets.blobs([0, 12, 24, 36, 48], rows=14_000, columns=50)
    assert agreement(table.X, table.labels) > 0.999


@pytest.mark.slow
def test_a_large_table_of_noise_needs_few_tests():
    X = np.random.default_rng(0).normal(size=(8000, 50))
    with patch("course_utils.quality.clusters.valley_chance", wraps=valley_chance) as tests:
        assert not find_clusters(X).any()
    assert 0 < tests.call_count < 3000


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(-150, 150), st.integers(0, 60))
def test_order_units_and_constant_columns_change_nothing(seed, power, constants):
    order = np.random.default_rng(seed).permutation(len(TWO.X))
    X = np.pad(TWO.X[order] + 1000, ((0, 0), (0, constants)), constant_values=7) * 10.0**power
    assert agreement(X, TWO.labels[order], random_state=seed) == 1


@pytest.mark.parametrize("columns", [4, 80])
def test_copies_are_no_evidence(columns):
    X = np.random.default_rng(0).normal(size=(60, columns))
    assert not find_clusters(np.repeat(X, 10, axis=0)).any()
    assert agreement(np.repeat(X[:3], 40, axis=0), np.arange(120) // 40) == 1


@pytest.mark.parametrize(("answers", "columns"), [(2, 3), (2, 10), (5, 2), (5, 4)])
def test_the_gaps_between_whole_answers_are_no_valleys(answers, columns):
    X = np.random.default_rng(0).integers(answers, size=(400, columns))
    assert not find_clusters(scale(X)).any()


def test_finds_clusters_among_whole_answers():
    rng, labels = np.random.default_rng(0), np.arange(200) % 2
    X = rng.normal(2 + 2 * labels[:, None], 0.6, (200, 6)).round().clip(1, 5)
    assert agreement(X, labels) > 0.95


def test_a_stray_row_joins_a_cluster_and_hides_none():
    clusters = find_clusters(np.vstack([TWO.X, [0, 1e9, 0, 0]]))
    assert adjusted_rand_score(TWO.labels, clusters[:-1]) == 1
    assert clusters.max() == 1


@pytest.mark.parametrize("X", [[[1, 2]], [[1], [9]], np.eye(15), np.ones((40, 3)), np.eye(3, 99)])
def test_too_few_different_rows_are_one_cluster(X):
    assert find_clusters(X).tolist() == [0] * len(X)


def test_cosine_ignores_lengths_and_a_sparse_table_stays_sparse():
    rng, topics = np.random.default_rng(0), np.arange(300) % 3
    counts = rng.poisson(0.1 + (np.arange(90) % 3 == topics[:, None]))
    X = sparse.csr_array(counts * rng.lognormal(0, 3, (300, 1)))
    assert agreement(X, topics) < 0.5
    X.resize(300, 100_000)
    X.toarray = None
    assert agreement(X, topics, metric="cosine") == 1


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, np.nan]], {}, "NaN"),
        (np.eye(3), {"metric": "precomputed"}, "euclidean"),
        (np.broadcast_to(1, (500_001, 2)), {}, "at most 500,000"),
    ],
)
def test_bad_input_is_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        find_clusters(X, **options)


def test_each_row_is_placed_by_a_regression_that_never_saw_it():
    A, B = TWO.X[:9], TWO.X[-14:]
    X, y = np.vstack([A, B]), np.repeat([0, 1], [9, 14])
    ridge = (9 * A.var(axis=0).mean() + 14 * B.var(axis=0).mean()) * (0.5 + 5 * 4 / 23)
    along = cross_val_predict(Ridge(ridge), X, y, cv=LeaveOneOut())
    start, end = np.median(along[:9]), np.median(along[9:])
    np.testing.assert_allclose(positions(A, B), (along - start) / (end - start), atol=1e-9)


def test_an_empty_valley_is_as_likely_as_a_run_of_heads():
    assert valley_chance(TWO.X[:12], TWO.X[:20] + 1000) == pytest.approx(0.5**12)


def test_the_halves_of_a_ring_have_no_valley_until_it_is_cut():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 2000)
    x, y = np.cos(angle), np.sin(angle)
    ring = np.column_stack([x, y])
    assert valley_chance(ring[x < 0], ring[x > 0]) == 1
    assert valley_chance(ring[x < -0.3], ring[x > 0.3]) < 1e-9
