"""The viewer in real JupyterLab: what changes on the page, and what changes in the kernel."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from browser import ROOT, Lab, eventually, expect
from matplotlib.path import Path
from scipy.spatial.distance import cdist, pdist
from uv import find_uv_bin

from course_utils import datasets

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def lab_7(browser, colab_python, tmp_path_factory):
    """Colab's kernel, with the browser's halves of ipywidgets 7 and of Colab's anywidget."""
    folder = tmp_path_factory.mktemp("lab_7")
    version = "import anywidget; print(anywidget.__version__, end='')"
    anywidget = subprocess.check_output([colab_python, "-c", version], text=True)
    install = [find_uv_bin(), "pip", "install", "-p", sys.executable, "--no-deps", "--target"]
    packages = ["jupyterlab_widgets==1.1.11", f"anywidget=={anywidget}"]
    subprocess.run([*install, folder / "extra", *packages], check=True)
    with Lab(browser, folder, colab_python, folder / "extra/share/jupyter/labextensions") as lab:
        yield lab


def released(number):
    """A lesson as students hold it. Unlike today's, its cells never change under these tests."""
    name = next(ROOT.glob(f"notebooks/{number:02}_*.ipynb")).name
    text = subprocess.check_output(["git", "show", f"8f21aef:notebooks/{name}"], cwd=ROOT)
    return nbformat.reads(text.decode(), 4)


def shown_loss(view):
    return float(view.read("viewer.status.textContent").rpartition("loss ")[2])


def check_lasso(notebook, view, name):
    spots = np.array(view.spots())
    corners = np.round(np.median(spots, axis=0) + [(-150, -110), (160, -40), (-20, 140)])
    view.lasso(corners.tolist())
    inside = np.flatnonzero(Path(corners).contains_points(spots)).tolist()
    assert 0 < len(inside) < len(spots)
    expect(view.root.locator(".d2-count")).to_contain_text(f"{len(inside):,} selected")
    expect(view.root.locator(".d2-gallery canvas")).to_have_count(min(200, len(inside)))
    assert notebook.python(f"{name}.selected") == inside


def test_lesson_01_plays_and_answers_its_controls(lab):
    with lab.run(released(1)) as notebook:
        view, keys = notebook.view("view_regression(x_std"), notebook.page.keyboard
        end, last = view.picture(), view.read("viewer.lastFrame")
        notebook.page.mouse.click(*view.at(0.5, 0.1))
        keys.press("Home")
        expect(view.status).to_contain_text("step 0 of")
        price = datasets.house_prices()[1]
        assert shown_loss(view) == pytest.approx(np.mean(price**2) / 2, rel=1e-3)
        assert view.picture() != end
        for key in ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]:
            keys.press(key)
        expect(view.status).to_contain_text("step 2 of")
        slider = view.root.get_by_role("slider").bounding_box()
        left, level = slider["x"], slider["y"] + slider["height"] / 2
        view.drag((left + 20, level), (left + slider["width"] / 2, level))
        assert view.read("viewer.frame") == pytest.approx(last / 2, abs=1 + last / 50)
        keys.press("Space")
        eventually(lambda: view.read("viewer.frame") == last)
        assert view.picture() == end

        view, cell = notebook.view("batch_size=Sel"), notebook.cell("batch_size=Sel")
        assert shown_loss(view) < 5
        cell.get_by_role("checkbox").uncheck()
        expect(view.root).to_contain_text("Diverged")
        assert shown_loss(view) > 1e6
        cell.get_by_role("checkbox").check()
        expect(view.root).not_to_contain_text("Diverged")
        expect(cell.locator(".jp-OutputArea-child")).to_have_count(1)


def check_four_points(notebook, view):
    y = pdist(datasets.four_points())
    before = np.array(notebook.python("by_hand.position"))
    x0, y0 = view.spots(panel=1, layer=-1)[1]
    view.drag((x0, y0), (x0 + 30, y0 - 40))
    eventually(lambda: notebook.python("by_hand.position") != before.tolist())
    Z = np.array(notebook.python("by_hand.position"))
    assert (before != Z).any(axis=1).tolist() == [False, True, False, False]
    assert (Z - before)[1, 0] / (Z - before)[1, 1] == pytest.approx(30 / 40, rel=0.05)
    assert shown_loss(view) == pytest.approx(np.mean((pdist(Z) - y) ** 2), rel=1e-3)
    legend = re.findall(r"ŷ ([\d.]+) +y ([\d.]+)", view.root.locator(".d2-legend").text_content())
    assert np.array(legend, float) == pytest.approx(np.column_stack([pdist(Z), y]), abs=0.006)

    # The browser's arrows must end where Python's step does.
    arrows = view.read("[...viewer.scene.panels[1].layers.at(-2).at.data]")
    view.button("One step").click()
    expect(view.status).to_contain_text("step 1 of 1,")
    assert np.array(notebook.python("by_hand.run.path")) == pytest.approx(
        np.array([Z, np.reshape(arrows, (4, 3, 2))[:, 1]])
    )
    view.button("Descend from here").click()
    expect(view.status).to_contain_text("step 101 of 101")
    assert shown_loss(view) == pytest.approx(notebook.python("by_hand.run.losses[-1]"), rel=1e-3)
    assert shown_loss(view) < np.mean((pdist(Z) - y) ** 2) / 2
    notebook.page.keyboard.press("Home")
    eventually(lambda: notebook.python("by_hand.position") == Z.tolist())


def test_lesson_05_drags_turns_and_descends(lab):
    with lab.run(released(5)) as notebook:
        view = notebook.view("by_hand = ")
        solid, flat = view.picture(0), view.picture(1)
        view.drag(view.at(0.3, 0.8), view.at(0.7, 0.7))
        assert view.picture(0) != solid and view.picture(1) == flat
        check_four_points(notebook, view)

        # A view that was off the screen when the theme changed must catch up.
        notebook.cell("import")
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        notebook.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        notebook.page.locator("#jupyterlab-splash").wait_for(state="detached")
        view = notebook.view("by_hand = ")
        eventually(lambda: view.read("viewer.panels[0].canvas.getContext('2d').dark"))


def test_lesson_07_hovers_selects_hides_and_zooms(lab):
    digits = datasets.digits()
    with lab.run(released(7), device_scale_factor=2) as notebook:
        view, mouse = notebook.view("marked=rogues"), notebook.page.mouse
        whole, spots = view.picture(), np.array(view.spots())
        row = int(np.sort(cdist(spots, spots))[:, 1].argmax())  # the loneliest point
        mouse.move(*spots[row])
        expect(view.card).to_contain_text(f"label {digits.labels[row]}, row {row}")
        tiles = view.card.locator(".d2-neighbours canvas")
        expect(tiles).to_have_count(10)
        near = [int(tile.get_attribute("title").split()[-1]) for tile in tiles.all()]
        distances = cdist(digits.X[[row]], digits.X)[0]
        assert distances[near] == pytest.approx(np.sort(distances)[1:11])
        assert view.picture() != whole

        check_lasso(notebook, view, "view")
        notebook.page.keyboard.press("Escape")
        eventually(lambda: notebook.python("view.selected") == [])

        view.button("3").click()
        assert view.picture() != whole
        view.lasso([view.at(*corner) for corner in [(0.01, 0), (0.99, 0), (0.99, 1), (0.01, 1)]])
        kept = np.flatnonzero(digits.labels != 3).tolist()
        eventually(lambda: notebook.python("view.selected") == kept)
        notebook.page.keyboard.press("Escape")
        view.button("3").click()

        view.zoom(spots[row])
        eventually(lambda: np.ptp(view.spots()) != np.ptp(spots))
        zoomed = np.array(view.spots())
        factor = np.ptp(zoomed[:, 0]) / np.ptp(spots[:, 0])
        assert factor > 1.1
        assert zoomed - spots[row] == pytest.approx((spots - spots[row]) * factor, abs=1)
        view.drag((x := view.at(0.5, 0.5)), (x[0] + 40, x[1] + 20))
        assert view.spots() == pytest.approx(zoomed + (40, 20), abs=1)
        view.button("Reset").click()
        assert view.picture() == whole


def test_lesson_09_decodes_what_is_under_the_pointer(lab):
    with lab.run(released(9)) as notebook:
        view, seen = notebook.view("decode="), []
        for place in [(0.35, 0.3), (0.7, 0.65)]:
            notebook.page.mouse.move(*view.at(*place))
            image = (
                "viewer.tool.decoder.element.firstChild.getContext('2d').getImageData(0, 0, 8, 8)"
            )
            z, pixels = view.read(f"[viewer.tool.decoder.probe, [...{image}.data]]")
            true = np.ravel(notebook.python(f"np.array(decoder(np.array([{z}])))"))
            assert np.corrcoef(true.clip(0, 1), pixels[::4])[0, 1] < -0.98  # ink is dark
            seen.append(z)
        assert seen[0][0] < seen[1][0] and seen[0][1] > seen[1][1]


SCRATCH = [
    """import time
import ipywidgets
import numpy as np
from course_utils import datasets, descend, explore, plots, view_distances, view_map
rng, calls = np.random.default_rng(0), []""",
    "by_hand = view_distances(datasets.four_points(), rng.uniform(0, 6, (4, 2)))\nby_hand",
    "X = rng.normal(size=(70_000, 4))\nlarge = view_map(X[:, :2], X=X, images=X)\nlarge",
    """def slow(k=0):
    calls.append(k)
    time.sleep(1)
    return view_map([[0, 0], [1, k]], title=f"k is {k}")
explore(slow, k=(0, 100))""",
    """def figure(title):
    plots.plot_map([[0, 0], [1, 1]], title=title)
    print("drew", title)
explore(figure, title=["first", "second"])""",
    "%env DOWN_TO_TWO_VIEWS=pictures",
    "view_map(descend(lambda Z: ((Z**2).sum(), 2 * Z), X[:9, :2], steps=5))  # as pictures",
]


def drag_slider(notebook, cell, shares):
    cell.locator(".slider-container").scroll_into_view_if_needed()
    notebook.page.wait_for_timeout(500)
    track = cell.locator(".slider-container").bounding_box()
    cell.locator(".noUi-handle, .ui-slider-handle").hover()
    notebook.page.mouse.down()
    for share in shares:
        notebook.page.mouse.move(track["x"] + share * track["width"], track["y"] + 10)
    notebook.page.mouse.up()


@pytest.mark.parametrize(("server", "version"), [("lab", "8"), ("lab_7", "7")])
def test_both_versions_of_ipywidgets(server, version, request):
    with request.getfixturevalue(server).run(SCRATCH) as notebook:
        assert notebook.python("ipywidgets.__version__").startswith(version)
        check_four_points(notebook, notebook.view("by_hand = "))

        # So large a map asks the kernel about each row.
        view = notebook.view("large = ")
        X = np.array(notebook.python("X"))
        row = int(X[:, 0].argmax())
        notebook.page.mouse.move(*view.spots()[row])
        expect(view.card.locator(".d2-neighbours canvas")).to_have_count(10)
        nearest = np.argsort(cdist(X[[row]], X)[0])[1:11]
        assert view.read("viewer.tool.about.neighbours") == nearest.tolist()
        check_lasso(notebook, view, "large")

        # Fifty moves, at a second each, if they queued.
        view = notebook.view("def slow")
        drag_slider(notebook, notebook.cell("def slow"), np.linspace(0.1, 1.1, 50))
        expect(view.root).to_contain_text("k is 100")
        assert len(notebook.python("calls")) < 15

        view = notebook.view("def figure")
        first = view.root.locator("img").get_attribute("src")
        notebook.cell("def figure").locator("select").select_option("second")
        expect(view.root).to_contain_text("drew second")
        assert view.root.locator("img").get_attribute("src") != first

        cell = notebook.cell("# as pictures")
        last = cell.locator("img.widget-image").screenshot()
        drag_slider(notebook, cell, [0.5, -0.1])
        eventually(lambda: cell.locator("img.widget-image").screenshot() != last)
        expect(cell.locator(".d2")).to_have_count(0)
