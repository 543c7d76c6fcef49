"""The viewer on a page with no kernel, opened from a file."""

from contextlib import contextmanager
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from browser import Viewer, eventually, expect, watched_page, write_page
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from scipy.spatial.distance import cdist

from course_utils import Run, datasets, explore, plots
from course_utils.viewer import view_distances, view_map, view_regions, view_regression, view_scene

pytestmark = pytest.mark.slow
RNG = np.random.default_rng(0)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def opened(browser, tmp_path):
    @contextmanager
    def open_view(view, style="", **options):
        with watched_page(browser, **options) as page:
            page.goto(write_page(tmp_path, view, style))
            yield Viewer(page.locator(".d2"))

    return open_view


def run_of(path, losses=None):
    frames = np.arange(len(path))
    return Run(frames**2, np.array(path), np.array(losses or 1 / (1 + frames), float))


def screen_of(view):
    view.read("null")
    return imread(BytesIO(view.page.screenshot()))[..., :3]


@pytest.mark.parametrize("density", [1, 2])
@pytest.mark.parametrize("side", [4, 20])  # drawn as shapes, and as stamps
def test_each_point_is_painted_in_its_place_and_colour(opened, side, density):
    Z = np.mgrid[:side, :side].reshape(2, -1).T
    labels = RNG.permutation(len(Z)) % 10
    with opened(view_map(Z, labels, class_names=False), device_scale_factor=density) as view:
        spots = np.array(view.spots())
        unit = np.ptp(spots[:, 0]) / (side - 1)
        assert spots - spots[0] == pytest.approx(Z * (unit, -unit))
        x, y = (spots * density).astype(int).T
        colours = np.array([to_rgb(plots.COLOURS[label]) for label in labels])
        assert screen_of(view)[y, x] == pytest.approx(colours, abs=0.1)
        assert (
            view.read("viewer.panels[0].canvas.width / viewer.panels[0].canvas.clientWidth")
            == density
        )
        view.button("3").click()
        assert np.array_equal(screen_of(view)[y, x].min(axis=1) == 1, labels == 3)


def test_framing_follows_a_map_that_grows(opened):
    Z = RNG.normal(size=(8000, 2))
    with opened(view_map(run_of([1e-4 * Z, Z + 50, 100 * Z]))) as view:
        last = np.array(view.spots())
        view.root.press("Home")
        assert view.spots() == pytest.approx(last, abs=0.05)
        view.root.press("Space")
        expect(view.status).to_have_text("step 4 of 4, loss 0.3333")
        chart = view.root.locator(".d2-loss").bounding_box()
        view.page.mouse.click(chart["x"] + chart["width"] / 2, chart["y"] + 20)
        expect(view.status).to_have_text("step 1 of 4, loss 0.5")


def test_a_frame_looks_the_same_whatever_was_shown_before(opened):
    Z = RNG.normal(size=(9, 2))
    with opened(view_map(run_of([Z / 100 - 123_456, Z]))) as view:  # the first has long ticks
        last = view.picture()
        view.button("Play").click()
        eventually(lambda: view.read("!viewer.playing"))
        assert view.picture() == last


def test_space_pauses_and_keys_stay_in_the_view_until_escape(opened):
    with opened(view_map(run_of(RNG.normal(size=(3000, 3, 2))))) as view:
        view.page.evaluate("window.heard = []; onkeydown = (event) => { heard.push(event.key) }; 0")
        view.button("Play").click()
        view.page.wait_for_function("document.querySelector('.d2').viewer.frame > 2")
        view.page.keyboard.press("Space")
        frame = view.read("viewer.frame")
        view.page.wait_for_timeout(300)
        assert view.read("viewer.frame") == frame < 2999
        for key in ["ArrowRight", "Escape", "ArrowLeft"]:
            view.page.keyboard.press(key)
        assert view.read("[viewer.frame, heard]") == [frame + 1, ["ArrowLeft"]]


def test_a_3d_map_turns_rigidly(opened):
    with opened(view_map(np.vstack([np.zeros(3), np.eye(3)]))) as view:
        before = np.array(view.spots())
        view.drag(view.at(0.2, 0.2), view.at(0.3, 0.3))
        after = np.array(view.spots())
        assert np.abs(after - before).max() > 20
        axes = after[1:] - after[0]  # a rotation's first two rows, times one scale
        assert axes.T @ axes == pytest.approx(
            np.eye(2) * np.sum((before[1:] - before[0]) ** 2) / 2, abs=1e-6
        )


def test_labels_stay_text(opened):
    odd = ["</script><b>", "<!--<script>", "$x$", "_x", "é 数"]
    Z = np.column_stack([np.arange(7), np.zeros(7)])
    given = {"names": odd + odd[:2], "feature_names": odd[:2], "title": odd[0], "X": Z}
    with opened(view_map(Z, [*odd, None, np.nan], **given)) as view:
        expect(view.root.locator(".d2-legend button")).to_have_text([*sorted(odd), "missing"])
        expect(view.root.locator(".d2-title")).to_have_text(odd[0])
        view.page.mouse.move(*view.spots()[1])
        expect(view.card.locator("b")).to_have_text(f"{odd[1]}, label {odd[1]}, row 1")
        expect(view.card.locator(".d2-values span")).to_have_text([odd[0], "1", odd[1], "0"])


def test_a_new_theme_redraws_and_a_scaled_slide_still_hovers(opened):
    style = "transform: scale(0.7); transform-origin: 0 0"
    with opened(view_distances(datasets.four_points(), 4 * RNG.random((4, 2))), style) as view:
        corner = np.array(view.at(0, 0, panel=1))
        point = corner + 0.7 * (view.spots(1, -1)[0] - corner)
        x, y = point.astype(int)
        assert screen_of(view)[y, x].max() < 0.1
        view.page.evaluate(
            "document.body.style.color = 'white'; document.body.style.background = '#111'"
        )
        view.page.wait_for_function(
            "document.querySelector('.d2').viewer.panels[1].canvas.getContext('2d').dark"
        )
        assert screen_of(view)[y, x].min() > 0.9

        before = view.status.text_content()
        view.drag(point, point + (25, 0))
        assert corner + 0.7 * (view.spots(1, -1)[0] - corner) == pytest.approx(
            point + (25, 0), abs=1
        )
        assert view.status.text_content() != before
        expect(view.button("Descend from here")).to_have_count(1)
        view.button("Reset").click()
        expect(view.status).to_have_text(before)


@pytest.mark.parametrize("slope", [1e5, 1e150])
def test_a_line_that_has_run_away_is_drawn_where_it_is(opened, slope):
    x = np.linspace(-1, 9, 11)
    with opened(view_regression(x, x, run_of([[0, 0], [slope, 0]], [1, slope**2]))) as view:
        column, row = np.array(view.spots()[1], int)  # the line stands upright through (0, 0)
        assert screen_of(view)[row - 60, column] == pytest.approx(
            to_rgb(plots.COLOURS[2]), abs=0.05
        )


@pytest.mark.parametrize("losses", [[7, 7 + 1e-14, 7 - 1e-14], [9, 3, -2], [900, 3, 1]])
def test_the_loss_stands_as_high_as_in_the_picture(opened, losses):
    scene = view_scene(Run(np.arange(3), np.zeros(3), np.array(losses)))
    (ax,) = scene.figure().axes
    shares = (ax.transData - ax.transAxes).transform(np.column_stack([range(3), losses]))[:, 1]
    with opened(scene) as view:
        y, box = view.read("[viewer.chart.spots[0].y, viewer.chart.box]")
        assert 1 - (np.array(y) - box["top"]) / box["height"] == pytest.approx(shares, abs=1e-6)
        expect(view.status).to_contain_text(f"loss {losses[-1]:.0f}".replace("-", "−"))


def test_no_tick_is_cut_or_printed_over_another_text(opened):
    record = """() => {
        window.boxes = [];
        const kind = CanvasRenderingContext2D.prototype, { fillText } = kind;
        kind.fillText = function (text, x, y) {
            const size = this.measureText(text), turn = this.getTransform();
            const corners = [
                [x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent],
                [x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent],
            ].map(([x, y]) => turn.transformPoint({ x, y }));
            const canvas = [...document.querySelectorAll("canvas")].indexOf(this.canvas);
            boxes.push([canvas, this.canvas.width, ...corners.flatMap(({ x, y }) => [x, y])]);
            fillText.call(this, text, x, y);
        };
        document.querySelector(".d2").viewer.draw();
        return boxes;
    }"""
    path = -123_456.7 + RNG.random((2, 5, 2)) / 100
    with opened(view_map(Run(np.array([0, 1000]), path, np.array([1.00002, 1])))) as view:
        found = np.array(view.page.evaluate(record))
        low, high = np.sort(found[:, 2:].reshape(-1, 2, 2), axis=1).swapaxes(0, 1)
        assert len(found) > 10 and (low[:, 0] > -1).all() and (high[:, 0] < found[:, 1] + 1).all()
        touch = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
        assert (touch & (found[:, :1] == found[:, 0])).sum() == len(found)


def test_only_what_can_be_seen_is_picked(opened):
    Z = np.mgrid[:30, :30].reshape(2, -1).T
    with opened(view_map(Z)) as view:
        for _ in range(3):
            view.button("+").click()
        box, corner = view.read("viewer.panels[0].box"), np.array(view.at(0, 0))
        low = corner + (box["left"], box["top"])
        spots = np.array(view.spots())
        seen = ((spots >= low) & (spots <= low + (box["width"], box["height"]))).all(axis=1)
        view.lasso([view.at(*at) for at in [(0.001, 0.001), (1, 0), (1, 1), (0, 1)]])
        assert view.read("viewer.tool.selected") == np.flatnonzero(seen).tolist()
        under_axis = spots[~seen][cdist([view.at(0.5, 0.97)], spots[~seen]).argmin()]
        view.page.mouse.move(*under_axis)
        assert view.read("viewer.tool.row") is None


def test_points_outside_the_lasso_fade(opened):
    with opened(view_map([[0, 0], [1, 1]])) as view:
        inside = np.array(view.spots()[0])
        view.lasso(inside + [(-20, -20), (20, -20), (0, 20)])
        x, y = np.array(view.spots(), int).T
        blue = np.array(to_rgb(plots.COLOURS[0]))
        assert screen_of(view)[y, x] == pytest.approx(np.array([blue, 0.7 + 0.3 * blue]), abs=0.02)


def test_a_ring_means_its_own_point_and_hides_with_it(opened):
    Z = np.array([[0, 0], [0.01, 0], [-1, -1], [1, 1]])
    with opened(view_map(Z, [0, 1, 1, 1], marked=[0])) as view:
        view.page.mouse.move(*view.spots()[1])
        expect(view.card).to_contain_text("row 0")
        x, y = np.array(view.spots()[0], int)
        view.button("0").click()
        assert screen_of(view)[y - 12 : y + 12, x - 12 : x - 6].min() == 1


def test_the_decoder_stays_on_a_point_that_is_held(opened):
    Z = RNG.normal(size=(30, 2))
    with opened(view_map(Z, decode=lambda Z: np.tile(Z, 2))) as view:
        view.page.mouse.click(*view.spots()[3])
        view.page.mouse.move(*view.spots()[9])
        expect(view.card).to_contain_text("row 3")
        assert view.read("viewer.tool.decoder.probe") == pytest.approx(Z[3], abs=0.1)


def test_a_class_is_named_on_its_cluster_until_it_is_hidden(opened):
    labels = np.arange(200) % 2
    with opened(view_map(RNG.normal(size=(200, 2)) + 20 * labels[:, None], labels)) as view:
        x, y = np.median(view.spots()[::2], axis=0).astype(int)
        cluster = np.s_[y - 40 : y + 40, x - 30 : x + 40]
        assert screen_of(view)[cluster].max(axis=2).min() < 0.1  # ink, where the points are blue
        view.button("0").click()
        assert screen_of(view)[cluster].max(axis=2).min() > 0.5


def test_a_saved_map_works_offline_with_its_colours_names_and_neighbours(browser, tmp_path):
    Z = np.mgrid[:78, :78].reshape(2, -1).T  # more rows than a live view is sent
    X = pd.DataFrame(RNG.normal(size=(len(Z), 3)), columns=["mass", "</script>", "age"])
    names = [f"<b>cell {row}" for row in range(len(Z))]
    given = {"names": names, "show_names": False, "row_numbers": np.arange(len(Z)) + 4}
    saved = view_map(Z, X=X, metric="cosine", colour="mass", title="</title>", **given)
    with watched_page(browser, offline=True, device_scale_factor=2) as page:
        page.goto(saved.save(tmp_path / "map.html").as_uri())
        view = Viewer(page.locator(".d2"))
        assert page.title() == "</title>"

        view.root.get_by_label("Colour by").select_option("</script>")
        expect(view.root.locator(".d2-scale")).to_contain_text("</script>")
        x, y = (2 * np.array(view.spots())).round().astype(int).T
        shades = plots.plot_map(Z, colour=X["</script>"]).collections[0].get_facecolors()
        assert screen_of(view)[y, x] == pytest.approx(shades[:, :3], abs=0.02)

        view.root.get_by_label("Find").press_sequentially("CELL 600")
        expect(view.root).to_contain_text("1 of 11")
        caption = f"<b>cell 600, </script> {X.iloc[600, 1]:.6g}, row 604"
        expect(view.card.locator("b")).to_have_text(caption.replace("-", "−"))
        nearest = cdist(X[600:601], X, "cosine")[0].argsort()[1:11]
        expect(view.card.locator(".d2-chip")).to_have_text([names[row] for row in nearest])
        page.keyboard.press("Enter")
        expect(view.card.locator("b")).to_contain_text("cell 6000,")


def test_the_wheel_scrolls_the_page_even_after_a_click(opened):
    with opened(view_map(RNG.normal(size=(9, 2))), "height: 3000px") as view:
        view.page.mouse.click(*view.at(0.5, 0.5))
        view.page.mouse.wheel(0, 100)
        view.page.wait_for_function("scrollY > 0")
        assert view.read("viewer.panels[0].zoom") == 1
        view.zoom(view.at(0.5, 0.5))
        eventually(lambda: view.read("viewer.panels[0].zoom") > 1)


def touch(view, *fingers):
    """Move each finger from its first place to its second."""
    device = view.page.context.new_cdp_session(view.page)
    for share in np.linspace(0, 1, 12):
        places = [np.add(start, share * np.subtract(end, start)) for start, end in fingers]
        points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(places)]
        kind = "touchMove" if share else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_a_pinch_zooms_a_lasso_selects_and_a_swipe_scrolls(opened):
    with opened(view_map(RNG.normal(size=(99, 2))), "height: 3000px", **PHONE) as view:
        touch(view, (view.at(0.5, 0.4), view.at(0.5, 0.3)), (view.at(0.5, 0.6), view.at(0.5, 0.7)))
        assert view.read("[viewer.panels[0].zoom, scrollY]") == pytest.approx([2, 0], abs=0.05)
        view.button("Lasso").tap()
        touch(view, (view.at(0.5, 0.8), view.at(0.5, 0.2)))
        assert view.read("[viewer.tool.armed, scrollY]") == [False, 0]
        before = view.read("viewer.panels[0].camera")
        touch(view, (view.at(0.5, 0.8), view.at(0.5, 0.2)))
        view.page.wait_for_function("scrollY > 50")
        assert view.read("viewer.panels[0].camera") == before


@pytest.mark.parametrize("kind", ["map", "regression", "distances"])
def test_on_a_phone_play_and_the_picture_fit_one_screen(opened, kind):
    path, solid = RNG.normal(size=(3, 4, 2)), datasets.four_points()
    four = view_distances(solid, path[0])
    four.answers["descend"](None)
    views = {
        "map": view_map(run_of(path), range(4), title="A title"),
        "regression": view_regression(*path[0].T, run_of(path[:, 0]), title="A title"),
        "distances": four,
    }
    with opened(views[kind], **PHONE) as view:
        play = view.root.locator(".d2-player").bounding_box()
        panels = [panel.bounding_box() for panel in view.root.locator(".d2-panel").all()]
        assert all(box["height"] > 250 and box["y"] < play["y"] for box in panels)
        assert play["y"] + play["height"] - view.root.bounding_box()["y"] < 844
        assert view.page.evaluate("document.documentElement.scrollWidth") == 390


def test_row_0_of_a_grid_is_at_the_bottom(opened):
    cells = np.kron([[0, 1], [2, 4]], np.ones((9, 9)))
    corners = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]
    with opened(view_regions(corners, None, run_of([cells]), (0, 1, 0, 1))) as view:
        x, y = np.array(view.spots(layer=1), int).T
        tints = [0.72 + 0.28 * np.array(to_rgb(plots.COLOURS[k])) for k in (0, 1, 2, 4)]
        assert screen_of(view)[y, x + 20] == pytest.approx(np.array(tints), abs=0.02)


def test_a_large_map_hovers_without_a_kernel(opened):
    Z = RNG.normal(size=(70_000, 2))
    with opened(view_map(Z, np.arange(70_000) % 50, X=Z)) as view:
        row = Z[:, 0].argmax()
        view.page.mouse.move(*view.spots()[row])
        expect(view.card).to_have_text(f"label {row % 50}, row {row}")
        expect(view.root).to_contain_text("this copy has no images, values or true neighbours")


def test_explore_shows_its_opening_picture(opened):
    with opened(explore(lambda k=2: plots.plot_map([[0, k]]), k=(1, 3))) as view:
        expect(view.page.locator(".d2-controls output")).to_have_text("2")
        assert view.read("viewer.root.querySelector('img').naturalWidth") > 900
