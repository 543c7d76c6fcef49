"""The estimators on what students really bring."""

import gc
import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.manifold import trustworthiness
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits
from tqdm import tqdm

from course_utils import MDS, TSNE, Autoencoder, Diverged, ParametricTSNE, datasets, score_map
from course_utils.loops.startup import load_tensorflow
from course_utils.numerics.scaling import pull_in_strays
from course_utils.numerics.threads import workers

IRIS = datasets.iris().X
FRAME = pd.DataFrame(IRIS, columns=list("abcd"))
# Short training keeps these quick. test_map_quality.py holds the defaults to their scores.
NETWORKS = [Autoencoder(hidden=(16,), epochs=60), ParametricTSNE(hidden=(32,), epochs=5)]


def each(*models):
    return pytest.fixture(params=models, ids=lambda model: type(model).__name__)


@each(MDS(), TSNE(), *NETWORKS)
def model(request):
    return clone(request.param)


@each(TSNE(), *NETWORKS)
def placer(request):
    return clone(request.param)


def test_scikit_learn_checks(model):
    exempt = {}
    if isinstance(model, TSNE):
        # transform treats every row as new: a fitted row lands among its neighbours, not on itself.
        names = ["check_transformer_general", "check_transformer_data_not_an_array"]
        exempt = dict.fromkeys(names, "transform of the fitted rows differs from the map")
    if "epochs" in model.get_params():
        model.set_params(epochs=1, hidden=(3,))
    check_estimator(model, expected_failed_checks=exempt, on_skip=None)


AS_GOOD = {
    "tiny": IRIS * 1e-20,
    "huge": IRIS * 1e20,
    "shifted": IRIS + 1e9,
    "constant column": np.column_stack([IRIS, np.full(150, 1e15)]),
    "integers": (IRIS * 10).round().astype(np.uint8),
    "float32": IRIS.astype(np.float32),
    "read-only": np.broadcast_to(IRIS, IRIS.shape),
    "list": IRIS.tolist(),
    "shuffled index": FRAME.set_index(np.random.default_rng(0).permutation(150)),
    "outlier": np.vstack([IRIS, [1e9, 0, 0, 0]]),
    "duplicates": np.vstack([IRIS, np.repeat(IRIS[:1], 200, axis=0)]),
    "wide": IRIS @ np.linalg.qr(np.random.default_rng(0).normal(size=(300, 4)))[0].T,
}


@pytest.mark.parametrize("case", AS_GOOD)
def test_map_is_as_good(model, case):
    Z = model.fit_transform(AS_GOOD[case])[:150]
    assert trustworthiness(IRIS, (Z - Z[0]) / np.ptp(Z - Z[0]), n_neighbors=10) > 0.95


@pytest.mark.parametrize(
    "X", [IRIS[:2], IRIS[:5], IRIS[:, :1], np.greater(IRIS, IRIS.mean(axis=0)), np.eye(4, 9)]
)
def test_small_and_odd_tables_are_mapped(model, X):
    Z = model.fit_transform(X)
    assert Z.shape == (len(X), 2)
    assert np.isfinite(Z).all() and np.ptp(Z, axis=0).any()


@pytest.mark.parametrize(
    ("X", "says"),
    [
        (IRIS[:0], "2 or more rows"),
        (IRIS[:1], "2 or more rows"),
        (IRIS[:, 0], "Reshape"),
        (np.ones((20, 3)), "identical"),
        (FRAME.assign(c=np.where(FRAME.index == 7, np.nan, 1)), "row 7, column 'c'"),
        (FRAME.assign(c=pd.array([None] * 150, "Int64")), "row 0, column 'c'"),
        (np.vstack([IRIS, [0, np.inf, 0, 0]]), "row 150, column 1"),
        (FRAME.assign(species="setosa", day=pd.Timestamp(0)), "'species', 'day'"),
        ([[1, "a"], [2, "b"]], "no text"),
        (np.vstack([IRIS, [1e30, 0, 0, 0]]), "Row 150.*outlier"),
    ],
)
def test_bad_tables_are_named(model, X, says):
    with pytest.raises(ValueError, match=says):
        model.fit(X)


@pytest.mark.parametrize(
    ("model", "says"),
    [
        (TSNE(perplexity=150), "between 1 and 149"),
        (ParametricTSNE(perplexity=0), "between 1 and 149"),
        (TSNE(4), r"\[1, 2, 3\]"),
        (TSNE(init="spectral"), "pca"),
        (MDS(0), "n_components"),
        (MDS(metric="manhattan"), "precomputed"),
        (ParametricTSNE(metric="precomputed"), r"\['euclidean', 'cosine'\]"),
        (Autoencoder(hidden=32), "hidden"),
        (Autoencoder(batch_size=0), "batch_size"),
    ],
)
def test_bad_settings_are_named(model, says):
    with pytest.raises(ValueError, match=says):
        model.fit(IRIS)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_diverging_learning_rate(network):
    with pytest.raises(Diverged, match="learning rate 1000"):
        clone(network).set_params(learning_rate=1000).fit(IRIS)


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (MDS(), 15_001),
        (TSNE(), 500_001),
        (TSNE(3), 20_001),
        (ParametricTSNE(3), 20_001),
        (Autoencoder(), 10**9),
    ],
)
def test_too_many_rows_are_refused_before_allocating(model, rows):
    X = np.broadcast_to(np.float32(1), (rows, 100))
    tracemalloc.start()
    with pytest.raises(ValueError, match="sample"):
        model.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


@pytest.mark.slow
@pytest.mark.parametrize(("model", "rows"), [(MDS(), 10_000), (TSNE(), 200_000)])
def test_large_tables_are_mapped(model, rows):
    data = datasets.blobs([0, 10, 20, 30], rows=rows // 4, columns=10)
    Z = model.fit_transform(data.X)
    assert score_map(data.X, Z, data.labels).label_accuracy > 0.99


def test_transform(placer):
    with pytest.raises(NotFittedError):
        placer.transform(IRIS)
    placer.fit(FRAME[::2])
    before, new = placer.embedding_.copy(), FRAME[1::2]
    Z = placer.transform(new)
    np.testing.assert_allclose(placer.transform(new[3:4]), Z[3:4], atol=1e-4)
    np.testing.assert_array_equal(placer.embedding_, before)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(placer)).transform(new), Z)
    for other in (new[list("abc")], new[list("dcba")]):
        with pytest.raises(ValueError, match="columns that fit had"):
            placer.transform(other)
    with pytest.raises(ValueError, match="far outside"):
        placer.transform(new * 1e40)


def test_seed_alone_decides_the_map(model):
    def global_state():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    state = global_state()
    first = model.fit_transform(IRIS)
    other = clone(model).set_params(random_state=None).fit_transform(IRIS)
    np.testing.assert_array_equal(model.fit_transform(IRIS), first)
    assert not np.array_equal(other, first)
    assert global_state() == state


def test_fits_on_several_threads_agree():
    X = datasets.blobs([0, 5], rows=1600).X
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: TSNE(steps=50).fit_transform(X), range(2))
    np.testing.assert_array_equal(first, second)


def test_overlapping_fits_give_blas_its_threads_back():
    def threads():
        return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}

    first, second = workers(10), workers(10)
    with threadpool_limits(2, "blas"):
        before = threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before


@pytest.mark.parametrize("network", NETWORKS)
def test_a_discarded_fit_leaves_no_graph_behind(network):
    def graphs_after_a_fit():
        clone(network).set_params(epochs=1).fit(IRIS)
        while gc.collect():  # freeing one graph lets go of those inside it
            pass
        return sum(issubclass(type(thing), load_tensorflow().Graph) for thing in gc.get_objects())

    assert graphs_after_a_fit() == graphs_after_a_fit()


@pytest.mark.parametrize("rows", [5, 12, 40, 100, 150])
def test_a_stray_row_does_no_harm_on_a_small_table(model, rows):
    X = IRIS[np.random.default_rng(0).permutation(150)[:rows]]
    Z = model.fit_transform(np.vstack([X, [1e9, 0, 0, 0]]))[:rows]
    assert (
        score_map(X, Z).trustworthiness > score_map(X, model.fit_transform(X)).trustworthiness - 0.1
    )


@pytest.mark.parametrize(("rows", "rare"), [(100, 2), (200, 2), (500, 5), (5000, 50)])
def test_a_class_of_one_in_a_hundred_stays_and_lone_strays_are_pulled_in(rows, rare):
    X = np.random.default_rng(0).normal(size=(rows, 10))
    X[:rare, 0] += 100
    X[-2:, 1] = 1e6, 1e9
    pulled = pull_in_strays(X)
    np.testing.assert_array_equal(pulled[:-2], X[:-2])
    assert np.abs(pulled).max() < 110


def test_an_interrupt_keeps_the_earlier_fit_and_the_next_one_works(model, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    first = model.fit_transform(IRIS)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tqdm, "update", interrupt)
        model.fit(IRIS[:50, :3])
    assert (model.n_features_in_, len(model.embedding_)) == (4, 150)
    np.testing.assert_array_equal(model.fit_transform(IRIS), first)


@pytest.mark.parametrize("dimensions", [1, 3])
def test_in_a_pipeline(model, dimensions):
    model.set_params(n_components=dimensions)
    assert make_pipeline(StandardScaler(), model).fit_transform(FRAME).shape == (150, dimensions)


@pytest.mark.parametrize("case", ["huge", "shifted", "outlier"])
def test_autoencoder_reports_the_error_of_its_reconstructions(case):
    X = AS_GOOD[case]
    model = clone(NETWORKS[0]).fit(X)
    error = np.mean((model.inverse_transform(model.embedding_) - X) ** 2)
    assert model.run_.losses[-1] == pytest.approx(error, rel=1e-3)
    with pytest.raises(ValueError, match="2 columns"):
        model.inverse_transform(np.ones((4, 3)))


def test_mds_from_distances():
    D = squareform(pdist(IRIS))
    rounded = D * np.random.default_rng(0).normal(1, 1e-4, D.shape)
    Z = MDS(metric="precomputed").fit_transform(rounded)
    np.testing.assert_allclose(pdist(Z), pdist(MDS().fit_transform(IRIS)), atol=0.05)
    for bad, says in [
        (D + np.triu(D), "not symmetric"),
        (IRIS, "square"),
        (-D, "negative"),
        (1 / (1 + D), "similarities"),
        (0 * D, "identical"),
    ]:
        with pytest.raises(ValueError, match=says):
            MDS(metric="precomputed").fit(bad)


@pytest.mark.parametrize("init", ["classical", "random"])
def test_mds_stops_early_once_it_has_settled(init):
    model = MDS(init=init).fit(IRIS)
    assert model.run_.converged and model.run_.steps[-1] < 500


def test_mds_keeps_flat_data_exactly():
    np.testing.assert_allclose(
        pdist(MDS().fit_transform(IRIS[:, :2])), pdist(IRIS[:, :2]), atol=1e-5
    )


@pytest.mark.parametrize("rows", [6, 12, 40])
def test_tsne_keeps_both_axes_through_exaggeration(rows):
    for seed in range(5):
        X = np.random.default_rng(seed).normal(size=(rows, 8))
        assert TSNE(perplexity=rows / 2).fit_transform(X).std(axis=0).min() > 0.05


def test_a_wide_table_does_not_need_a_huge_stock_of_noise():
    X = np.random.default_rng(0).normal(size=(10, 50_000))
    tracemalloc.start()
    Autoencoder(hidden=(2,), epochs=1).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * X.nbytes
