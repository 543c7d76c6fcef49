"""One frame of a scene, drawn by Matplotlib."""

import warnings
from itertools import compress, islice
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from course_utils import plots
from course_utils.figures.output import small_png
from course_utils.figures.palette import style
from course_utils.viewer.layers import Data

GREYS = {"ink": "0.1", "faint": "0.68"}


def draw(scene: Data, frame: int = -1) -> Figure:
    """The panels, then the decoder's images or the loss."""
    step, decoded = scene["steps"][frame], scene.get("map", {}).get("decoded")
    has_loss = len(scene["steps"]) > 1 or not scene["panels"]
    widths = [1.5] * len(scene["panels"]) + [1.3] * bool(decoded) + [1.0] * has_loss
    entries = {k: v for panel in scene["panels"] for k, v in _entries(panel, frame).items()}
    # A legend that fits one line goes beneath, and takes no width from the panels.
    width = float(np.clip(3.7 * sum(widths), 7, 12))
    beneath = sum(0.55 + 0.095 * len(name) for name in entries) < width
    height = (5.6 if "map" in scene else 4.6) + 0.4 * bool(entries and beneath)
    figure = Figure(figsize=(width + 1.5 * (not beneath), height))
    cells = iter(figure.add_gridspec(1, len(widths), width_ratios=widths))
    for panel in scene["panels"]:
        extent = _at(panel["extent"], frame, ndim=1)
        ax = figure.add_subplot(next(cells), projection="3d" if len(extent) == 6 else None)
        _frame(ax, panel, extent)
        for layer in panel["layers"]:
            _layer(ax, layer, frame, step, extent)
    if decoded:
        _decoded(figure.add_subplot(next(cells)), decoded)
    if has_loss:
        ax = figure.add_subplot(next(cells))
        plots.draw_losses(ax, scene["curves"], unit=scene["unit"])
        ax.axvline(step, color=GREYS["faint"], linewidth=1)
    if beneath:
        plots.style_legend(figure, entries, loc="outside lower center", ncols=len(entries))
    else:
        plots.style_legend(figure, entries, loc="outside right center")

    status = [scene["captions"][frame]] if scene["captions"] else []
    if scene["curves"]:
        first = scene["curves"][0]
        loss = first["losses"][np.searchsorted(first["steps"], step, side="right") - 1]
        alone = all(curve["dashed"] for curve in scene["curves"][1:])
        status.insert(0, f"{scene['unit']} {step:,}" + f", loss {loss:.4g}" * alone)
    heading = [
        fill(line, int(9 * figure.get_figwidth()))
        for line in (scene["title"], ", ".join(status))
        if line
    ]
    figure.suptitle("\n".join(heading), fontsize=14, parse_math=False)
    return figure


def png(figure: Figure, note: str = "", dpi: int = 90, crop: bool = True) -> bytes:
    """The figure as a PNG file, with a note beneath."""
    lines = "\n".join(fill(line, int(9 * figure.get_figwidth())) for line in note.splitlines())
    text = figure.text(0.01, 0, lines, va="top", parse_math=False, in_layout=bool(note))
    # A letter that Matplotlib's font lacks is no fault: the browser draws it in the live view.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        picture = small_png(figure, dpi, crop)
    text.remove()
    return picture


def _at(array: np.ndarray, frame: int, ndim: int = 2) -> np.ndarray:
    return array[frame] if array.ndim > ndim else array


def _look(layer: Data) -> tuple[str, str]:
    return (GREYS[layer["colour"]], "o") if layer["colour"] in GREYS else style(layer["colour"])


def _entries(panel: Data, frame: int) -> dict[str, Data]:
    entries: dict[str, Data] = {}
    for layer in panel["layers"]:
        entries |= plots.class_styles(layer.get("classes", []))
        if name := layer.get("name"):
            colour, marker = _look(layer)
            look: Data = {"color": colour, "linestyle": "-", "linewidth": 3}
            if layer["kind"] != "curve":
                look = {
                    "color": colour,
                    "marker": r"$\to$" if layer["kind"] == "arrows" else marker,
                }
            hollow = {"fillstyle": "none"} if layer.get("ring") else {}
            entries[name if isinstance(name, str) else name[frame]] = look | hollow
    return entries


def _frame(ax: Any, panel: Data, extent: np.ndarray) -> None:
    plots.name_axes(ax, panel["title"], panel["axis_names"])
    ax.locator_params(nbins=4)
    sides = np.diff(extent)[::2]
    if len(extent) == 6 or panel["equal"]:
        sides = np.full(len(sides), sides.max())
    middle = extent[::2] / 2 + extent[1::2] / 2
    ax.axis(np.column_stack([middle - sides / 2, middle + sides / 2]).ravel().tolist())
    if len(extent) == 6:
        ax.view_init(elev=28, azim=-115)
        ax.set_box_aspect((1, 1, 1), zoom=0.9)
    elif panel["equal"] or panel["square"]:
        ax.set_box_aspect(1)


def _layer(ax: Any, layer: Data, frame: int, step: int, extent: np.ndarray) -> None:
    if layer["kind"] == "image":
        tints = to_rgba_array(plots.COLOURS, alpha=0.28)[_at(layer["cells"], frame) % 10]
        ax.imshow(tints, extent=layer["extent"], origin="lower", aspect="auto")
        return
    at, (colour, marker) = _at(layer["at"], frame), _look(layer)
    if layer["kind"] == "trail":
        at = at[layer["steps"] <= step]
        ax.plot(*at.T, color=colour, marker=marker, markersize=4, linewidth=1.6)
        ax.plot(*at[-1:].T, color=colour, marker=marker, markersize=10, markeredgecolor="black")
    elif layer["kind"] == "arrows" and at.shape[1] == 2:
        scale = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches"}
        ax.quiver(*at[::3].T, *(at[1::3] - at[::3]).T, color=colour, width=0.03, zorder=3, **scale)
    elif layer["kind"] == "arrows":
        ax.quiver(*at[::3].T, *(at[1::3] - at[::3]).T, color=colour)
    elif layer["kind"] == "curve":
        ax.plot(*at.T, color=colour, linewidth=0.8 * layer["width"])
    elif layer["ring"]:
        ax.plot(*at.T, "o", color=colour, fillstyle="none", markersize=12, markeredgewidth=1.6)
    elif "codes" in layer:
        plots.draw_points(ax, at, layer["codes"], scale=0.85)
        plots.draw_tags(ax, at, layer.get("tags", {}))
    else:
        ax.plot(*at.T, marker, color=colour, markersize=0.85 * plots.marker_size(len(at)), mew=0)

    if "texts" in layer:
        _names(ax, at, layer["texts"], extent)


def _names(ax: Any, at: np.ndarray, texts: list[str], extent: np.ndarray) -> None:
    """As many names as fit without touching."""
    taken = np.empty((0, 2))
    for place, text in islice(compress(zip(at, texts, strict=True), texts), 2000):
        spot = place[:2] / np.diff(extent)[::2].max()
        if len(texts) <= 10 or not (np.abs(taken - spot) < (0.2, 0.055)).all(axis=1).any():
            taken = np.vstack([taken, spot])
            size = 15 if len(texts) <= 10 else 10
            ax.text(*place, f" {text[:20]}", size=size, va="bottom", parse_math=False, clip_on=True)


def _decoded(ax: Any, decoded: Data) -> None:
    """A sheet of what the decoder draws, across the plane."""
    grid, images = decoded["grid"], decoded["images"]
    middles = np.linspace(grid[:, 0], grid[:, -1], 17)[1::2]
    columns, rows = np.abs(grid - middles[:, :, None]).argmin(axis=2).T
    sheet = [[np.pad(images[i * grid.shape[1] + j], 1) for j in columns] for i in rows[::-1]]
    ax.imshow(np.block(sheet), cmap="gray_r", extent=grid[:, [0, -1]].ravel(), aspect="auto")
    ax.set_box_aspect(1)
    plots.name_axes(ax, "Decoded", ("z₁", "z₂"))
