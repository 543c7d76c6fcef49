"""The viewer's Python half. test_viewer_page.py and test_viewer_lab.py try it in a browser."""

import json
import re
from base64 import b64decode
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist

from course_utils import Diverged, Run, datasets, descend, explore, plots
from course_utils.viewer import (
    lines,
    page_script,
    points,
    screen,
    view_contours,
    view_distances,
    view_map,
    view_regions,
    view_regression,
    view_scene,
)
from course_utils.viewer.picture import png

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")
X = np.random.default_rng(0).normal(size=(40, 4))
Z = X[:, :2]
SOLID = datasets.four_points()


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """What a notebook would have been sent."""
    bundles = []
    monkeypatch.setattr(screen, "display", lambda bundle, **options: bundles.append(bundle))
    monkeypatch.delenv("DOWN_TO_TWO_VIEWS", raising=False)
    plt.switch_backend("agg")
    return bundles


def bowl(position):
    return np.sum(position**2), 2 * position


def run_of(path):
    return Run(np.arange(len(path)) ** 2, np.asarray(path), 1 / np.arange(1, len(path) + 1))


def test_the_examples_in_the_manual_run():
    manual = (Path(__file__).parent.parent / "docs" / "viewer.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    lost = np.linalg.eigvalsh(names["cloud"].T @ names["cloud"] / 60)[0]
    assert names["run"].losses[-1] == pytest.approx(lost, rel=1e-3)


def test_the_browser_has_the_same_colours():
    script = page_script()
    assert re.findall(r"#\w{6}", script[script.index("const COLOURS") :])[:10] == plots.COLOURS


@given(st.integers(0, 99), st.floats(-100, 100))
def test_a_large_run_is_packed_to_its_own_scale_in_each_frame(seed, power):
    sizes = 10 ** np.array([power, power + 6, -4])[:, None, None]
    path = np.random.default_rng(seed).normal(size=(3, 7000, 2)) * sizes
    packed = json.loads(screen.pack(path))
    shares, low, step = (
        np.frombuffer(b64decode(part["base64"]), part["dtype"]).reshape(part["shape"])
        for part in (packed, packed["low"], packed["step"])
    )
    error = np.abs(low[:, None] + shares * step[:, None] - path).max(axis=1)
    assert shares.dtype == np.uint16 and (error < np.ptp(path, axis=1) / 65_000).all()


def test_70000_points_keep_their_first_and_last_frames():
    run = run_of(np.random.default_rng(0).random((50, 70_000, 2), np.float32))
    view = view_map(run)
    steps, at = view.scene["steps"], view.scene["panels"][0]["layers"][0]["at"]
    assert (len(steps), steps[0], steps[-1]) == (35, 0, 49**2)
    assert np.array_equal(at, run.path[np.sqrt(steps).astype(int)])
    assert len(view.to_json()) < 14e6


@given(st.integers(0, 99), st.integers(1, 40), st.sampled_from([0, 1e9]))
def test_neighbours_are_the_nearest_other_rows(seed, rows, offset):
    table = np.random.default_rng(seed).integers(2, size=(rows, 3)) + offset  # many twins
    near = view_map(Z[:rows], X=table).scene["map"]["rows"]["neighbours"]
    distances = cdist(table, table) + np.diag(np.full(rows, np.inf))
    expected = np.sort(distances)[:, : min(10, rows - 1)]
    assert np.take_along_axis(distances, near, axis=1) == pytest.approx(expected)


def test_hover_shows_a_table_as_it_is():
    table = pd.DataFrame({"mass": [3750.0, np.nan], "<b>": ["=1+1", "$x$"]})
    rows = view_map(Z[:2], values=table).scene["map"]["rows"]
    assert (rows["columns"], rows["values"]) == (
        ["mass", "<b>"],
        [["3750", "=1+1"], ["nan", "$x$"]],
    )


def test_a_few_names_among_many_blanks_are_drawn():
    figure = view_map(np.zeros((3000, 2)), names=[""] * 2999 + ["$odd_$"]).figure()
    assert png(figure) and [text.get_text() for text in figure.axes[0].texts] == [" $odd_$"]


def test_the_regression_picture_shows_that_frames_line():
    x, y = Z.T
    fit, contours, _ = (
        view_regression(x[:, None], y, run_of([[0, 0], [2, 1], [3, 5]])).figure(1).axes
    )
    assert np.polyfit(*fit.lines[-1].get_data(), 1) == pytest.approx([2, 1])
    assert contours.lines[1].get_xydata()[0] == pytest.approx(np.polyfit(x, y, 1))
    assert contours.lines[2].get_xydata().tolist() == [[0, 0], [2, 1]]


def test_runs_of_different_lengths_share_one_clock():
    runs = {"a": descend(bowl, [1, 2], steps=3), "b": descend(bowl, [1, 2], steps=50, frames=3)}
    assert view_contours(bowl, runs).scene["steps"].tolist() == [0, 1, 2, 3, 7, 50]


@given(st.integers(0, 99))
def test_the_arrows_are_one_step_down_the_true_gradient(seed):
    start = np.random.default_rng(seed).uniform(0, 6, (4, 2))
    slope = approx_fprime(
        start.ravel(), lambda z: np.mean((pdist(z.reshape(4, 2)) - pdist(SOLID)) ** 2)
    )
    at = view_distances(SOLID, start, learning_rate=0.3).scene["panels"][1]["layers"][-2]["at"][0]
    assert (at[1::3] - at[::3]).ravel() == pytest.approx(-0.3 * slope, abs=1e-5)


def test_descending_from_the_view_is_descend():
    view = view_distances(SOLID, Z[:4], learning_rate=0.2, steps=7)
    view.answers["step"](Z[:4].tolist())
    view.answers["descend"](view.position.tolist())
    assert view.run.path == pytest.approx(descend(view.objective, Z[:4], 0.2, 8).path)


@pytest.mark.parametrize("rate", [3, 1e10, 1e70, 1e150])
def test_diverged_runs_draw(rate):
    with pytest.raises(Diverged) as pair:
        descend(bowl, [1, 2], rate, 100)
    with pytest.raises(Diverged) as cloud:
        descend(bowl, X[:, :3], rate, 100)
    four = view_distances(SOLID, Z[:4], learning_rate=rate)
    four.answers["descend"](Z[:4].tolist())
    assert "diverged" in four.note
    run = pair.value.run
    for view in [
        view_regression(*Z.T, run),
        view_contours(bowl, run),
        view_map(cloud.value.run),
        four,
    ]:
        assert png(view.figure(), dpi=30).startswith(b"\x89PNG") and json.loads(view.to_json())


@pytest.mark.parametrize(
    ("mode", "extra"), [("live", screen.WIDGET), ("pictures", screen.WIDGET), ("page", "text/html")]
)
def test_an_output_is_a_view_a_png_and_fixed_text(mode, extra, shown, monkeypatch):
    monkeypatch.setenv("DOWN_TO_TWO_VIEWS", mode)
    view_map(Z)._ipython_display_()
    explore(lambda k: view_map(k * Z), k=(1, 3))._ipython_display_()
    assert [set(bundle) for bundle in shown] == [{"text/plain", "image/png", extra}] * 2
    assert not any(re.search(r"\d", bundle["text/plain"]) for bundle in shown)
    assert b64decode(shown[0]["image/png"]).startswith(b"\x89PNG")


def test_the_pictures_slider_names_the_step_and_follows_a_control(monkeypatch):
    monkeypatch.setenv("DOWN_TO_TWO_VIEWS", "pictures")
    explorer = explore(lambda frames=5: view_map(run_of([Z] * frames)), frames=(2, 9))
    explorer._ipython_display_()
    (pictures,) = explorer.screens
    pictures.slider.value = 3
    assert pictures.step.value == "step 9"
    assert bytes(pictures.image.value) == png(explorer.view.figure(3))
    explorer.controls["frames"].value = 2
    assert (pictures.slider.value, pictures.slider.max, pictures.step.value) == (1, 1, "step 1")


def test_explore_updates_one_view_and_shows_divergence(shown):
    def function(rate=0.1):
        print("rate", rate)
        return view_contours(bowl, descend(bowl, [1, 1], rate, 50))

    explorer = explore(function, rate=(0.1, 5.0))
    explorer._ipython_display_()
    explorer.controls["rate"].value = 5
    scene = json.loads(explorer.screens[0].scene)
    assert "diverged" in scene["title"] and scene["note"] == "rate 5.0" and len(shown) == 1


def test_explore_shows_and_raises_an_error_then_recovers():
    explorer = explore(lambda k=1: plots.plot_map(Z * (1 / k)), k=(0, 2))
    explorer._ipython_display_()
    with pytest.raises(ZeroDivisionError):
        explorer.controls["k"].value = 0
    assert "ZeroDivisionError" in json.loads(explorer.screens[0].scene)["note"]
    explorer.controls["k"].value = 2
    assert np.array_equal(explorer.view.figure().axes[0].lines[0].get_xydata(), Z / 2)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: view_map(X), "2 or 3 columns"),
        (lambda: view_map(Z * np.inf), "NaN or infinity"),
        (lambda: view_map(np.zeros((500_001, 2))), "random sample"),
        (lambda: view_map(Z, X=X[:5]), "X has 5 rows"),
        (lambda: view_map(Z, names=["a"]), "1 names"),
        (lambda: view_map(Z, X=X, feature_names=["a"]), "feature name for each"),
        (lambda: view_map(X[:, :3], decode=abs), "2-D map"),
        (lambda: view_regression([1, 2], [1], run_of(Z)), "one x for each y"),
        (lambda: view_regression(*Z.T, run_of(X)), "two parameters"),
        (lambda: view_regions(Z, None, run_of([Z]), (0, 1, 0, 1)), "class numbers"),
        (lambda: view_distances(SOLID, Z[:4], bowl), "another loss"),
        (lambda: view_scene(run_of(Z), lines([Z, Z], 0 * Z)), "40 frames"),
        (lambda: view_scene(None, points(Z, colour="red")), "colour is"),
        (lambda: view_scene(None, points(Z * np.nan)), "no finite point"),
        (lambda: explore(lambda k: 3, k=(0, 1)), "return a view"),
        (lambda: explore(lambda k: 3, k=None), "must be a control"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_the_decoded_sheet_is_the_right_way_up():
    def decode(Z):  # the top row is z, and the bottom row fixes the grey scale
        return np.repeat(Z[:, None], 2, axis=1) * [[1, 1], [0, 0]] + [[0, 0], [-9, 9]]

    sheet = view_map(Z, decode=decode).figure().axes[1].images[0].get_array().astype(int)
    z1, z2 = sheet[1::4, 1::4], sheet[1::4, 2::4]
    assert (np.diff(z1, axis=1) > 0).all() and not np.diff(z1, axis=0).any()
    assert (np.diff(z2, axis=0) < 0).all() and not np.diff(z2, axis=1).any()
