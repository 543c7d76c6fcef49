import tracemalloc

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph

from course_utils import datasets, persistence, score_map, score_table


@given(st.integers(0, 10_000), st.integers(25, 120), st.integers(1, 10))
def test_scores_match_the_libraries(seed, n, k):
    rng = np.random.default_rng(seed)
    X, labels = rng.normal(size=(n, 5)), rng.permutation(np.resize(list("abc"), n))
    Y = X[:, :2] + rng.normal(0, 0.3, (n, 2))
    scores = score_map(X, Y, labels, k)
    assert scores.trustworthiness == pytest.approx(trustworthiness(X, Y, n_neighbors=k))
    assert scores.distance_correlation == pytest.approx(spearmanr(pdist(X), pdist(Y))[0])
    shared = kneighbors_graph(X, k).multiply(kneighbors_graph(Y, k))
    assert scores.neighbours_kept == pytest.approx(shared.sum() / (n * k))
    votes = KNeighborsClassifier(k).fit(Y, labels).predict(None)
    assert scores.label_accuracy == pytest.approx(np.mean(votes == labels))


@pytest.mark.parametrize(
    "X", [datasets.iris().X, np.repeat(np.eye(3, 2), 30, axis=0), np.eye(5, 3)]
)
def test_a_copy_scores_one_despite_ties_and_units(X):
    scores = score_map(X * 1e-20, X * 1e20)
    assert (scores.neighbours_kept, scores.trustworthiness) == (1, 1)
    assert scores.distance_correlation == pytest.approx(1)
    assert scores.label_accuracy is None


def tied_tables():
    rng = np.random.default_rng(0)
    groups = np.sort(rng.integers(100, size=400))
    return {
        "sorted one-hot": np.eye(100)[groups],
        "two kinds of row": np.eye(2)[groups // 50],
        "sorted line": np.arange(400.0)[:, None],
        "lattice": np.indices((20, 20)).reshape(2, -1).T / 10,
        "yes and no": rng.random((400, 6)) < 0.2,
        "mostly duplicates": rng.normal(size=(400, 5)) * (groups > 80)[:, None],
        "all equally far": np.eye(400),
    }


TIED = tied_tables()
SORTED_LABELS = np.repeat(list("abcd"), 100)


@pytest.mark.parametrize("case", TIED)
@pytest.mark.parametrize("spots", [None, 9, 1])
def test_a_random_or_collapsed_map_scores_as_chance(case, spots):
    rng, found = np.random.default_rng(1), []
    for seed in range(4):
        Z = rng.normal(size=(400, 2))
        Z = Z if spots is None else Z[rng.integers(spots, size=400)]
        s = score_map(TIED[case], Z, SORTED_LABELS, random_state=seed)
        found.append(
            [s.neighbours_kept, s.trustworthiness, s.distance_correlation, s.label_accuracy]
        )
    # Chance: 10 of the 399 others; the mean place beyond 10, over the worst; no order; one in four.
    chance = [10 / 399, 1 - 389 * 390 / (399 * 769), 0, 0.25]
    assert (np.abs(np.mean(found, axis=0) - chance) < [0.015, 0.03, 0.05, 0.05]).all()


@pytest.mark.parametrize("case", list(TIED)[:-1])
def test_a_turned_and_moved_copy_scores_one(case):
    X = TIED[case] * 1.0
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(X.shape[1],) * 2))[0]
    s = score_map(X, 0.3 * X @ turn + 1)
    assert [s.neighbours_kept, s.trustworthiness, s.distance_correlation] == pytest.approx([1] * 3)


@pytest.mark.parametrize("size", [2, 3, 5, 6])
def test_small_classes_can_win_their_vote_but_not_by_chance(size):
    rng, labels = np.random.default_rng(0), np.repeat(range(60), size)
    X = 50 * rng.normal(size=(60, 2))[labels] + rng.normal(0, 0.01, (len(labels), 2))
    assert score_map(X, X, labels).label_accuracy == 1
    assert score_map(X, rng.permutation(X), labels).label_accuracy < 0.06


def test_measurements_and_names_are_not_classes():
    X = datasets.iris().X
    for labels, says in [(X[:, 0], "measurements"), (np.arange(150).astype(str), "no two rows")]:
        scores = score_map(X, X[:, :2], labels)
        assert scores.label_accuracy is None
        assert says in repr(scores) and says in scores._repr_html_()


def test_tied_distances_are_ranked_as_scipy_ranks_them():
    X = np.vstack([np.zeros((9, 3)), np.eye(3), -np.eye(3)])
    expected = spearmanr(pdist(X), pdist(X[:, :1]))[0]
    assert score_map(X, X[:, :1]).distance_correlation == pytest.approx(expected)


def test_large_input_is_sampled_and_says_so():
    X = np.random.default_rng(0).normal(size=(30_000, 4))
    tracemalloc.start()
    scores = score_map(X, X[:, :2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000**2 / 3  # an n-by-n matrix would take 8 n^2 bytes
    assert "sample of 2,000 of the 30,000 rows" in repr(scores)
    few = X[:3000]
    expected = trustworthiness(few, few[:, :2], n_neighbors=10)
    assert score_map(few, few[:, :2]).trustworthiness == pytest.approx(expected, abs=0.005)


def test_labels_go_by_position_and_missing_ones_are_not_scored():
    data = datasets.blobs([0, 50], rows=30)
    labels = pd.Series(data.labels, index=range(59, -1, -1), dtype=object)
    labels.iloc[::3] = None
    assert score_map(data.X, data.X, labels).label_accuracy == 1


def test_table_and_errors():
    X = datasets.iris().X
    table = score_table({"<b>same": score_map(X, X)}, {"<b>same": 2})
    assert not isinstance(table, str)
    assert str(table).split()[-5:] == ["<b>same", *["~1.000"] * 3, "~2.00"]
    page = BeautifulSoup(table._repr_html_(), "html.parser")
    headings, row = ([cell.text for cell in line] for line in page.table("tr"))
    assert row == ["<b>same", *["~1.000"] * 3, "~2.00"]
    assert headings[3] == "distance rank correlation" and headings[3] in repr(table)
    for rows in (1, 2, 3):
        with pytest.raises(ValueError, match=f"4 or more rows, and X has {rows}"):
            score_map(X[:rows], X[:rows, :2])
    with pytest.raises(ValueError, match="rows are identical"):
        score_map(0 * X, X)
    with pytest.raises(ValueError, match="150 rows"):
        score_map(X, X[:10])
    with pytest.raises(ValueError, match="Y holds NaN"):
        score_map(X, X * np.nan)


def test_persistence_tells_a_lasting_cluster_from_a_reshuffled_one():
    Z = datasets.blobs([0, 50, 100], rows=60).X
    mixed = Z.copy()
    mixed[60:] = Z[60:].reshape(2, 60, 2).transpose(1, 0, 2).reshape(-1, 2)
    clusters, scores = persistence([Z, mixed], smallest=35)
    # Each of the last two keeps 30 of its 60 rows, and gains 30: an overlap of 30 / 90.
    np.testing.assert_allclose(scores[clusters[[0, 60, 120]]], [1, 1 / 3, 1 / 3])
