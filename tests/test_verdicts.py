"""What `descend` calls converged and diverged, whatever the loss's zero, its units or its type."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from course_utils import Diverged, descend

pytestmark = pytest.mark.filterwarnings("error")
seeds = st.integers(0, 10_000)
# (constant added, scale, type). The constant is in the loss's own units.
GUISES = [(0, 1, "f8"), (1e4, 1, "f8"), (-1e4, 1e-9, "f8"), ("zero", 1e9, "f8"), (0, 1, "f4")]
GUISES += [("zero", 1e-6, "f4"), (100, 1e6, "f4")]


def verdict(objective, start, rate, guise=GUISES[0], **options):
    shift, scale, dtype = guise
    start = np.array(start, dtype)
    shift = -float(objective(start)[0]) if shift == "zero" else shift

    def disguised(position, *batch):
        loss, slope = objective(position, *batch)
        return np.array((loss + shift) * scale, dtype), np.array(slope * scale, dtype)

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            run = descend(disguised, start, rate / scale, **options)
        except Diverged:
            return "diverged"
    return "converged" if run.converged else "warned" if warned else "neither"


def regression(seed, columns=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, columns))
    y = X @ np.arange(1, columns + 1) + rng.normal(size=200)

    def objective(w, rows=slice(None)):
        error = X[rows] @ w - y[rows]
        return np.mean(error**2) / 2, X[rows].T @ error / len(error)

    return objective, np.linalg.lstsq(X, y)[0], np.linalg.eigvalsh(X.T @ X / 200).max()


def bowl(x):
    return np.sum((x - 3) ** 2), 2 * (x - 3)


def two_dips(x):
    return x**4 - 2 * x**2 + x / 2, 4 * x**3 - 4 * x + 0.5


def saturating(p):
    x = np.linspace(50, 500, 100)
    h = expit(p[0] * x + p[1])
    d = (h - (x > 250)) * h * (1 - h)
    return np.mean((h - (x > 250)) ** 2) / 2, np.array([np.mean(d * x), d.mean()])


def around(p):
    """Flat along every line through zero, as PCA's loss is."""
    return p[1] ** 2 / (p @ p), 2 * p[0] * p[1] * np.array([-p[1], p[0]]) / (p @ p) ** 2


CASES = {
    "a bowl": (bowl, 0, 0.1, {}, "converged"),
    "at the bottom": (bowl, 3, 0.1, {}, "converged"),
    "a flat bottom": (around, [1, 0.5], 0.2, {}, "converged"),
    "a local minimum": (two_dips, 1.5, 0.01, {}, "converged"),
    "many coordinates": (bowl, np.arange(500), 0.1, {}, "converged"),
    "to a tolerance": (bowl, 0, 0.01, {"tolerance": 1e-4, "steps": 300}, "converged"),
    "short of a tolerance": (bowl, 0, 0.01, {"tolerance": 1e-4, "steps": 100}, "neither"),
    "a crawl and a tolerance": (bowl, 0, 1e-6, {"tolerance": 1e-4, "steps": 300}, "neither"),
    "a bounce": (bowl, 0, 1, {"steps": 300}, "neither"),
    "a bounce, for ever": (bowl, 0, 1, {}, "warned"),
    "a bounce in one coordinate": (
        lambda p: (p[0] ** 2 + p[1] ** 2 / 4, np.array([2 * p[0], p[1] / 2])),
        *([1, 1], 1, {"tolerance": 1e-4, "steps": 300}, "neither"),
    ),
    "on a peak": (lambda x: (np.cos(x), -np.sin(x)), 0, 0.1, {}, "warned"),
    "down to a saddle": (
        lambda p: ((p @ p) / 2 + 2 * p[0] * p[1], p + 2 * p[::-1]),
        *([1, 1], 0.1, {}, "warned"),
    ),
    "thrown onto a plateau": (saturating, [0, 0], 0.1, {}, "warned"),
    "the wrong sign": (lambda x: (np.sin(x), -np.cos(x)), 1.2, 0.1, {}, "diverged"),
    "up to a peak, allowed": (
        *(lambda x: (np.sin(x), -np.cos(x)), 1.2, 0.1),
        *({"may_rise": True}, "warned"),
    ),
    "a climb, allowed": (bowl, 0, 1.05, {"steps": 40, "may_rise": True}, "neither"),
    "a short climb": (bowl, 0, 1.05, {"steps": 19}, "diverged"),
    "a slow climb": (bowl, 0, 1.001, {"steps": 200}, "diverged"),
    "too short to tell": (bowl, 0, 1.05, {"steps": 1}, "neither"),
    "no steps": (bowl, 0, 1.05, {"steps": 0}, "neither"),
    "heavy momentum near its limit": (bowl, 0, 1.9497, {"momentum": 0.95}, "converged"),
}


@pytest.mark.parametrize("case", CASES)
def test_each_verdict_holds_in_every_guise(case, monkeypatch):
    monkeypatch.setattr("course_utils.loops.descent.MAX_STEPS", 2500)
    objective, start, rate, options, expected = CASES[case]
    found = [verdict(objective, start, rate, guise, **options) for guise in GUISES]
    assert found == [expected] * len(GUISES)


@given(seeds, st.sampled_from(GUISES), st.sampled_from([0, 0.5, 0.9]), st.floats(0.05, 0.95))
def test_the_verdict_is_that_of_the_theory(seed, guise, momentum, share):
    objective, _, steepest = regression(seed)
    limit = 2 * (1 + momentum) / steepest  # on a quadratic, the largest stable learning rate
    for rate, expected in [(share * limit, "converged"), (limit / share, "diverged")]:
        assert verdict(objective, np.zeros(3), rate, guise, momentum=momentum) == expected


@pytest.mark.parametrize(("momentum", "rate"), [(0, 0.1), (0.9, 0.01), (0.99, 0.001)])
@pytest.mark.parametrize("steps", [8, 40, 300])
def test_stable_mini_batches_are_neither(momentum, rate, steps):
    for seed in range(14):
        objective, best, _ = regression(seed, columns=1 + seed % 3)
        batches = np.random.default_rng(seed).integers(200, size=(steps, 1 + seed % 4))
        options = {"batches": batches, "momentum": momentum}
        for start in (best, 0 * best):
            assert verdict(objective, start, rate, GUISES[seed % 7], **options) == "neither"


def test_one_wild_batch_is_not_divergence():
    def mean_of(x, batch=0.0):
        return x**2 / 2, x - batch

    assert verdict(mean_of, 0, 0.1, batches=[1.0, -1.0] * 20 + [500.0, 1.0]) == "neither"


@given(seeds, st.sampled_from(GUISES), st.sampled_from([(0, 2.5), (0.9, 4.5)]))
def test_unstable_mini_batches_diverge(seed, guise, setting):
    objective, best, _ = regression(seed)
    batches = np.random.default_rng(seed).integers(200, size=(60, 20))
    momentum, rate = setting
    assert verdict(objective, best, rate, guise, batches=batches, momentum=momentum) == "diverged"


@pytest.mark.parametrize("bias", [0, 1, 200])
def test_a_stall_in_float32_is_not_convergence(bias, monkeypatch):
    monkeypatch.setattr("course_utils.loops.descent.MAX_STEPS", 2000)
    rng = np.random.default_rng(0)
    x = rng.uniform(20_000, 90_000, 100).astype("f4")
    y = (0.1 * x + 50 + rng.normal(size=100)).astype("f4")

    def line(p):
        error = p[0] * x + p[1] - y
        return np.mean(error**2) / 2, np.array([np.mean(error * x), error.mean()])

    assert verdict(line, [0, bias], 1e-10, (0, 1, "f4")) == "warned"


def test_a_rest_above_the_start_says_so():
    with pytest.warns(RuntimeWarning, match="above its start"):
        run = descend(saturating, [0, 0])
    assert run.losses[-1] > run.losses[0] and not run.converged


@pytest.mark.parametrize("guise", [GUISES[0], GUISES[2], GUISES[3], GUISES[4]])
@pytest.mark.parametrize(
    "gradient",
    [lambda p: np.array([2 * (p[0] - 3), 0]), lambda p: 2 * (p - 2), lambda p: 0 * p],
    ids=["one slope left at zero", "zero in the wrong place", "always zero"],
)
def test_the_zero_of_a_wrong_gradient_is_not_convergence(gradient, guise):
    def objective(position):
        return np.sum((position - 3) ** 2), gradient(position)

    assert verdict(objective, [1, 1], 0.1, guise) == "warned"
