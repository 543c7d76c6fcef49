"""Cosine and precomputed distances, and sparse tables, each against the plain way."""

import pickle
import tracemalloc
from dataclasses import astuple

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from course_utils import MDS, TSNE, Autoencoder, ParametricTSNE, score_map
from course_utils.methods.tsne.affinities import joint_affinities
from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.threads import one_by_one


def documents(rows, columns, words=30):
    """Counts of words on three topics. Lengths vary, so that only a row's direction tells."""
    rng, topics = np.random.default_rng(0), np.arange(rows) % 3
    on_topic = 20 * topics[:, None] + rng.integers(20, size=(rows, words))
    used = np.hstack([on_topic, rng.integers(columns, size=(rows, words))])
    counts = rng.lognormal(0, 1.5, (rows, 1)) * rng.uniform(1, 2, used.shape)
    places = np.arange(rows).repeat(2 * words), used.ravel()
    return sparse.coo_array((counts.ravel(), places), (rows, columns)), topics


SPARSE, TOPICS = documents(90, 300)
X = SPARSE.toarray()
METRICS = pytest.mark.parametrize("metric", ["euclidean", "cosine"])


def forms(metric):
    return [(X, metric), (SPARSE, metric), (cdist(X, X, metric), "precomputed")]


@METRICS
def test_affinities_match_scikit_learn(metric):
    expected = squareform(_joint_probabilities(cdist(X, X, metric) ** 2, 30, 0))
    for table, name in forms(metric):
        P = joint_affinities(Neighbours(table, name), 30, np.random.default_rng(0), one_by_one)
        np.testing.assert_allclose(P.toarray(), expected, rtol=0.01, atol=1e-7)


@METRICS
def test_scores_match_the_libraries(metric):
    Z = X @ np.random.default_rng(0).normal(size=(300, 2))
    dense, *others = (score_map(table, Z, TOPICS, metric=name) for table, name in forms(metric))
    expected = trustworthiness(X, Z, n_neighbors=10, metric=metric)
    assert dense.trustworthiness == pytest.approx(expected)
    assert dense.distance_correlation == pytest.approx(
        spearmanr(pdist(X, metric), pdist(Z))[0], abs=1e-5
    )
    for scores in others:
        assert astuple(scores) == pytest.approx(astuple(dense), abs=1e-5)


@METRICS
def test_mds_fits_these_distances_in_their_own_units(metric):
    true, stresses = pdist(X, metric), []
    for table, name in forms(metric):
        model = MDS(metric=name).fit(table)
        stresses.append(np.linalg.norm(pdist(model.embedding_) - true) / np.linalg.norm(true))
        assert model.relative_stress_ == pytest.approx(stresses[-1], rel=1e-3)
    assert stresses == pytest.approx([stresses[0]] * 3, rel=0.02)


@METRICS
def test_tsne_maps_and_places_alike_in_every_form(metric):
    new = X[:20] * np.random.default_rng(0).uniform(0.5, 2, (20, 300))
    distances, losses = cdist(new, X, metric), []
    for table, name in forms(metric):
        model = pickle.loads(pickle.dumps(TSNE(metric=name).fit(table)))
        losses.append(model.kl_divergence_)
        expected = np.median(model.embedding_[distances.argsort()[:, :5]], axis=1)
        for rows in [distances] if name == "precomputed" else [new, sparse.csc_matrix(new)]:
            np.testing.assert_array_equal(model.transform(rows), expected)
    assert losses == pytest.approx([losses[0]] * 3, abs=0.03)


@pytest.mark.parametrize("model", [MDS(), TSNE(), ParametricTSNE(hidden=(32,), epochs=5)])
def test_cosine_finds_the_topics_that_length_hides(model):
    Z = model.set_params(metric="cosine").fit_transform(X)
    assert score_map(X, Z, TOPICS).label_accuracy > 0.95
    if isinstance(model, ParametricTSNE):
        np.testing.assert_allclose(model.transform(1e6 * X), Z, atol=1e-3)


def test_precomputed_distances_are_split_rightly_in_cross_validation():
    steps = make_pipeline(TSNE(metric="precomputed"), KNeighborsClassifier())
    assert cross_val_score(steps, cdist(X, X, "cosine"), TOPICS, cv=2).min() > 0.95


@METRICS
@pytest.mark.parametrize("work", [MDS, TSNE, score_map])
def test_a_wide_sparse_table_is_never_made_dense(work, metric):
    def do(table):
        if work is score_map:
            return score_map(table, np.arange(table.shape[0])[:, None], metric=metric)
        model = work(metric=metric).fit(table)
        return model.transform(table) if work is TSNE else model

    do(SPARSE)  # compiling takes memory too
    wide = documents(1000, 100_000)[0]
    tracemalloc.start()
    do(wide)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # a tenth of the dense table
    assert wide.nnz == 60_000  # the caller's table, with its repeated cells, is as it was


@pytest.mark.parametrize("model", [MDS(), TSNE()])
@pytest.mark.parametrize("rows", [2, 3, 5])
def test_a_few_sparse_rows_are_mapped(model, rows):
    assert np.ptp(model.fit_transform(SPARSE.tocsr()[:rows]), axis=0).any()


@pytest.mark.parametrize(
    ("work", "says"),
    [
        (lambda: Autoencoder().fit(SPARSE), "sparse.*TruncatedSVD"),
        (lambda: ParametricTSNE(metric="cosine").fit(SPARSE), "sparse.*TruncatedSVD"),
        (lambda: TSNE().fit(sparse.eye_array(50_001)), "sparse table takes at most 50,000"),
        (lambda: TSNE(metric="precomputed").fit(X), "square"),
        (lambda: TSNE(metric="precomputed").fit(1 - cdist(X, X, "cosine")), "similarities"),
        (lambda: TSNE(metric="precomputed").fit(cdist(X, X)).transform(X), "distances to the rows"),
        (lambda: TSNE(metric="precomputed").fit(cdist(X, X)).transform(-cdist(X, X)), "negative"),
        (lambda: MDS(metric="cosine").fit(np.outer(X[:, 0] + 1, X[0])), "same way"),
        (lambda: score_map(np.outer(X[:, 0] + 1, X[0]), X, metric="cosine"), "same way"),
        (lambda: score_map(X, X, metric="l1"), "cosine"),
    ],
)
def test_what_cannot_be_done_is_named(work, says):
    with pytest.raises((ValueError, TypeError), match=says):
        work()
