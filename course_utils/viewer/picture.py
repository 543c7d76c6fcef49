"""One frame of a scene, painted by Matplotlib."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import compress, islice
from math import ceil
from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from PIL import Image

from course_utils.figures import painting
from course_utils.figures.fonts import find_letters
from course_utils.figures.output import rendered, small_png
from course_utils.figures.palette import COLOURS, GREYS, TINT, style
from course_utils.viewer.layers import NAMES, VIEWPOINT, Data

DPI, PRINT_DPI = 90, 300
# The size of a figure, in inches.
PANEL, SHEET, LOSS = 5.5, 4.8, 3.7  # how wide each part would like to be
NARROWEST, WIDEST = 7, 12
HEIGHT, MAP_HEIGHT = 4.6, 5.6
LEGEND_ROW, LEGEND_COLUMN = 0.32, 1.5
ROWS_BENEATH = 2  # a legend that would need more rows goes beside the panels
LETTERS_AN_INCH = 9
MARKER_SCALE = 0.85  # a panel is smaller than a figure of `plot_map`
NAME_ROOM = (0.2, 0.055)  # the width and height of a name, as shares of its panel
SHEET_SIDE = 8  # decoded images along each axis


def draw(scene: Data, frame: int = -1) -> Figure:
    """The panels, then the decoder's images or the loss."""
    decoded = scene.get("map", {}).get("decoded")
    has_loss = len(scene["steps"]) > 1 or not scene["panels"]
    widths = [PANEL] * len(scene["panels"]) + [SHEET] * bool(decoded) + [LOSS] * has_loss
    size = float(np.clip(sum(widths), NARROWEST, WIDEST)), MAP_HEIGHT if "map" in scene else HEIGHT
    with _settings():
        figure = Figure(figsize=size)
        cells = iter(figure.add_gridspec(1, len(widths), width_ratios=widths))
        for panel in scene["panels"]:
            _panel(figure, next(cells), panel, frame, scene["steps"][frame])
        if decoded:
            _decoded(figure.add_subplot(next(cells)), decoded)
        if has_loss:
            _loss(figure.add_subplot(next(cells)), scene, frame)
        _legend(figure, scene, frame)
        heading = "\n".join(filter(None, [scene["title"], _status(scene, frame)]))
        figure.suptitle(_wrapped(heading, figure), fontsize=14, parse_math=False)
        for ax in figure.axes:  # ticks are made later, when the settings have been put back
            ax.tick_params(labelsize=painting.SETTINGS["font.size"])
        find_letters(figure)
    return figure


def png(figure: Figure, note: str = "", dpi: int = DPI, crop: bool = True) -> bytes:
    """The figure as a PNG for a notebook, with a note beneath."""
    with _settings():
        note = "\n".join(filter(None, [note, find_letters(figure)]))
        image = rendered(figure, dpi, crop)
        if note:  # drawn apart, since a legend beneath the panels would slide down over it
            words = Figure(figsize=(figure.get_figwidth(), 0.01))
            words.set_layout_engine("none")
            words.text(0, 0, _wrapped(note, figure), va="top", parse_math=False)
            find_letters(words)
            image = _stacked(image, rendered(words, dpi))
    return small_png(image)


def for_print(figure: Figure, kind: str) -> bytes:
    """The figure as a "png", "pdf" or "svg" file. In the last two, text can be edited."""
    file = BytesIO()
    with _settings({"pdf.fonttype": 42, "svg.fonttype": "none"}):  # 42 is TrueType
        figure.savefig(file, format=kind, dpi=PRINT_DPI, bbox_inches="tight")
    return file.getvalue()


@contextmanager
def _settings(more: Data | None = None) -> Iterator[None]:
    """The course's style, for now: a view leaves Matplotlib's settings as it found them."""
    with matplotlib.rc_context(painting.SETTINGS | (more or {})), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `find_letters` says it once
        yield


def _stacked(above: Image.Image, below: Image.Image) -> Image.Image:
    both = Image.new("RGB", (max(above.width, below.width), above.height + below.height), "white")
    both.paste(above)
    both.paste(below, (0, above.height))
    return both


def _wrapped(text: str, figure: Figure) -> str:
    letters = int(LETTERS_AN_INCH * figure.get_figwidth())
    return "\n".join(fill(line, letters) for line in text.splitlines())


def _at(array: np.ndarray, frame: int, ndim: int = 2) -> np.ndarray:
    return array[frame] if array.ndim > ndim else array


def _look(layer: Data) -> tuple[str, str]:
    return (GREYS[layer["colour"]], "o") if layer["colour"] in GREYS else style(layer["colour"])


def _status(scene: Data, frame: int) -> str:
    step, curves, parts = scene["steps"][frame], scene["curves"], []
    if curves:
        parts.append(f"{scene['unit']} {step:,}")
    if sum(not curve["dashed"] for curve in curves) == 1:
        parts.append(f"loss {curves[0]['losses'][frame]:.4g}")
    if scene["captions"]:
        parts.append(scene["captions"][frame])
    return ", ".join(parts)


def _loss(ax: Any, scene: Data, frame: int) -> None:
    limits = scene["loss_axis"]["limits"]
    painting.draw_losses(ax, scene["curves"], scene["unit"], limits)
    ax.set_autoscaley_on(False)
    if scene["loss_axis"]["log"]:
        painting.use_log_axis(ax, *limits)
    ax.set_ylim(limits)
    ax.axvline(scene["steps"][frame], color=GREYS["faint"], linewidth=1)


def _legend(figure: Figure, scene: Data, frame: int) -> None:
    """Beneath the panels if it is short, so that it takes none of their width."""
    entries: painting.Entries = {}
    for layer in (layer for panel in scene["panels"] for layer in panel["layers"]):
        entries |= painting.class_entries(layer)
        if name := layer.get("name"):
            entries[name if isinstance(name, str) else name[frame]] = _key(layer)
    if not entries:
        return
    width, height = figure.get_size_inches()
    rows = ceil(len(entries) / max(1, width // max(map(painting.entry_width, entries))))
    if rows <= ROWS_BENEATH:
        figure.set_figheight(height + rows * LEGEND_ROW)
        columns = ceil(len(entries) / rows)
        painting.draw_legend(figure, entries, loc="outside lower center", ncols=columns)
    else:
        figure.set_figwidth(width + LEGEND_COLUMN)
        painting.legend_beside(figure, entries, loc="outside right center")


def _key(layer: Data) -> Data:
    colour, marker = _look(layer)
    if layer["kind"] == "curve":
        return {"color": colour, "linestyle": "-", "linewidth": 3}
    if layer["kind"] == "arrows":
        return {"color": colour, "marker": r"$\to$"}
    if layer.get("ring"):
        return {"color": colour, "marker": "o", "fillstyle": "none"}
    return {"color": colour, "marker": marker}


def _panel(figure: Figure, cell: Any, panel: Data, frame: int, step: int) -> None:
    extent = _at(panel["extent"], frame, ndim=1)
    low, high = extent[::2], extent[1::2]
    solid, sides = len(low) == 3, high - low
    ax: Any = figure.add_subplot(cell, projection="3d" if solid else None)
    painting.name_axes(ax, panel["title"], panel["axis_names"])
    ax.locator_params(nbins=4)
    if solid:
        sides = np.full(3, sides.max())
        ax.view_init(elev=VIEWPOINT["elevation"], azim=VIEWPOINT["azimuth"])
        ax.set_box_aspect((1, 1, 1), zoom=0.9)
    elif panel["equal"]:
        # The box follows the extent's shape, between a square and a third wider than it is tall.
        shape = 1 if panel["square"] else np.clip(sides[1] / sides[0], 0.75, 1)
        sides = max(sides[0], sides[1] / shape) * np.array([1, shape])
        ax.set_box_aspect(shape)
    elif panel["square"]:
        ax.set_box_aspect(1)
    middle = low / 2 + high / 2
    ax.axis(np.column_stack([middle - sides / 2, middle + sides / 2]).ravel().tolist())
    for layer in panel["layers"]:
        if layer["kind"] == "image":
            _regions(ax, layer, frame)
        else:
            _marks(ax, layer, _at(layer["at"], frame), step)
        if "texts" in layer:
            _names(ax, _at(layer["at"], frame), layer["texts"], sides)
        if "scale" in layer:
            painting.draw_colour_bar(ax, layer)


def _regions(ax: Any, layer: Data, frame: int) -> None:
    tints = to_rgba_array(COLOURS, alpha=TINT)[_at(layer["cells"], frame) % len(COLOURS)]
    ax.imshow(tints, extent=layer["extent"], origin="lower", aspect="auto")


def _marks(ax: Any, layer: Data, at: np.ndarray, step: int) -> None:
    colour, marker = _look(layer)
    if layer["kind"] == "trail":
        painting.draw_path(ax, at[layer["steps"] <= step], colour, marker)
    elif layer["kind"] == "arrows":
        starts, ends = at[::3], at[1::3]
        to_scale = {"angles": "xy", "scale_units": "xy", "scale": 1}
        look = to_scale | {"units": "inches", "width": 0.03, "zorder": 3}
        ax.quiver(*starts.T, *(ends - starts).T, color=colour, **{} if ax.name == "3d" else look)
    elif layer["kind"] == "curve":
        ax.plot(*at.T, color=colour, linewidth=layer["width"] * 72 / DPI)  # pixels, as points
    elif layer["ring"]:
        ax.plot(*at.T, "o", color=colour, fillstyle="none", markersize=12, markeredgewidth=1.6)
    elif "codes" in layer or "scale" in layer:
        painting.draw_points(ax, at, layer, MARKER_SCALE)
    else:
        size = MARKER_SCALE * painting.marker_size(len(at))
        many = len(at) > painting.MAX_SHAPES
        ax.plot(*at.T, marker, color=colour, markersize=size, mew=0, rasterized=many)


def _names(ax: Any, at: np.ndarray, texts: list[str], sides: np.ndarray) -> None:
    """As many names as fit without touching."""
    few, taken = len(texts) <= NAMES["few"], np.empty((0, 2))
    look = {"size": 15 if few else 10, "va": "bottom", "parse_math": False, "clip_on": True}
    for place, text in islice(compress(zip(at, texts, strict=True), texts), NAMES["tried"]):
        spot = place[:2] / sides[:2]
        if few or not (np.abs(taken - spot) < NAME_ROOM).all(axis=1).any():
            taken = np.vstack([taken, spot])
            ax.text(*place, " " + text[: NAMES["letters"]], **look)


def _decoded(ax: Any, decoded: Data) -> None:
    """A sheet of what the decoder draws, across the plane."""
    grid, images = decoded["grid"], decoded["images"]
    middles = np.linspace(grid[:, 0], grid[:, -1], 2 * SHEET_SIDE + 1)[1::2]
    columns, rows = np.abs(grid - middles[:, :, None]).argmin(axis=2).T
    sheet = [[np.pad(images[i * grid.shape[1] + j], 1) for j in columns] for i in rows[::-1]]
    ax.imshow(np.block(sheet), cmap="gray_r", extent=grid[:, [0, -1]].ravel(), aspect="auto")
    ax.set_box_aspect(1)
    painting.name_axes(ax, "Decoded", painting.AXIS_NAMES[:2])
