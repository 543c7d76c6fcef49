"""How a view reaches a notebook: as a live widget, as pictures under a slider, or as plain data."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import numpy as np
import traitlets
from IPython.display import display
from matplotlib.figure import Figure

from course_utils.figures.output import alt_metadata
from course_utils.viewer.layers import Data
from course_utils.viewer.picture import draw, png

HERE = Path(__file__).parent
MODULES = ["data", "page", "marks", "panel", "loss", "map", "distances", "viewer"]
WIDGET = "application/vnd.jupyter.widget-view+json"


class View:
    """A scene, or a Matplotlib figure. A notebook shows it when it is the last line of a cell."""

    def __init__(self, scene: Data | Figure) -> None:
        self.scene = scene
        self.note = ""  # shown beneath it
        self.selected = np.zeros(0, int)  # the rows inside the lasso
        self.answers: dict[str, Callable[[Any], Any]] = {}  # what the browser may ask for

    @property
    def alt(self) -> str:
        """What the picture shows, for those who cannot see it."""
        if isinstance(self.scene, Figure):
            return str(self.scene.get_label())
        return self.scene["title"] or ""

    def figure(self, frame: int = -1) -> Figure:
        """One frame as a Matplotlib figure, to save or to print."""
        return self.scene if isinstance(self.scene, Figure) else draw(self.scene, frame)

    def to_json(self) -> str:
        """Everything the browser needs."""
        if isinstance(self.scene, Figure):
            picture = b64encode(png(self.scene, dpi=144, crop=False)).decode()
            width = 90 * self.scene.get_figwidth()
            return pack({"picture": picture, "width": width, "alt": self.alt, "note": self.note})
        return pack(self.scene | {"note": self.note})

    def __repr__(self) -> str:
        return "<A view: run this cell to play it>"

    def _ipython_display_(self) -> None:
        show(self)


class LiveScreen(anywidget.AnyWidget):
    scene = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        self._esm = _script() + "\nexport default { render };"
        self._css = _stylesheet()
        super().__init__()
        self.on_msg(self._answer)

    def show(self, view: View) -> None:
        self.view, self.scene = view, view.to_json()

    def _answer(self, _widget: Any, message: Data, _buffers: Any) -> None:
        before = self.view.scene
        reply: Data = {"id": message["id"]}
        try:
            # A question about the last view can arrive after a control has replaced it.
            if answer := self.view.answers.get(message["question"]):
                reply["answer"] = pack(answer(message["value"]))
        except Exception as error:  # a notebook would hide the traceback, so the view shows it
            reply["error"] = f"{type(error).__name__}: {error}"
        if self.view.scene is not before:
            self.show(self.view)
        self.send(reply)


class PictureScreen(ipywidgets.VBox):
    """Needs only the widgets that every notebook has."""

    def __init__(self) -> None:
        self.slider, self.step = ipywidgets.IntSlider(readout=False), ipywidgets.Label()
        self.bar = ipywidgets.HBox([self.slider, self.step])
        self.image = ipywidgets.Image(layout={"max_width": "100%", "align_self": "flex-start"})
        super().__init__([self.bar, self.image])
        self.slider.observe(self._redraw, "value")

    def show(self, view: View) -> None:
        self.view = view
        last = 0 if isinstance(view.scene, Figure) else len(view.scene["steps"]) - 1
        self.slider.unobserve(self._redraw, "value")  # or the next line would draw it too
        self.slider.max = self.slider.value = last
        self.bar.layout.display = "flex" if last else "none"
        self.slider.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _change: Any = None) -> None:
        scene, frame = self.view.scene, self.slider.value
        self.image.value = png(self.view.figure(frame), self.view.note)
        if not isinstance(scene, Figure):
            self.step.value = f"{scene['unit']} {scene['steps'][frame]:,}"


def show(view: View, controls: Any = None, settings: str = "") -> Any:
    """Display a view as DOWN_TO_TWO_VIEWS says, with its PNG. Returns its screen, if it has one."""
    mode = os.environ.get("DOWN_TO_TWO_VIEWS") or "live"
    if mode not in ("live", "pictures", "page"):
        raise ValueError(f"DOWN_TO_TWO_VIEWS must be live, pictures or page, not {mode!r}.")
    picture = png(view.figure(), "\n".join(filter(None, [settings, view.note])))
    bundle: Data = {"text/plain": repr(view), "image/png": b64encode(picture).decode()}
    screen: Any = None
    metadata = alt_metadata(view.alt) if view.alt else {}
    if mode == "page":
        data = pack(json.loads(view.to_json()) | {"settings": settings}).replace("<", r"\u003c")
        bundle["text/html"] = (
            f'<div class="d2-page"><script type="application/json">{data}</script></div>'
        )
    else:
        screen = LiveScreen() if mode == "live" else PictureScreen()
        screen.show(view)
        if mode == "live":
            metadata |= screen._repr_mimebundle_()[1]  # tells Colab to load custom widgets
        whole = screen if controls is None else ipywidgets.VBox([controls, screen])
        bundle[WIDGET] = {"version_major": 2, "version_minor": 0, "model_id": whole.model_id}
    display(bundle, metadata=metadata, raw=True)
    return screen


def page_script() -> str:
    """A script, styles included, that plays every view on a page with no kernel."""
    return (
        f'(() => {{\n"use strict";\n{_script()}\nplayPage({json.dumps(_stylesheet())});\n}})();\n'
    )


def pack(data: Any) -> str:
    """JSON, with each array as base64. `js/data.js` reads it back."""
    return json.dumps(data, default=_pack_array, allow_nan=False)


def _pack_array(array: np.ndarray | np.generic) -> Any:
    if isinstance(array, np.generic):
        return array.item()
    packed: Data = {"shape": array.shape}
    if array.dtype.kind in "iu":
        array = array.astype(np.uint8 if array.max(initial=0) < 256 else np.uint32)
    elif array.ndim == 3 and array.size > 40_000:
        # A large run is sent as 16-bit shares of each frame's own range. The top value is NaN.
        columns = np.ascontiguousarray(array.swapaxes(1, 2))
        low, high = np.fmin.reduce(columns, axis=2), np.fmax.reduce(columns, axis=2)
        packed |= {"low": low, "step": (step := np.where(high > low, high - low, 1) / 65534)}
        shares = ((array - low[:, None]) / step[:, None]).round()
        array = np.where(np.isnan(shares), 65535, shares).astype(np.uint16)
    else:
        array = array.astype(float)
    return packed | {"dtype": array.dtype.name, "base64": b64encode(array.tobytes()).decode()}


@cache
def _script() -> str:
    """The modules as one script: neither a widget nor a page on file:// can import its siblings."""
    source = "\n".join((HERE / "js" / f"{name}.js").read_text("utf-8") for name in MODULES)
    return re.sub(r"^import .*\n|^export ", "", source, flags=re.MULTILINE)


@cache
def _stylesheet() -> str:
    return (HERE / "viewer.css").read_text("utf-8")
