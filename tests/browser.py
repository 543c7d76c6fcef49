"""Headless Chromium and a real JupyterLab, for the slow tests and the viewer's benchmark."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import nbformat
from playwright.sync_api import expect, sync_playwright

from course_utils.viewer import page_script, screen

ROOT = Path(__file__).resolve().parent.parent
expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, home="file://", excused=(), **options):
    """A page that fails on a request that leaves `home`, or a console error not `excused`."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []

    def refuse(route):
        faults.append(f"request for {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error" and not any(text in message.text for text in excused):
            faults.append(f"{message.text} ({message.location['url']})")

    page.route(lambda url: not url.startswith((home, "data:", "blob:")), refuse)
    page.on("console", note)
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    try:
        yield page
    finally:
        context.close()
    assert not faults, "\n".join(faults)


def eventually(condition):
    for _ in range(300):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("It never happened.")


def write_page(folder, view, style=""):
    """Save a view as a page with no kernel, and return its address."""
    with patch.dict(os.environ, DOWN_TO_TWO_VIEWS="page"), patch.object(screen, "display") as shown:
        view._ipython_display_()
    (folder / "viewer.js").write_text(page_script(), "utf-8")
    head = '<!doctype html><meta charset="utf-8"><script src="viewer.js"></script>'
    head += '<meta name="viewport" content="width=device-width">'
    body = f'<body style="font-family: sans-serif; {style}">{shown.call_args[0][0]["text/html"]}'
    (folder / "index.html").write_text(head + body, "utf-8")
    return (folder / "index.html").as_uri()


class Lab:
    """JupyterLab on this machine only, with its settings and notebooks in `folder`."""

    def __init__(self, browser, folder, kernel_python=sys.executable, extensions=None):
        self.browser, self.folder, self.token = browser, Path(folder), secrets.token_hex()
        kernel = self.folder / "data" / "kernels" / "course"
        kernel.mkdir(parents=True)
        argv = [str(kernel_python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec = {"argv": argv, "display_name": "course", "language": "python"}
        (kernel / "kernel.json").write_text(json.dumps(spec | {"env": {"PYTHONPATH": str(ROOT)}}))
        # As installing the package does, but from this checkout.
        ours = self.folder / "data" / "labextensions" / "down-to-two"
        shutil.copytree(ROOT / "course_utils" / "viewer" / "lab", ours)
        quiet = self.folder / "jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
        quiet.mkdir(parents=True)  # or a question about news covers a corner of the page
        (quiet / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        self.command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        self.command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        self.command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        self.command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        if extensions:
            self.command += [f"--LabApp.labextensions_path={extensions}"]

    def __enter__(self):
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        settings = {name: str(self.folder / name.lower()) for name in places}
        settings |= {"JUPYTER_DATA_DIR": str(self.folder / "data"), "JUPYTER_TOKEN": self.token}
        log = self.folder / "server.log"
        with log.open("w") as file:
            self.server = subprocess.Popen(
                self.command, cwd=self.folder, env=os.environ | settings, stdout=file, stderr=file
            )
        for _ in range(1200):
            if "is running at" in log.read_text() or self.server.poll() is not None:
                break
            time.sleep(0.1)
        else:
            self.__exit__()
        assert self.server.poll() is None, log.read_text()
        record = next(Path(settings["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.json"))
        self.url = json.loads(record.read_text())["url"]
        return self

    def __exit__(self, *error):
        self.server.terminate()
        self.server.wait(60)

    @contextmanager
    def run(self, source, **options):
        """Open a lesson by its number, a notebook or a list of cells. Run it, and yield it."""
        if isinstance(source, int):
            notebook = nbformat.read(next(ROOT.glob(f"notebooks/{source:02}_*.ipynb")), 4)
        elif isinstance(source, list):
            notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, source)))
        else:
            notebook = source
        notebook.metadata.kernelspec = {"name": "course", "display_name": "course"}
        name = secrets.token_hex(4)
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        with watched_page(self.browser, self.url, **options) as page:
            page.goto(f"{self.url}lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
            opened = Notebook(page)
            opened.run_all()
            yield opened
        # Left to the end, a kernel for each lesson would fill the memory.
        api = self.browser.new_context(extra_http_headers={"Authorization": f"token {self.token}"})
        for session in api.request.get(f"{self.url}api/sessions").json():
            api.request.delete(f"{self.url}api/sessions/{session['id']}")
        api.close()


class Notebook:
    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def connect(self):
        self.page.wait_for_function(
            f"{self.PANEL}?.sessionContext?.session?.kernel?.connectionStatus === 'connected'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.python("0")

    def reload(self):
        """Save, and load the page again. The kernel lives on."""
        self.command("docmanager:save")
        self.page.reload()
        self.connect()

    def run_all(self):
        self.connect()
        self.command("application:toggle-left-area")
        self.command("notebook:run-all-cells")
        cells = self.page.evaluate(f"{self.PANEL}.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert not [output for output in outputs if output["output_type"] == "error"]
        assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code")

    def python(self, expression):
        """The value of an expression in the kernel, by way of JSON."""
        text = f"__import__('json').dumps({expression}, default=lambda array: array.tolist())"
        result = self.page.evaluate(
            f"""async (value) => {{
                const {{ kernel }} = {self.PANEL}.sessionContext.session;
                const request = {{ code: "", silent: true, user_expressions: {{ value }} }};
                return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }}""",
            f"__import__('IPython').display.Pretty({text})",
        )
        assert result["status"] == "ok", result
        return json.loads(result["data"]["text/plain"])

    def cell(self, text):
        """Scroll to the first code cell whose source holds `text`."""
        index = self.page.evaluate(
            f"""async (text) => {{
                const notebook = {self.PANEL}.content;
                const index = notebook.widgets.findIndex(({{ model }}) =>
                    model.type === "code" && model.sharedModel.source.includes(text));
                if (index >= 0) await notebook.scrollToItem(index);
                return index;
            }}""",
            text,
        )
        assert index >= 0, f"No cell holds {text!r}."
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def view(self, text):
        return Viewer(self.cell(text).locator(".d2"))


class Viewer:
    """One view on a page, worked with the mouse and keys."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.status, self.card = root.locator(".d2-status"), root.locator(".d2-card")
        root.locator("canvas, img").first.wait_for()
        for _ in range(2):  # a notebook shifts as the cells round about are laid out
            root.evaluate("root => root.scrollIntoView({ block: 'center' })")
            self.page.wait_for_timeout(300)

    def read(self, expression):
        """JavaScript on `viewer`, once any drawing that is due has been done."""
        frame = "await new Promise(requestAnimationFrame);"
        return self.root.evaluate(f"async ({{ viewer }}) => {{ {frame * 2} return {expression} }}")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def picture(self, panel=0):
        return self.read(f"viewer.panels[{panel}].canvas.toDataURL()")

    def spots(self, panel=0, layer=0):
        """Where a layer's points are on the screen."""
        spots = f"viewer.panels[{panel}].spots.at({layer})"
        xs, ys = self.read(f"[[...{spots}.x], [...{spots}.y]]")
        box = self.root.locator(".d2-panel canvas").nth(panel).bounding_box()
        return [(box["x"] + x, box["y"] + y) for x, y in zip(xs, ys, strict=True)]

    def at(self, across, down, panel=0):
        """A place on the screen, given as shares of a panel."""
        box = self.root.locator(".d2-panel canvas").nth(panel).bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def lasso(self, corners):
        self.page.keyboard.down("Shift")
        self.drag(*corners)
        self.page.keyboard.up("Shift")

    def zoom(self, place, turn=-100):
        self.page.mouse.move(*place)
        self.page.keyboard.down("Control")
        self.page.mouse.wheel(0, turn)
        self.page.keyboard.up("Control")

    def drag(self, first, *others):
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*place, steps=3)
        self.page.mouse.up()
