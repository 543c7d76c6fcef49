"""`View`: what every `view_...` function returns."""

import os
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from course_utils.figures.fonts import find_letters_or_warn
from course_utils.new_files import write_new
from course_utils.viewer import picture
from course_utils.viewer.layers import Data
from course_utils.viewer.screen import show
from course_utils.viewer.script import whole_page

SHARP_DPI = 144  # a figure under `explore` is not kept in the notebook, so it can be sharper


class View:
    """A scene, or a Matplotlib figure. A notebook shows it when it is the last line of a cell."""

    def __init__(self, scene: Data | Figure) -> None:
        self.scene = scene
        self.note = ""  # shown beneath it
        self.selected = np.zeros(0, int)  # the rows inside the lasso, counted from 0
        self.answers: dict[str, Callable[[Any], Any]] = {}  # what the browser may ask for

    @property
    def alt(self) -> str:
        """What the picture shows, for those who cannot see it."""
        if isinstance(self.scene, Figure):
            return str(self.scene.get_label())
        return self.scene["title"] or ""

    def figure(self, frame: int = -1) -> Figure:
        """One frame as a Matplotlib figure."""
        return self.scene if isinstance(self.scene, Figure) else picture.draw(self.scene, frame)

    def save(self, path: str | os.PathLike) -> Path:
        """Write the view as .html, one file that works offline, or its picture as .pdf, .svg, .png.

        No file is replaced: if map.pdf exists, this writes map-2.pdf. Returns the path written.
        """
        path = Path(path)
        kind = path.suffix.lower().removeprefix(".")
        if kind == "html":
            content = whole_page(self.data(offline=True), self.alt or path.stem).encode()
        elif kind in ("pdf", "svg", "png"):
            figure = self.figure()
            find_letters_or_warn(figure)
            content = picture.for_print(figure, kind)
        else:
            raise ValueError(f"End the name in .html, .pdf, .svg or .png, not {path.name!r}.")
        return write_new(path.with_suffix(""), {path.suffix: content})[0]

    def data(self, offline: bool = False) -> Data:
        """Everything the browser needs. `offline` adds what it would otherwise ask the kernel."""
        if not isinstance(self.scene, Figure):
            return self.scene | {"note": self.note}
        png = b64encode(picture.png(self.scene, dpi=SHARP_DPI, crop=False)).decode()
        width = picture.DPI * self.scene.get_figwidth()
        return {"picture": png, "width": width, "alt": self.alt, "note": self.note}

    def state(self) -> Data:
        """What the reader has done that Python knows of. A reloaded page takes it up again."""
        return {}

    def __repr__(self) -> str:
        return "<A view: run this cell to play it>"

    def _ipython_display_(self) -> None:
        show(self)
