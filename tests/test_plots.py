import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter

from course_utils import Run, descend, plots
from course_utils.figures.classes import classes
from course_utils.figures.geometry import bounds, contour_lines
from course_utils.figures.palette import style

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")
Z = np.random.default_rng(0).normal(size=(60, 3))
ODD = ["$a_$", "_x", "<b>", r"$\nothing$"]


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def bowl(p):
    return p[0] ** 2 + 9 * p[1] ** 2, np.array([2, 18]) * p


def legend_of(ax):
    ax.figure.canvas.draw()
    return [text.get_text() for text in ax.get_legend().get_texts()]


@given(st.lists(st.none() | st.just(np.nan) | st.integers() | st.text("a$_<é "), min_size=1))
def test_each_row_gets_its_own_label(labels):
    names, codes = classes(labels, len(labels))
    assert [names[c] for c in codes] == ["missing" if pd.isna(x) else str(x) for x in labels]


def test_a_label_called_missing_joins_the_gaps():
    names, codes = classes(["missing", None, "a"], 3)
    assert names == ["a", "missing"] and codes.tolist() == [1, 1, 0]


def test_numbers_sort_as_numbers():
    assert classes([10, 9, 2], 3)[0] == ["2", "9", "10"]


def test_a_hundred_classes_all_look_different():
    assert len(set(map(style, range(100)))) == 100


@given(st.lists(st.tuples(*[st.floats(-1e150, 1e150)] * 2), min_size=1, max_size=4))
def test_bounds_hold_the_points_and_are_never_empty(points):
    low, high = bounds(np.array(points)).reshape(2, 2).T
    assert (low <= points).all() and (points <= high).all() and (low < high).all()


@pytest.mark.parametrize("count", [1, 10, 50])
def test_each_class_is_drawn_at_its_own_points(count):
    labels = np.arange(60) % count
    ax = plots.plot_map(Z[:, :2], labels)
    assert legend_of(ax) == [str(k) for k in range(count)]
    for k, (line, key) in enumerate(zip(ax.lines, ax.get_legend().legend_handles, strict=True)):
        assert np.array_equal(line.get_xydata(), Z[labels == k, :2])
        assert (line.get_color(), line.get_marker()) == (key.get_color(), key.get_marker())


def test_70000_labels_of_their_own_make_a_bounded_figure():
    ax = plots.plot_map(np.random.default_rng(0).normal(size=(70_000, 2)), np.arange(70_000))
    assert legend_of(ax)[-1] == "and 69,950 more"
    assert len(ax.lines) == 100 and sum(len(line.get_xdata()) for line in ax.lines) == 70_000


def test_a_wide_legend_leaves_room_for_the_map():
    ax = plots.plot_map(Z[:, :2], [f"a rather long class name {k % 50}" for k in range(60)])
    ax.figure.canvas.draw()
    assert ax.get_window_extent().width > 3 * ax.figure.dpi


def test_odd_text_stays_text():
    ax = plots.plot_map(Z[:6], [*ODD, None, np.nan], title=ODD[0], axis_names=ODD[1:])
    assert legend_of(ax) == [*sorted(ODD), "missing"]
    run = descend(bowl, [1, 1], 0.01, 5)
    assert legend_of(plots.plot_loss(dict.fromkeys(ODD, run))) == ODD
    assert legend_of(plots.plot_contours(bowl, dict.fromkeys(ODD, run))) == ODD
    plots.plot_maps(dict.fromkeys(ODD, Z[:4, :2]), ODD)
    plots.plot_images(np.eye(4), ODD)
    for number in plt.get_fignums()[-2:]:
        plt.figure(number).canvas.draw()
        assert [ax.get_title() for ax in plt.gcf().axes] == ODD


def test_loss_is_drawn_against_the_recorded_steps():
    run = Run(np.array([0, 1, 9]), np.zeros(3), np.array([3, 2, 1.0]), False, np.array([4, 3, 5.0]))
    ax = plots.plot_loss(run)
    assert legend_of(ax) == ["training", "validation"]
    assert ax.lines[1].get_xydata().tolist() == [[0, 4], [1, 3], [9, 5]]


@pytest.mark.parametrize("losses", [[1, 1e150, 1.7e308], [0, 0, 0], [1, 0, -1], [1, 1e-320, 0]])
def test_extreme_losses_draw(losses):
    ax = plots.plot_loss(Run(np.arange(3), np.zeros(3), np.array(losses, float)))
    ax.figure.canvas.draw()
    assert ax.get_ylim()[0] <= losses[0] <= ax.get_ylim()[1]


def test_the_loss_is_level_along_each_contour():
    points = contour_lines(bowl, (-3, 3, -1, 1))
    rings = [ring[1:] for ring in np.split(points, np.flatnonzero(np.isnan(points[:, 0])))]
    heights = [ring**2 @ [1, 9] for ring in rings if len(ring)]
    assert len(heights) >= 12
    assert max(np.ptp(height) for height in heights) < 0.002


def test_a_plot_as_a_last_line_prints_nothing():
    assert DisplayFormatter().format(plots.plot_map(Z)) == ({}, {})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.plot_map(np.zeros((5, 4))), "2 or 3 columns"),
        (lambda: plots.plot_map([[0, np.nan]]), "NaN"),
        (lambda: plots.plot_map(Z, [1, 2]), "one label for each"),
        (lambda: plots.plot_maps({}), "no maps"),
        (lambda: plots.plot_images(np.zeros((201, 4))), "1 to 200"),
        (lambda: plots.plot_images(np.zeros((3, 5))), "height, width"),
        (lambda: plots.plot_loss([1, 2]), "Give a Run"),
        (lambda: plots.plot_contours(lambda p: np.nan, descend(bowl, [1, 1], steps=1)), "extent"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
