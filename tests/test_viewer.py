"""The viewer's Python half. test_viewer_page.py and test_viewer_lab.py try it in a browser."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from unittest.mock import Mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist

from course_utils import Diverged, Run, datasets, descend, explore, plots
from course_utils.viewer import (
    lines,
    points,
    screen,
    view_contours,
    view_distances,
    view_map,
    view_regions,
    view_regression,
    view_scene,
)
from course_utils.viewer.packing import pack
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


def unpacked(packed):
    return np.frombuffer(b64decode(packed["base64"]), packed["dtype"]).reshape(packed["shape"])


def run_of(path):
    return Run(np.arange(len(path)) ** 2, np.asarray(path), 1 / np.arange(1, len(path) + 1))


def test_the_examples_in_the_manual_run():
    manual = (Path(__file__).parent.parent / "docs" / "viewer.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    lost = np.linalg.eigvalsh(names["cloud"].T @ names["cloud"] / 60)[0]
    assert names["run"].losses[-1] == pytest.approx(lost, rel=1e-3)


@given(st.lists(st.integers(-(2**53), 2**53) | st.integers(-300, 300), min_size=1))
def test_whole_numbers_arrive_as_they_were(numbers):
    assert unpacked(json.loads(pack(np.array(numbers)))).tolist() == numbers


def test_a_view_leaves_matplotlibs_settings_alone():
    program = """
import matplotlib
def settings():
    return {k: v for k, v in dict.items(matplotlib.rcParams) if k != "backend"}
before = settings()
from course_utils import explore, view_map
view = view_map([[0, 0], [1, 1]], colour=[1, 2])
view._ipython_display_()
assert settings() == before
"""
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("losses", "scale"),
    [([9, 3, 1], "linear"), ([90, 3, 1], "log"), ([90, 1, 0], "log"), ([90, 1, -2], "linear")],
)
def test_the_picture_uses_the_loss_axis_that_the_browser_is_sent(losses, scale):
    view = view_scene(Run(np.arange(3), np.zeros(3), np.array(losses)))
    (ax,), sent = view.figure().axes, json.loads(pack(view.data()))
    assert (ax.get_yscale(), sent["loss_axis"]["log"]) == (scale, scale == "log")
    assert list(ax.get_ylim()) == sent["loss_axis"]["limits"]
    assert unpacked(sent["curves"][0]["losses"]).tolist() == losses


@given(st.floats(-1e9, 1e9), st.sampled_from([0, 1e-15, 2e-7]))
@settings(max_examples=15, deadline=None)
def test_a_constant_loss_is_flat(level, rounding):
    run = Run(np.arange(3), np.zeros(3), round(level, 3) * (1 + rounding * np.array([1, 0, -1])))
    for ax in [view_scene(run).figure().axes[0], plots.plot_loss(run)]:
        low, high = ax.get_ylim()
        assert low < run.losses[1] < high and np.ptp(run.losses) < (high - low) / 1000
    plt.close("all")


def test_the_unit_is_the_runs_own():
    epochs = replace(run_of([Z, Z]), unit="epoch")
    validated = replace(run_of([Z, Z]), validation_losses=np.ones(2))
    assert [view_map(run).scene["unit"] for run in (epochs, validated)] == ["epoch", "step"]
    assert view_map(epochs).figure().axes[1].get_xlabel() == "epoch"
    assert plots.plot_loss(epochs).get_xlabel() == "epoch"
    plt.close("all")


def test_a_path_that_swings_out_of_its_extent_stays_in_the_frame():
    def extent(path, losses):
        run = Run(np.arange(3), np.array(path, float), np.array(losses, float))
        return view_contours(bowl, run, extent=(-2, 2, -2, 2)).scene["panels"][0]["extent"].tolist()

    left, *others = extent([[1, 1], [-3, 0], [0, 0]], [5, 4, 0])
    assert left < -3 and others == [2, -2, 2]
    assert extent([[1, 1], [-3, 0], [9, 0]], [5, 6, 7]) == [-2, 2, -2, 2]  # it runs away
    assert extent([[5, 5], [-3, 0], [0, 0]], [5, 4, 0]) == [-2, 2, -2, 2]  # a close-up of the end


def test_the_picture_puts_a_runaway_line_where_it_is():
    x = np.linspace(-1, 9, 6)
    run = Run(np.arange(2), np.array([[0, 0], [1e12, 0]]), np.array([1, 1e24]))
    figure = view_regression(x, x, run).figure()
    FigureCanvasAgg(figure).draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    column, row = figure.axes[0].transData.transform([0, 6]).astype(int)
    assert pixels[row, column] == pytest.approx(to_rgb(plots.COLOURS[2]), abs=0.05)


def test_a_note_goes_beneath_the_picture_and_its_legend():
    figure = view_distances(SOLID, Z[:4]).figure()
    png(figure)  # the first layout moves a little
    plain, noted = (imread(BytesIO(png(figure, note)))[..., :3] for note in ["", "tilt: 0"])
    assert np.abs(noted[: len(plain), : plain.shape[1]] - plain).mean() < 0.002
    assert noted[len(plain) :].min() < 0.2


def test_a_short_legend_takes_no_width_from_the_panels():
    figure = view_regression(*Z.T, run_of([[0, 0], [2, 1]])).figure()
    FigureCanvasAgg(figure).draw()
    assert figure.legends[0].get_window_extent().y1 < figure.axes[0].get_window_extent().y0
    assert figure.axes[-1].get_position().x1 > 0.95


@given(st.integers(0, 99), st.floats(-100, 100))
def test_a_large_run_is_packed_to_its_own_scale_in_each_frame(seed, power):
    sizes = 10 ** np.array([power, power + 6, -4])[:, None, None]
    path = np.random.default_rng(seed).normal(size=(3, 7000, 2)) * sizes
    packed = json.loads(pack(path))
    shares, low, step = map(unpacked, (packed, packed["low"], packed["step"]))
    error = np.abs(low[:, None] + shares * step[:, None] - path).max(axis=1)
    assert shares.dtype == np.uint16 and (error < np.ptp(path, axis=1) / 65_000).all()


def test_70000_points_keep_their_first_and_last_frames():
    run = run_of(np.random.default_rng(0).random((50, 70_000, 2), np.float32))
    view = view_map(run)
    steps, at = view.scene["steps"], view.scene["panels"][0]["layers"][0]["at"]
    assert (len(steps), steps[0], steps[-1]) == (35, 0, 49**2)
    assert np.array_equal(at, run.path[np.sqrt(steps).astype(int)])
    assert len(pack(view.data())) < 14e6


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
    view.answers["step"](None)
    view.answers["descend"](None)
    assert view.run.path == pytest.approx(descend(view.objective, Z[:4], 0.2, 8).path)


def test_the_arrows_are_the_step_that_a_wrong_gradient_will_take():
    right = view_distances(SOLID, Z[:4]).objective
    view = view_distances(SOLID, Z[:4], lambda Z: (right(Z)[0], -right(Z)[1]), learning_rate=0.05)
    tips = view.scene["panels"][1]["layers"][-2]["at"][0, 1::3]
    assert not view.scene["distances"]["exact"]
    view.answers["step"](None)
    assert view.position == pytest.approx(tips) and view.run.losses[1] > view.run.losses[0]


def test_points_in_one_place_are_explained_until_they_part():
    right = view_distances(SOLID, Z[:4]).objective
    view = view_distances(SOLID, Z[:4], lambda Z: (right(Z)[0], right(Z)[1] / pdist(Z).all()))
    view.answers["move"](Z[[0, 0, 2, 3]].tolist())
    view.answers["step"](None)
    assert "Drag them apart" in view.note
    view.answers["move"](Z[:4].tolist())
    assert view.note == ""
    view.answers["step"](None)
    assert view.run.steps.tolist() == [0, 1]


def test_colabs_custom_widgets_follow_the_mode(monkeypatch):
    colab = Mock()
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    for mode, verb in [("live", "enable"), ("pictures", "disable"), ("live", "enable")]:
        monkeypatch.setenv("DOWN_TO_TWO_VIEWS", mode)
        view_map(Z)._ipython_display_()
        assert colab.method_calls[-1][0] == f"{verb}_custom_widget_manager"


def test_show_inside_explore_names_the_figure_and_leaves_it_to_the_view():
    def function(k=1):
        plots.plot_map(k * Z)
        plots.show(f"A cloud, times {k}.")

    explorer = explore(function, k=(1, 3))
    explorer.controls["k"].value = 2
    assert explorer.view.data()["alt"] == "A cloud, times 2." and not plt.get_fignums()


@pytest.mark.parametrize("rate", [3, 1e10, 1e70, 1e150])
def test_diverged_runs_draw(rate):
    with pytest.raises(Diverged) as pair:
        descend(bowl, [1, 2], rate, 100)
    with pytest.raises(Diverged) as cloud:
        descend(bowl, X[:, :3], rate, 100)
    four = view_distances(SOLID, Z[:4], learning_rate=rate)
    four.answers["descend"](None)
    assert "diverged" in four.note
    run = pair.value.run
    for view in [
        view_regression(*Z.T, run),
        view_contours(bowl, run),
        view_map(cloud.value.run),
        four,
    ]:
        assert png(view.figure(), dpi=30).startswith(b"\x89PNG") and json.loads(pack(view.data()))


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
        (lambda: view_map(Z, colour=[1, 2]), "one colour value for each"),
        (lambda: view_map(Z, X=X, colour="mass"), "no column 'mass'"),
        (lambda: view_map(Z, X=X, metric="taxi"), "cosine"),
        (lambda: view_map(Z, row_numbers=Z[:, 0]), "whole numbers"),
        (lambda: view_map(Z).save("map.docx"), ".html, .pdf"),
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
