"""What the estimators must reach with their defaults, on each of five seeds."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from course_utils import MDS, TSNE, Autoencoder, ParametricTSNE, datasets

DIGITS = datasets.digits()
pytestmark = pytest.mark.parametrize("seed", range(5))


def held_out(estimator, seed):
    X, X_new, y, y_new = train_test_split(DIGITS.X, DIGITS.labels, test_size=0.2, random_state=seed)
    model = estimator(random_state=seed).fit(X)
    voters = KNeighborsClassifier(10).fit(model.embedding_, y)
    return model, X, X_new, voters.score(model.transform(X_new), y_new)


def test_mds_on_iris(seed):
    X = datasets.iris().X
    Z = MDS(random_state=seed).fit_transform(X)
    assert np.linalg.norm(pdist(Z) - pdist(X)) / np.linalg.norm(pdist(X)) <= 0.0335


def test_tsne_on_digits(seed):
    Z = TSNE(random_state=seed).fit_transform(DIGITS.X)
    assert trustworthiness(DIGITS.X, Z, n_neighbors=10) >= 0.99


def test_tsne_places_new_digits(seed):
    assert held_out(TSNE, seed)[-1] >= 0.96


def test_parametric_tsne_places_new_digits(seed):
    assert held_out(ParametricTSNE, seed)[-1] >= 0.93


def test_autoencoder_beats_pca_on_new_digits(seed):
    model, X, X_new, accuracy = held_out(Autoencoder, seed)
    ours, pca = (
        np.mean((m.inverse_transform(m.transform(X_new)) - X_new) ** 2)
        for m in (model, PCA(2).fit(X))
    )
    assert ours <= 0.65 * pca
    assert accuracy >= 0.90


def test_autoencoder_rebuilds_a_rare_distant_class(seed):
    X = np.random.default_rng(seed).normal(size=(500, 10))
    X[:5, 0] += 100
    ours, pca = (
        (m.inverse_transform(m.fit_transform(X)) - X) ** 2
        for m in (Autoencoder(random_state=seed), PCA(2))
    )
    assert ours.mean() < pca.mean()
    assert ours[:5].mean() < 1.5  # the class's own scatter is 1


def test_parametric_tsne_tells_two_rare_distant_classes_apart(seed):
    X, rare = np.random.default_rng(seed).normal(size=(3000, 10)), np.repeat([0, 1], 30)
    X[:60, 0] += 200
    X[30:60, 1] += 12
    Z = ParametricTSNE(random_state=seed).fit_transform(X)[:60]
    assert np.mean(KNeighborsClassifier(10).fit(Z, rare).predict(None) == rare) > 0.95


def test_parametric_tsne_parts_two_rare_classes_that_are_smaller_than_the_perplexity(seed):
    size = 20
    X, rare = np.random.default_rng(seed).normal(size=(2000, 10)), np.repeat([0, 1], size)
    X[: 2 * size, 0] += 200
    X[size : 2 * size, 1] += 12
    model = ParametricTSNE(random_state=seed).fit(X)
    Z = model.embedding_[: 2 * size]
    assert np.mean(KNeighborsClassifier(5).fit(Z, rare).predict(None) == rare) > 0.9
    np.testing.assert_allclose(model.transform(X), model.embedding_, atol=1e-3)
