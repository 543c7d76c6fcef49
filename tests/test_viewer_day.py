"""A reader's day in JupyterLab: the usual keys, saving, reloading, restarting and coming back."""

import json

import numpy as np
import pytest
from browser import Lab, eventually, expect
from scipy.spatial.distance import pdist

from course_utils import datasets

pytestmark = pytest.mark.slow
CELLS = [
    """import numpy as np
from course_utils import datasets, descend, explore, view_distances, view_map
X = np.random.default_rng(0).normal(size=(60, 3))
def shrinking(rate=3, data="first"):
    run = descend(lambda Z: ((Z**2).sum(), 2 * Z), X[:, :2], rate / 100, 20)
    return view_map(run, np.arange(60) % 2 if data == "first" else np.arange(60) // 30)""",
    'controls = explore(shrinking, rate=(1, 9), data=["first", "second"])\ncontrols',
    "table = view_map(X[:, :2], X=X, names=range(60), show_names=False)\ntable",
    "four = view_distances(datasets.four_points(), 3 * X[:4, :2], learning_rate=0.1)\nfour",
    "last = 1",
]
CELLS_NOW = "jupyterapp.shell.currentWidget.model.toJSON().cells"
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def saved_text(lab, notebook):
    name = notebook.page.evaluate("jupyterapp.shell.currentWidget.context.path")
    return (lab.folder / name).read_text("utf-8")


def check_pictures_stand_in(notebook):
    for text in ["controls =", "table =", "four ="]:
        cell = notebook.cell(text)
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible()
        expect(cell).not_to_contain_text("Error displaying widget")


def test_saved_views_come_back_as_pictures_once_their_kernel_has_gone(lab):
    # ipywidgets may still tell the console, in the moment before the pictures replace it.
    with lab.run(CELLS, excused=["widget model not found"]) as notebook:
        notebook.command("docmanager:save")
        notebook.page.evaluate(  # as stopping JupyterLab does, it leaves the widgets in the file
            """async () => {
                const panel = jupyterapp.shell.currentWidget, { path } = panel.context;
                await jupyterapp.serviceManager.contents.copy(path, "");
                await jupyterapp.commands.execute("docmanager:open", {
                    path: path.replace(".ipynb", "-Copy1.ipynb"),
                });
                panel.dispose();
            }"""
        )
        assert "widget-view" in saved_text(lab, notebook)
        notebook.connect()
        check_pictures_stand_in(notebook)

        notebook.run_all()
        notebook.view("table =")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        check_pictures_stand_in(notebook)


def test_screen_and_python_agree_after_a_reload(lab):
    with lab.run(CELLS) as notebook:
        view = notebook.view("table =")
        view.lasso([view.at(*at) for at in [(0.3, 0.1), (0.9, 0.1), (0.6, 0.8)]])
        view.root.get_by_label("Colour by").select_option("column 2")
        expect(view.root.locator(".d2-scale")).to_contain_text("column 2")
        view = notebook.view("four =")
        x, y = view.spots(1, -1)[0]
        view.drag((x, y), (x + 40, y - 30))
        notebook.python("0")
        assert view.spots(1, -1)[0] == pytest.approx((x + 40, y - 30), abs=1)
        view.button("Descend from here").click()
        expect(view.status).to_contain_text("of 100")
        for key in ["Home", "ArrowRight"]:
            notebook.page.keyboard.press(key)
        position = notebook.python("four.position")

        notebook.reload()
        view = notebook.view("four =")
        loss = np.mean((pdist(position) - pdist(datasets.four_points())) ** 2)
        expect(view.status).to_have_text(f"step 1 of 100, loss {loss:.4g}")
        assert notebook.python("four.position") == position
        view.button("Reset").click()
        eventually(lambda: notebook.python("(four.position == 3 * X[:4, :2]).all()"))
        view = notebook.view("table =")
        assert view.read("viewer.tool.selected") == notebook.python("table.selected") != []
        expect(view.root.locator(".d2-scale")).to_contain_text("column 2")


def test_every_press_of_one_step_counts(lab):
    with lab.run(CELLS) as notebook:
        view = notebook.view("four =")
        view.button("One step").click(click_count=6, delay=15)
        expect(view.status).to_contain_text("step 6 of 6")
        view.button("One step").focus()
        for steps in (7, 8):
            notebook.page.keyboard.press("Space")
            expect(view.status).to_contain_text(f"step {steps} of {steps}")
        assert notebook.python("four.position == four.run.position") == [[True] * 2] * 4


def test_saving_and_running_work_wherever_the_focus_is(lab):
    with lab.run(CELLS) as notebook:
        page, keys = notebook.page, notebook.page.keyboard
        places = [
            ("table =", ".d2-panel canvas", None),
            ("table =", ".d2-panel canvas", "Escape"),
            ("table =", "input[type=search]", None),
            ("controls =", ".noUi-handle", None),
        ]
        for text, place, key in places:
            notebook.view(text)
            cell = notebook.cell(text)
            index = int(cell.get_attribute("data-windowed-list-index"))
            cell.locator(place).click()
            if key:
                keys.press(key)
            count = page.evaluate(CELLS_NOW)[index]["execution_count"]
            keys.press("Control+s")
            last = max(cell["execution_count"] for cell in page.evaluate(CELLS_NOW))
            eventually(lambda last=last: f'"execution_count": {last}' in saved_text(lab, notebook))
            keys.press("Shift+Enter")
            page.wait_for_function(f"{CELLS_NOW}[{index}].execution_count > {count}")
            assert page.evaluate(ACTIVE) == index + 1


@pytest.mark.parametrize("mode", ["live", "pictures"])
def test_keys_meant_for_a_view_never_reach_the_notebook(lab, mode):
    with lab.run([f"%env DOWN_TO_TWO_VIEWS={mode}", *CELLS]) as notebook:
        page, cell = notebook.page, notebook.cell("controls =")
        before = json.dumps(page.evaluate(CELLS_NOW))
        for place in [".noUi-handle", "select"]:
            cell.locator(place).first.focus()
            for key in ["m", "d", "d", "x", "a", "Shift+M", "0", "0"]:
                page.keyboard.press(key, delay=30)
        page.wait_for_timeout(500)
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        assert json.dumps(page.evaluate(CELLS_NOW)) == before
        if mode == "pictures":
            expect(cell).to_contain_text("no hovering")


def test_a_view_and_its_controls_are_one_thing_in_a_short_window(lab):
    with lab.run(CELLS, viewport={"width": 1280, "height": 600}) as notebook:
        view, cell = notebook.view("controls ="), notebook.cell("controls =")
        room = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
        assert cell.locator(".d2-whole").bounding_box()["height"] < room

        view.button("1").click()
        cell.locator(".noUi-handle").hover()
        handle = cell.locator(".noUi-handle").bounding_box()
        x, y = handle["x"] + 5, handle["y"] + 5
        view.drag((x, y), (x + 500, y))
        eventually(lambda: notebook.python("controls.controls['rate'].value") == 9)
        notebook.page.keyboard.press("Home")
        expect(view.status).to_contain_text("step 0 of 20")
        notebook.page.keyboard.press("Space")
        expect(view.status).to_contain_text("step 20 of 20")
        assert notebook.python("controls.controls['rate'].value") == 9

        # The class stays hidden while the rate changes, but other data starts afresh.
        expect(view.button("1")).to_have_attribute("aria-pressed", "false")
        cell.get_by_label("data").select_option("second")
        expect(view.button("1")).to_have_attribute("aria-pressed", "true")


def test_a_view_on_the_screen_follows_a_new_theme(lab):
    with lab.run(CELLS) as notebook:
        view = notebook.view("table =")
        for theme in ["Dark", "Light"]:
            notebook.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            dark = "viewer.panels[0].canvas.getContext('2d').dark"
            eventually(lambda dark=dark, theme=theme: view.read(dark) == (theme == "Dark"))
            notebook.page.locator("#jupyterlab-splash").wait_for(state="detached")
