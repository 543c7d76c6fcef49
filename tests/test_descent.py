import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from sklearn.preprocessing import scale

from course_utils import Diverged, Run, datasets, descend
from course_utils.loops.recording import MAX_RECORDED_NUMBERS, Recorder


def least_squares(X, y):
    def objective(w, rows=slice(None)):
        error = X[rows] @ w - y[rows]
        return np.mean(error**2) / 2, X[rows].T @ error / len(error)

    return objective, np.linalg.lstsq(X, y)[0]


def bowl(x):
    return np.sum(x**2), 2 * x


FEATURES, TARGET = load_diabetes(return_X_y=True)
DIABETES, BEST = least_squares(np.column_stack([np.ones(442), scale(FEATURES)]), TARGET)


@pytest.mark.parametrize("seed", range(5))
def test_defaults_reach_least_squares_on_diabetes(seed):
    run = descend(DIABETES, np.random.default_rng(seed).normal(size=11))
    assert run.converged
    np.testing.assert_allclose(run.position, BEST, atol=1e-5)
    assert len(run.steps) <= 500
    np.testing.assert_allclose(run.losses, [DIABETES(w)[0] for w in run.path])


@given(st.integers(0, 1000), st.sampled_from([1e-12, 1, 1e12]), st.sampled_from([0, 0.5, 0.95]))
def test_converges_whatever_the_units(seed, unit, momentum):
    rng = np.random.default_rng(seed)
    objective, best = least_squares(rng.normal(size=(30, 3)), unit * rng.normal(size=30))
    run = descend(objective, np.zeros(3), momentum=momentum)
    assert run.converged
    np.testing.assert_allclose(run.position, best, atol=1e-6 * unit)


def test_steps_follow_the_formula():
    run = descend(bowl, [3], 0.1, 20)
    np.testing.assert_allclose(run.path[:, 0], 3 * 0.8 ** np.arange(21))
    np.testing.assert_allclose(descend(bowl, [1], 0.1, 2, momentum=0.5).path[:, 0], [1, 0.8, 0.54])
    # The first gain is 0.8, as there is no direction yet; the second is 0.8 + 0.2.
    np.testing.assert_allclose(descend(bowl, [1], 0.1, 2, gains=True).path[:, 0], [1, 0.84, 0.672])


def test_starting_at_the_minimum_is_converged():
    assert descend(DIABETES, BEST).converged
    assert descend(bowl, [0.0]).converged


def test_a_crawl_is_not_convergence(monkeypatch):
    monkeypatch.setattr("course_utils.loops.descent.MAX_STEPS", 3000)
    area, price = datasets.house_prices()
    valley = least_squares(np.column_stack([area * 1000, np.ones(100)]), price)[0]
    for objective, start, rate in [(valley, [0, 0], 1e-12), (bowl, [1], 1e-20)]:
        with pytest.warns(RuntimeWarning, match="gave up"):
            assert not descend(objective, start, rate).converged


@pytest.mark.parametrize("rate", [1.001, 1.1, 10, 1e100, 1e308])
def test_divergence_names_step_and_rate_and_carries_the_run(rate):
    with pytest.raises(Diverged, match=r"at step \d+ with learning rate") as caught:
        descend(bowl, [1.0], rate, 200)
    assert f"{rate:g}" in str(caught.value)
    run = pickle.loads(pickle.dumps(caught.value)).run
    assert run.losses[0] == 1
    assert np.isfinite(run.losses).all() and np.isfinite(run.path).all()


def test_one_overshoot_is_not_divergence():
    def steep_then_gentle(x):
        return (50 * x[0] ** 2, 100 * x) if x[0] > 0 else (x[0] ** 2, 2 * x)

    run = descend(steep_then_gentle, [1.0], 0.4)
    assert run.losses[1] > 10 * run.losses[0]
    assert run.converged


def test_batches_drive_the_steps_and_frames_hold_the_whole_loss():
    batches = np.random.default_rng(0).integers(0, 442, (50, 10))
    run = descend(DIABETES, np.zeros(11), 0.05, batches=batches)
    w = np.zeros(11)
    for rows in batches:
        w = w - 0.05 * DIABETES(w, rows)[1]
    np.testing.assert_allclose(run.position, w)
    assert run.steps[-1] == 50
    assert run.losses[-1] == pytest.approx(DIABETES(w)[0])


def test_batch_noise_is_not_divergence_but_a_large_rate_is():
    batches = np.random.default_rng(0).integers(0, 442, (2000, 2))
    assert descend(DIABETES, BEST, 0.02, batches=batches).steps[-1] == 2000
    with pytest.raises(Diverged):
        descend(DIABETES, BEST, 0.6, batches=batches)


def test_a_noisy_blow_up_is_divergence():
    area, price = datasets.house_prices()
    objective = least_squares(np.column_stack([scale(area), np.ones(100)]), price)[0]
    rng = np.random.default_rng(0)
    batches = [rng.choice(100, 50, replace=False) for _ in range(60)]
    assert len(descend(objective, [0, 0], 0.2, batches=batches).steps) == 61
    with pytest.raises(Diverged):
        descend(objective, [0, 0], 2, batches=batches)


def test_tolerance_stops_at_the_first_small_change():
    losses = 0.98 ** (2 * np.arange(0, 1000, 10))  # of the bowl, every ten steps
    expected = 10 * (1 + np.argmax(-np.diff(losses) <= 1e-3 * (1 - losses[1:])))
    run = descend(bowl, [1.0], 0.01, 1000, tolerance=1e-3)
    assert (run.steps[-1], run.converged) == (expected, True)


def test_a_wrong_gradient_can_be_watched_climbing():
    run = descend(lambda x: (x @ x, -2 * x), [1.0], 0.1, 30, frames=31, may_rise=True)
    np.testing.assert_allclose(run.path[:, 0], 1.2 ** np.arange(31))


def test_float32_stays_float32_and_no_gradient_is_asked_for_twice():
    types = []
    run = descend(lambda x: types.append(x.dtype) or (0, np.ones(2)), np.ones(2, "f4"), steps=7)
    assert types == [run.path.dtype] * 8 == [np.float32] * 8


def test_a_run_keeps_its_unit():
    run = Run(np.arange(2), np.zeros(2), np.ones(2), unit="epoch")
    assert repr(pickle.loads(pickle.dumps(run + run))) == "Run(2 epochs, loss 1 -> 1)"
    with pytest.raises(ValueError, match="epochs cannot be joined to one in steps"):
        run + descend(bowl, 1.0, steps=1)


def test_costly_loss_is_skipped_between_frames():
    calls = []
    run = descend(
        lambda x: calls.append(1) or bowl(x), [1], 0.01, 100, gradient=lambda x: 2 * x, frames=5
    )
    assert len(calls) == len(run.steps) == 5
    np.testing.assert_allclose(run.position, 0.98**100)


def test_phases_join():
    first = descend(bowl, [1.0], 0.1, 3)
    joined, whole = first + descend(bowl, first.position, 0.1, 4), descend(bowl, [1.0], 0.1, 7)
    assert isinstance(joined, Run)
    for field in ("steps", "path", "losses"):
        np.testing.assert_array_equal(getattr(joined, field), getattr(whole, field))


@given(st.integers(0, 10**6), st.integers(2, 500), st.integers(0, 10**7))
def test_frames_are_bounded_and_keep_both_ends(steps, frames, size):
    kept = Recorder(steps, frames, size).planned
    assert (min(kept), max(kept)) == (0, steps)
    assert len(kept) <= frames
    assert len(kept) <= 2 or len(kept) * size <= MAX_RECORDED_NUMBERS


def test_objective_may_write_to_its_argument():
    def in_place(x):
        return np.sum(x**2), np.multiply(x, 2, out=x)

    np.testing.assert_allclose(descend(in_place, [1.0], 0.1, 2).path[:, 0], [1, 0.8, 0.64])


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"objective": lambda x: (0, x[:, None])}, r"shape \(2, 1\).*shape \(2,\)"),
        ({"objective": lambda x: (0, 1.0)}, r"shape \(\)"),
        ({"objective": lambda x: 2 * x}, "must return"),
        ({"objective": lambda x: (x, x)}, "one number"),
        ({"objective": lambda x: (np.nan, x)}, "At the start"),
        ({"objective": lambda x: (0, None)}, "shape"),
        ({"start": [1, np.nan]}, "NaN"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"learning_rate": np.nan}, "learning_rate"),
        ({"steps": 2.5}, "steps"),
        ({"steps": -1}, "steps"),
        ({"momentum": 1}, "momentum"),
        ({"tolerance": -1}, "tolerance"),
        ({"frames": 1}, "frames"),
    ],
)
def test_bad_input_is_named(arguments, says):
    with pytest.raises((ValueError, TypeError), match=says):
        descend(**{"objective": bowl, "start": [1.0, 2.0]} | arguments)
