"""How a view reaches a notebook: as a live widget, as pictures under a slider, or as plain data."""

import os
import sys
from base64 import b64encode
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display
from matplotlib.figure import Figure

from course_utils.figures.output import alt_metadata
from course_utils.viewer.layers import Data
from course_utils.viewer.packing import pack
from course_utils.viewer.picture import png
from course_utils.viewer.script import page_element, stylesheet, widget_script

if TYPE_CHECKING:
    from course_utils.viewer.view import View

WIDGET = "application/vnd.jupyter.widget-view+json"
WHOLE = "d2-whole"  # the class of a view together with its controls: one thing to the keyboard
ONLY_PICTURES = "In pictures mode there is no hovering, lasso or dragging."


class LiveScreen(anywidget.AnyWidget):
    scene = traitlets.Unicode().tag(sync=True)
    state = traitlets.Unicode().tag(sync=True)  # apart, since a scene may be megabytes

    def __init__(self) -> None:
        self._esm, self._css = widget_script(), stylesheet()
        super().__init__()
        self.on_msg(self._answer)

    def show(self, view: "View") -> None:
        self.view = view
        with self.hold_sync():
            self.scene, self.state = pack(view.data()), pack(view.state())

    def _answer(self, _widget: Any, message: Data, _buffers: Any) -> None:
        before = self.view.scene
        reply: Data = {"id": message["id"]}
        try:
            # A question about the last view can arrive after a control has replaced it.
            if answer := self.view.answers.get(message["question"]):
                reply["answer"] = pack(answer(message.get("value")))
        except Exception as error:  # a notebook would hide the traceback, so the view shows it
            reply["error"] = f"{type(error).__name__}: {error}"
        if self.view.scene is before:
            self.state = pack(self.view.state())
        else:
            self.show(self.view)
        self.send(reply)


class PictureScreen(ipywidgets.VBox):
    """Needs only the widgets that every notebook has."""

    def __init__(self) -> None:
        self.slider, self.step = ipywidgets.IntSlider(readout=False), ipywidgets.Label()
        self.bar = ipywidgets.HBox([self.slider, self.step])
        self.image = ipywidgets.Image(layout={"max_width": "100%", "align_self": "flex-start"})
        self.notice = ipywidgets.Label(ONLY_PICTURES)
        super().__init__([self.bar, self.image, self.notice])
        self.slider.observe(self._redraw, "value")

    def show(self, view: "View") -> None:
        self.view = view
        last = 0 if isinstance(view.scene, Figure) else len(view.scene["steps"]) - 1
        self.slider.unobserve(self._redraw, "value")  # or the next line would draw it too
        self.slider.max = self.slider.value = last
        self.bar.layout.display = "flex" if last else "none"
        self.notice.layout.display = "flex" if view.answers else "none"
        self.slider.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _change: Any = None) -> None:
        scene, frame = self.view.scene, self.slider.value
        self.image.value = png(self.view.figure(frame), self.view.note)
        if not isinstance(scene, Figure):
            self.step.value = f"{scene['unit']} {scene['steps'][frame]:,}"


def show(
    view: "View",
    controls: Any = None,
    settings: str = "",
    presets: Callable[[], Data] | None = None,
) -> Any:
    """Display a view as DOWN_TO_TWO_VIEWS says, with its PNG. Returns its screen, if it has one.

    An `explore` has `controls` in a notebook, its `settings` in the PNG, and `presets` on a page.
    """
    mode = os.environ.get("DOWN_TO_TWO_VIEWS") or "live"
    if mode not in ("live", "pictures", "page"):
        raise ValueError(f"DOWN_TO_TWO_VIEWS must be live, pictures or page, not {mode!r}.")
    picture = png(view.figure(), "\n".join(filter(None, [settings, view.note])))
    bundle: Data = {"text/plain": repr(view), "image/png": b64encode(picture).decode()}
    metadata = alt_metadata(view.alt) if view.alt else {}
    screen: Any = None
    if mode == "page":
        bundle["text/html"] = page_element(
            {"presets": presets()} if presets else view.data(offline=True)
        )
    else:
        _use_colabs_custom_widgets(mode == "live")
        screen = LiveScreen() if mode == "live" else PictureScreen()
        screen.show(view)
        if mode == "live":
            metadata |= screen._repr_mimebundle_()[1]  # tells Colab to load custom widgets
        whole = screen if controls is None else ipywidgets.VBox([controls, screen])
        whole.add_class(WHOLE)
        bundle[WIDGET] = {"version_major": 2, "version_minor": 0, "model_id": whole.model_id}
    display(bundle, metadata=metadata, raw=True)
    return screen


def _use_colabs_custom_widgets(wanted: bool) -> None:
    """anywidget turns them on for good, but pictures mode is for when they fail."""
    if colab := sys.modules.get("google.colab.output"):
        if wanted:
            colab.enable_custom_widget_manager()
        else:
            colab.disable_custom_widget_manager()
