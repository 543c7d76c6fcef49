from base64 import b64decode
from io import BytesIO
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array
from matplotlib.image import imread
from scipy.spatial.distance import pdist

from course_utils import Run, descend, plots
from course_utils.figures import fonts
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
    labels = pd.Categorical(np.arange(60) % count)
    ax = plots.plot_map(Z[:, :2], labels)
    assert legend_of(ax) == [str(k) for k in range(count)]
    for k, (line, key) in enumerate(zip(ax.lines, ax.get_legend().legend_handles, strict=True)):
        assert np.array_equal(line.get_xydata(), Z[labels == k, :2])
        assert (line.get_color(), line.get_marker()) == (key.get_color(), key.get_marker())


def test_70000_labels_of_their_own_make_a_bounded_figure():
    ax = plots.plot_map(
        np.random.default_rng(0).normal(size=(70_000, 2)), np.arange(70_000).astype(str)
    )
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


# Linear RGB as seen with each full deficiency: Machado, Oliveira and Fernandes (2009).
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cielab(colours, vision):
    rgb = to_rgba_array(colours)[:, :3]
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = (linear @ np.transpose(VISION[vision])).clip(0, 1)
    to_xyz = np.array([[0.412, 0.358, 0.180], [0.213, 0.715, 0.072], [0.019, 0.119, 0.950]])
    xyz = seen @ to_xyz.T / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
def test_the_ten_colours_stay_apart_with_colour_blindness(vision):
    assert pdist(cielab(plots.COLOURS, vision)).min() > 15


def test_no_colour_is_a_grey():
    assert np.hypot(*cielab(plots.COLOURS, "normal")[:, 1:].T).min() > 30


@given(st.integers(0, 99), st.integers(2, 12))
@settings(max_examples=10, deadline=None)
def test_each_class_is_named_on_its_cluster_and_shuffled_classes_are_not(seed, count):
    rng, labels = np.random.default_rng(seed), np.arange(1200) % count
    centres = 20 * np.column_stack(np.divmod(np.arange(count), 4))
    Z = centres[labels] + rng.normal(size=(1200, 2))
    places = {text.get_text(): text.get_position() for text in plots.plot_map(Z, labels).texts}
    assert np.array([places[str(k)] for k in range(count)]) == pytest.approx(centres, abs=3)
    assert not plots.plot_map(Z, rng.permutation(labels)).texts
    assert not plots.plot_map(Z, labels, class_names=False).texts
    plt.close("all")


@pytest.mark.parametrize("argument", ["labels", "colour"])
def test_a_measurement_gets_a_colour_scale_and_its_bar(argument):
    mass = pd.Series([*np.linspace(2.5, 7.5, 59), None], name="$mass$")
    ax = plots.plot_map(Z[:, :2], **{argument: mass})
    bar, shades = ax.figure.axes[1], ax.collections[0].get_facecolors()
    assert ax.get_legend() is None and bar.get_ylim() == (2.5, 7.5)
    assert bar.get_ylabel() == "$mass$ (grey: missing)"
    assert shades[:-1] == pytest.approx(colormaps["viridis"](np.linspace(0, 0.95, 59)), abs=0.05)
    assert np.ptp(shades[-1, :3]) < 0.05
    plots.plot_maps({"a": Z, "b": Z[:, :2]}, **{argument: mass})
    plt.gcf().canvas.draw()
    assert [ax.get_ylim() for ax in plt.gcf().axes[2:]] == [(2.5, 7.5)]


def test_a_stray_value_does_not_take_the_whole_scale():
    values = np.append(np.linspace(0, 1, 199), 1e6)
    low, high = plots.plot_map(np.zeros((200, 2)), colour=values).figure.axes[1].get_ylim()
    assert low == 0 and 0.95 < high <= 1


def test_letters_that_no_font_has_are_reported(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    with pytest.warns(UserWarning, match="No installed font has 2 of the letters"):
        plots.plot_map(Z[:2], ["東京", "é"])


def test_a_letter_that_the_usual_font_lacks_comes_from_another(monkeypatch):
    other = Path(matplotlib.get_data_path(), "fonts", "ttf", "STIXGeneral.ttf")
    monkeypatch.setattr(fonts, "_installed", lambda: [str(other)])
    ax = plots.plot_map(Z[:2], ["の", "a"])  # the one Japanese letter that Matplotlib ships
    assert legend_of(ax) == ["a", "の"]  # drawing a missing letter would warn


def test_show_displays_the_figure_with_its_alt_text_and_closes_it(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.get_ipython", lambda: True)
    monkeypatch.setattr("IPython.display.display", lambda data, **more: shown.append(data | more))
    plots.plot_map(Z[:, :2], np.arange(60) % 10).figure.savefig(
        full := BytesIO(), bbox_inches="tight"
    )
    plots.show("A cloud.")
    (output,) = shown
    assert output["text/plain"] == output["metadata"]["image/png"]["alt"] == "A cloud."
    small = b64decode(output["image/png"])
    pixels = [imread(BytesIO(png))[..., :3] for png in (small, full.getvalue())]
    assert np.abs(pixels[0] - pixels[1]).max() < 0.06 and len(small) < len(full.getvalue()) / 2
    assert not plt.get_fignums()


def test_show_in_a_script_only_closes_the_figure(capsys):
    plots.plot_map(Z)
    plots.show("A cloud.")
    assert not plt.get_fignums() and capsys.readouterr() == ("", "")


def test_a_plot_as_a_last_line_prints_nothing():
    assert DisplayFormatter().format(plots.plot_map(Z)) == ({}, {})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.plot_map(np.zeros((5, 4))), "2 or 3 columns"),
        (lambda: plots.plot_map([[0, np.nan]]), "NaN"),
        (lambda: plots.plot_map(Z, [1, 2]), "one label for each"),
        (lambda: plots.show("Nothing."), "no figure"),
        (lambda: plots.show(""), "Say what"),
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
