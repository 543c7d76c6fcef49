"""What tools/benchmark.py times: the data, the contestants and the measures of quality.

Libraries are imported inside the functions, so that each contestant loads only its own.
"""

import pkgutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import course_utils
from course_utils import datasets


@dataclass
class Case:
    data: Callable[[], np.ndarray]
    contestants: dict[str, Callable[[np.ndarray, int], Any]]  # name -> (X, seed) -> result
    quality: Callable[[np.ndarray, list], str] | None = None
    runs: int = 3  # after the first; 0 for work so long that start-up does not matter
    imports: dict[str, str] = field(default_factory=dict)  # loaded before the clock starts


def digits() -> np.ndarray:
    return datasets.digits().X


def mnist(copies: int = 1) -> np.ndarray:
    """MNIST's first 50 principal components. Copies are each sheared and shifted at random."""
    from scipy.ndimage import affine_transform
    from sklearn.decomposition import PCA

    X, rng, middle = np.tile(datasets.mnist().X, (copies, 1)), np.random.default_rng(0), [13.5] * 2
    for image in X.reshape(-1, 28, 28) if copies > 1 else []:
        shear = np.eye(2) + rng.normal(0, 0.1, (2, 2))
        shift = middle - shear @ middle + rng.normal(0, 0.8, 2)
        image[:] = affine_transform(image, shear, shift, order=1)
    return PCA(50, random_state=0).fit_transform(X)


def patches(count: int) -> np.ndarray:
    """Patches of a photograph: data with no clusters, on which nothing was tuned."""
    from sklearn.datasets import load_sample_image
    from sklearn.feature_extraction.image import extract_patches_2d

    found = extract_patches_2d(
        load_sample_image("china.jpg"), (4, 4), max_patches=count, random_state=0
    )
    return found.reshape(count, -1) / 255


def fit(module: str, name: str, **settings: Any) -> Callable:
    def contestant(X: np.ndarray, seed: int) -> np.ndarray:
        model = getattr(import_module(module), name)(random_state=seed, **settings)
        return np.asarray(model.fit(X) if module == "openTSNE" else model.fit_transform(X))

    return contestant


def tsne_quality(X: np.ndarray, maps: list) -> str:
    from scipy.spatial.distance import pdist, squareform
    from sklearn.manifold._t_sne import _joint_probabilities

    kept = np.mean([course_utils.score_map(X, Z).neighbours_kept for Z in maps])
    if len(X) > 5000:
        return f"kept {kept:.3f}"
    p = _joint_probabilities(squareform(pdist(X, "sqeuclidean")), 30, 0)  # all pairs, for everyone
    kernels = (1 / (1 + pdist(Z, "sqeuclidean")) for Z in maps)
    return (
        f"kept {kept:.3f}, KL {np.mean([2 * p @ np.log(2 * p * w.sum() / w) for w in kernels]):.3f}"
    )


def tsne(data: Callable, *peers: str, runs: int = 3, dimensions: int = 2) -> Case:
    modules = {"ours": "course_utils.methods.tsne", "intelex": "sklearnex.manifold"}
    modules |= {"openTSNE": "openTSNE", "scikit-learn": "sklearn.manifold"}
    contestants = {"ours": fit(modules["ours"], "TSNE", n_components=dimensions)}
    for peer in peers:
        contestants[peer] = fit(modules[peer], "TSNE", n_components=dimensions, n_jobs=-1)
    return Case(data, contestants, tsne_quality, runs, modules)


def stress(X: np.ndarray, maps: list) -> str:
    from scipy.spatial.distance import pdist

    d = pdist(X)
    return f"stress {np.mean([np.linalg.norm(pdist(Z) - d) for Z in maps]) / np.linalg.norm(d):.4f}"


def mds(data: Callable, peer: bool = True) -> Case:
    modules = {"ours": "course_utils.methods.mds", "scikit-learn": "sklearn.manifold"}
    contestants = {"ours": fit(modules["ours"], "MDS")}
    if peer:
        contestants["scikit-learn"] = fit("sklearn.manifold", "MDS", init="classical_mds", n_init=1)
    return Case(data, contestants, stress, 2, modules)


def split(X: np.ndarray, seed: int) -> list[np.ndarray]:
    return np.split(np.random.default_rng(seed).permutation(X / 16), [1437])


def textbook(X: np.ndarray, seed: int, ours: bool = False, validate: bool = True) -> float:
    """64-32-16-2-16-32-64 for 100 epochs in batches of 256. Returns the validation loss."""
    import keras

    keras.utils.set_random_seed(seed)
    A, B = split(X, seed)
    sizes = [(32, "elu"), (16, "elu"), (2, None), (16, "elu"), (32, "elu"), (64, None)]
    model = keras.Sequential([keras.Input((64,)), *(keras.layers.Dense(*size) for size in sizes)])
    if ours:
        course_utils.train(model, "mse", A, 100, 256, validation=B if validate else None)
    else:
        model.compile("adam", "mse")
        model.fit(A, A, 256, 100, verbose=0, validation_data=(B, B) if validate else None)
    return float(np.mean((model(B).numpy() - B) ** 2))


def our_autoencoder(X: np.ndarray, seed: int, **settings: Any) -> float:
    A, B = split(X, seed)
    model = course_utils.Autoencoder(random_state=seed, **settings).fit(A)
    return float(np.mean((model.inverse_transform(model.transform(B)) - B) ** 2))


def keras_autoencoder(X: np.ndarray, seed: int, **settings: Any) -> float:
    """`Autoencoder`'s own network, noise and falling learning rate, trained by Keras's `fit`."""
    import keras

    from course_utils.methods import autoencoder

    def keras_fit(model: Any, _: Any, x: Any, epochs: int, batch: int, **options: Any) -> Any:
        steps = epochs * -(-len(x) // batch)
        rate = keras.optimizers.schedules.CosineDecay(options["learning_rate"], steps)
        model.compile(keras.optimizers.Adam(rate), "mse")
        model.fit(x, x, batch, epochs, verbose=0)
        return course_utils.Run(np.zeros(1), options["record"](model)[None], np.zeros(1))

    autoencoder.train = keras_fit  # type: ignore[assignment]
    return our_autoencoder(X, seed, **settings)


def network(ours: Callable, peer: Callable, runs: int) -> Case:
    def quality(_: np.ndarray, losses: list) -> str:
        return f"validation loss {np.mean(losses):.4f} ± {np.std(losses):.4f}"

    modules = {"ours": "course_utils.methods.autoencoder", "Keras fit": "keras"}
    return Case(digits, {"ours": ours, "Keras fit": peer}, quality, runs, modules)


def alone(data: Callable, work: Callable, module: str, runs: int = 1) -> Case:
    return Case(data, {"ours": work}, None, runs, {"ours": module})


def timed(work: Callable, *arguments: Any) -> timedelta:
    """A contestant that returns this is timed on this call alone, without its preparations."""
    started = time.perf_counter()
    work(*arguments)
    return timedelta(seconds=time.perf_counter() - started)


def read_csv(X: np.ndarray, _: int, reader: str) -> timedelta:
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        np.savetxt(path, X, "%.4f", ",", header=",".join("abcdefghij"), comments="")
        return timed(pkgutil.resolve_name(reader), path)


def place(X: np.ndarray, seed: int, module: str) -> timedelta:
    model = import_module(module).TSNE(
        random_state=seed, **{"n_jobs": -1} if module == "openTSNE" else {}
    )
    return timed(model.fit(X[::2]).transform, X[1::2])


def score(X: np.ndarray, _: int) -> None:
    course_utils.score_map(X, X[:, :2], np.arange(len(X)) % 10)


def trustworthiness(X: np.ndarray, _: int) -> None:
    import_module("sklearn.manifold").trustworthiness(X, X[:, :2], n_neighbors=10)


def clusters(X: np.ndarray, seed: int) -> None:
    course_utils.find_clusters(X, random_state=seed)


def noise() -> np.ndarray:
    return np.random.default_rng(0).normal(size=(70_000, 50))


def plot(X: np.ndarray, _: int) -> None:
    axes = import_module("course_utils.plots").plot_map(X[:, :2], np.arange(len(X)) % 10)
    axes.figure.savefig(BytesIO(), format="png")


def wide() -> np.ndarray:
    return digits() @ np.random.default_rng(0).normal(size=(64, 5000))


ALL = ("intelex", "openTSNE", "scikit-learn")
SMALL: dict[str, Any] = {"hidden": (32, 16), "epochs": 100, "batch_size": 256}
PARAMETRIC = "course_utils.methods.parametric"
CLUSTERS = "course_utils.quality.clusters"
CASES = {
    "tsne-digits": tsne(digits, *ALL),
    "tsne-mnist": tsne(mnist, *ALL, runs=1),
    "tsne-70000": tsne(partial(mnist, 14), *ALL, runs=0),
    "tsne-iris": tsne(lambda: datasets.iris().X, "intelex", "scikit-learn"),
    "tsne-3d": tsne(digits, "scikit-learn", runs=1, dimensions=3),
    "tsne-784-columns": tsne(lambda: datasets.mnist().X, "intelex", runs=1),
    "tsne-5000-columns": tsne(wide, "intelex", "scikit-learn", runs=1),
    "tsne-words": tsne(lambda: datasets.words().X, "intelex", "scikit-learn"),
    "tsne-patches-20000": tsne(partial(patches, 20_000), "intelex", runs=1),
    "tsne-patches-200000": tsne(partial(patches, 200_000), runs=0),
    "transform": Case(
        mnist,
        {
            "ours": partial(place, module="course_utils"),
            "openTSNE": partial(place, module="openTSNE"),
        },
        runs=0,
    ),
    "mds-digits": mds(digits),
    "mds-iris": mds(lambda: datasets.iris().X),
    "mds-words": mds(lambda: datasets.words().X),
    "mds-15000": mds(partial(mnist, 3), peer=False),
    "train": network(partial(textbook, ours=True), textbook, 4),
    "train-no-validation": network(
        partial(textbook, ours=True, validate=False), partial(textbook, validate=False), 4
    ),
    "autoencoder-small": network(
        partial(our_autoencoder, **SMALL), partial(keras_autoencoder, **SMALL), 4
    ),
    "autoencoder": network(our_autoencoder, keras_autoencoder, 4),
    "parametric-digits": alone(digits, fit(PARAMETRIC, "ParametricTSNE"), PARAMETRIC),
    "parametric-70000": alone(partial(mnist, 14), fit(PARAMETRIC, "ParametricTSNE"), PARAMETRIC, 0),
    "score-5000": Case(mnist, {"ours": score, "scikit-learn": trustworthiness}),
    "score-70000": alone(partial(mnist, 14), score, "course_utils.quality.scores"),
    "read-100000": Case(
        lambda: np.random.default_rng(0).normal(size=(100_000, 10)),
        {
            "ours": partial(read_csv, reader="course_utils:read_table"),
            "pandas": partial(read_csv, reader="pandas:read_csv"),
        },
    ),
    "read-100MB": Case(
        lambda: np.random.default_rng(0).normal(size=(1_330_000, 10)),
        {
            "ours": partial(read_csv, reader="course_utils:read_table"),
            "pandas": partial(read_csv, reader="pandas:read_csv"),
        },
        runs=0,
    ),
    "clusters-digits": alone(digits, clusters, CLUSTERS),
    "clusters-70000": alone(partial(mnist, 14), clusters, CLUSTERS, 0),
    "clusters-70000-noise": alone(noise, clusters, CLUSTERS, 0),
    "plot-70000": alone(partial(mnist, 14), plot, "course_utils.plots"),
}
