"""Each fast piece against its plain formula, finite differences, or a library."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.special import rel_entr
from scipy.stats import entropy
from sklearn.datasets import make_blobs
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.neighbors import NearestNeighbors

from course_utils import MDS, TSNE, ParametricTSNE, datasets, load_tensorflow
from course_utils.exercises.comparing import finite_differences
from course_utils.methods.mds import stress
from course_utils.methods.parametric import sample_pairs
from course_utils.methods.tsne.affinities import conditional, joint_affinities
from course_utils.methods.tsne.forces import Forces, by_axis
from course_utils.methods.tsne.grid import grid_push
from course_utils.numerics.neighbours import Neighbours
from course_utils.numerics.threads import one_by_one, workers

seeds = st.integers(0, 10_000)


def affinities(X, perplexity):
    return joint_affinities(Neighbours(X), perplexity, np.random.default_rng(0), one_by_one)


def plain_w(Z):
    return squareform(1 / (1 + pdist(Z, "sqeuclidean")))


def plain_kl(P, Z):
    w = plain_w(Z)
    return rel_entr(P, w / w.sum()).sum()


def forces_from(strengths, Z):
    return strengths.sum(axis=1)[:, None] * Z - strengths @ Z


def test_finite_differences_on_a_known_gradient():
    x = np.array([[0.5, -1.0], [2.0, 0.0]])
    np.testing.assert_allclose(finite_differences(lambda x: np.sin(x).sum(), x), np.cos(x))


@given(seeds, st.integers(2, 25), st.integers(1, 5))
def test_stress_gradient(seed, n, dimensions):
    rng = np.random.default_rng(seed)
    d, Z = pdist(rng.normal(size=(n, 6))), rng.normal(size=(n, dimensions))
    error, gradient = stress(Z.T.copy(), d, one_by_one)
    assert error == pytest.approx(np.sum((pdist(Z) - d) ** 2))
    expected = finite_differences(lambda Z: np.sum((pdist(Z) - d) ** 2) / 2, Z)
    np.testing.assert_allclose(gradient.T, expected, atol=1e-5)


@given(seeds, st.integers(3, 30), st.integers(1, 3))
def test_tsne_gradient(seed, n, dimensions):
    rng = np.random.default_rng(seed)
    P, Z = affinities(rng.normal(size=(n, 4)), 2), rng.normal(size=(n, dimensions))
    kl, gradient = Forces(P, one_by_one).objective(by_axis(Z))
    assert kl == pytest.approx(plain_kl(P.toarray(), Z), abs=1e-5)
    expected = finite_differences(lambda Z: plain_kl(P.toarray(), Z), Z)
    np.testing.assert_allclose(gradient.T[:, :dimensions], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("n", "dimensions", "error"), [(1100, 2, 1e-4), (1100, 3, 1e-4), (3100, 2, 0.01)]
)
def test_exaggerated_gradient_on_threads(n, dimensions, error):
    rng = np.random.default_rng(0)
    P, Z = affinities(rng.normal(size=(n, 4)), 10), rng.normal(0, 3, (n, dimensions))
    w = plain_w(Z)
    expected = 4 * forces_from((12 * P.toarray() - w / w.sum()) * w, Z)
    with workers(n) as run:
        gradient = Forces(P, run).gradient(by_axis(Z), 12).T
    assert np.linalg.norm(gradient - expected) < error * np.linalg.norm(expected)


@pytest.mark.parametrize(("size", "error"), [(1e-3, 0.05), (0.3, 0.01), (1, 0.02), (4, 0.06)])
def test_grid_matches_all_pairs(size, error):
    Z = size * make_blobs(3000, centers=10, random_state=0)[0]
    push, total = grid_push(by_axis(Z))
    w = plain_w(Z)
    expected = forces_from(w**2, Z)
    assert total == pytest.approx(w.sum(), rel=0.005)
    assert np.linalg.norm(push.T - expected) < error * np.linalg.norm(expected)


@given(seeds, st.floats(1.5, 25), st.floats(0.1, 4))
def test_each_row_gets_the_perplexity(seed, perplexity, spread):
    distances = np.random.default_rng(seed).lognormal(0, spread, (20, 30)).astype(np.float32)
    p = conditional(distances, perplexity)
    np.testing.assert_allclose(p.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(np.exp(entropy(p, axis=1)), perplexity, rtol=2e-3)


def test_a_broken_map_does_not_get_a_perfect_loss():
    P = affinities(np.random.default_rng(0).normal(size=(12, 3)), 4)
    with np.errstate(all="ignore"):
        assert np.isnan(Forces(P, one_by_one).kl_divergence(np.full((2, 12), np.nan, np.float32)))


def test_affinities_match_scikit_learn():
    X = datasets.digits().X[:90]
    expected = squareform(_joint_probabilities(squareform(pdist(X, "sqeuclidean")), 30, 0))
    np.testing.assert_allclose(affinities(X, 30).toarray(), expected, rtol=0.005, atol=1e-8)


@pytest.mark.parametrize(("rows", "recall"), [(1000, 1), (15_000, 0.9)])
def test_neighbours_match_scikit_learn(rows, recall):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 8))
    found, squared = Neighbours.among(X).of_all(20, rng, one_by_one)
    expected = NearestNeighbors(n_neighbors=21).fit(X).kneighbors(X[:300])[1][:, 1:]
    assert (found[:300, :, None] == expected[:, None]).sum() / expected.size >= recall
    np.testing.assert_allclose(squared, np.sum((X[found] - X[:, None]) ** 2, axis=2), rtol=1e-4)


def test_sampled_pairs_estimate_the_gradient_of_kl():
    tf, rng = load_tensorflow(), np.random.default_rng(0)
    P, Z = affinities(rng.normal(size=(12, 3)), 4), rng.normal(size=(12, 2))
    pairs, loss = sample_pairs(P, 60_000, rng)
    z, gradients = tf.constant(Z, tf.float32), []
    for batch in np.arange(60_000).reshape(-1, 500):
        with tf.GradientTape() as tape:
            tape.watch(z)
            value = loss(batch, tf.gather(z, pairs[batch].ravel()))
        gradients.append(tf.convert_to_tensor(tape.gradient(value, z)))
    expected = finite_differences(lambda Z: plain_kl(P.toarray(), Z), Z)
    assert np.linalg.norm(np.mean(gradients, axis=0) - expected) < 0.1 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("model", "rows"),
    [(TSNE(), 200), (TSNE(3), 200), (TSNE(), 3100), (ParametricTSNE(epochs=1), 200)],
)
def test_reported_kl_is_that_of_the_map(model, rows):
    X = make_blobs(rows, 5, random_state=0)[0]
    Z = model.fit_transform(X)
    P = affinities(X, 30).toarray()
    assert model.kl_divergence_ == pytest.approx(plain_kl(P, Z), rel=1e-3)
    assert model.run_.losses[-1] == model.kl_divergence_
    np.testing.assert_array_equal(model.run_.position, Z)


def test_every_recorded_stress_is_that_of_its_frame():
    X = datasets.iris().X * 1000
    model, d = MDS().fit(X), pdist(X)
    expected = [np.linalg.norm(pdist(Z) - d) / np.linalg.norm(d) for Z in model.run_.path]
    np.testing.assert_allclose(model.run_.losses, expected, rtol=1e-4)
    assert model.relative_stress_ == model.run_.losses[-1]
    np.testing.assert_array_equal(model.run_.position, model.embedding_)
