"""The course's Matplotlib figures. Importing this module sets their style."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import LogLocator, MaxNLocator

from course_utils.figures.classes import MAX_LEGEND, classes, tags
from course_utils.figures.geometry import (
    as_images,
    as_points,
    bounds,
    contour_lines,
    early_path,
    loss_curves,
    named,
)
from course_utils.figures.output import show as show
from course_utils.figures.palette import COLOURS, MARKERS, style
from course_utils.run import Run

plt.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 14,
        "figure.constrained_layout.use": True,
        "figure.dpi": 90,
        "figure.figsize": (7, 4.2),
        "font.size": 13,
        "legend.fontsize": 12,
        "legend.frameon": False,
        "lines.linewidth": 2.2,
    }
)


def plot_map(
    Z: Any,
    labels: Any = None,
    ax: Any = None,
    title: str | None = None,
    axis_names: Sequence[str] | None = None,
    legend: bool = True,
    class_names: bool = True,
) -> Any:
    """Draw a map, shape (n, 2) or (n, 3), with a colour and marker per label. Returns the axes.

    class_names: print each class on its cluster, if the classes are few.
    """
    Z = as_points(Z)
    names, codes = classes(labels, len(Z))
    if ax is None:
        ax = plt.figure(figsize=(7, 5.2)).add_subplot(projection="3d" if Z.shape[1] == 3 else None)
    draw_points(ax, Z, codes)
    if class_names:
        draw_tags(ax, Z, tags(Z, names, codes))
    _equal_axes(ax, ticks=5)
    name_axes(ax, title, axis_names or ("z₁", "z₂", "z₃")[: Z.shape[1]])
    if legend:
        style_legend(ax, class_styles(names), loc="center left", bbox_to_anchor=(1, 0.5))
    return _quiet(ax)


def plot_maps(
    maps: Mapping[Any, Any],
    labels: Any = None,
    columns: int | None = None,
    class_names: bool = True,
) -> None:
    """Draw `{title: Z}` side by side, with one legend. `plt.gcf()` is the figure."""
    if not maps:
        raise ValueError("There are no maps to draw. Give them as {title: Z}.")
    columns = columns or (len(maps) if len(maps) <= 5 else 3 if len(maps) in (6, 9) else 4)
    rows, side = -(-len(maps) // columns), min(4.2, 12 / columns)
    figure = plt.figure(figsize=(side * columns + 1, (side + 0.2) * rows))
    for place, (title, Z) in enumerate(maps.items(), start=1):
        Z = as_points(Z)
        ax = figure.add_subplot(rows, columns, place, projection="3d" if Z.shape[1] == 3 else None)
        names, codes = classes(labels, len(Z))
        draw_points(ax, Z, codes, scale=(side / 5) ** 0.7)
        if class_names:
            draw_tags(ax, Z, tags(Z, names, codes), scale=(side / 5) ** 0.5)
        _equal_axes(ax, ticks=3)
        ax.tick_params(labelsize=10)
        name_axes(ax, title, ("z₁", "z₂", "z₃")[: Z.shape[1]])
    style_legend(figure, class_styles(names), loc="outside right center")


def plot_loss(runs: Run | Mapping[Any, Run], ax: Any = None, log: bool = True) -> Any:
    """Draw the loss of a run, or of `{name: run}`, with validation dashed. Returns the axes."""
    ax = ax or plt.figure().add_subplot()
    curves = loss_curves(runs)
    draw_losses(ax, curves, "epoch" if any(c["dashed"] for c in curves) else "step", log)
    return _quiet(ax)


def plot_images(images: Any, titles: Sequence[Any] | None = None, columns: int = 10) -> None:
    """Draw up to 200 images, (n, h, w) or square ones as rows, on one grey scale."""
    images = as_images(images)
    if not 0 < len(images) <= 200:
        raise ValueError(f"plot_images draws 1 to 200 images, not {len(images):,}.")
    if titles is not None and len(titles) != len(images):
        raise ValueError(f"There are {len(images)} images but {len(titles)} titles.")
    columns = min(columns, len(images))
    rows, side = -(-len(images) // columns), min(1.4, 10 / columns)
    size = (side * columns, (side + (0 if titles is None else 0.3)) * rows)
    axes = plt.figure(figsize=size).subplots(rows, columns, squeeze=False).ravel()
    for ax, image in zip(axes, images, strict=False):
        ax.imshow(image, cmap="gray_r", vmin=images.min(), vmax=images.max())
    for ax, title in zip(axes, [] if titles is None else titles, strict=False):
        ax.set_title(str(title), fontsize=12, parse_math=False)
    for ax in axes:
        ax.set_axis_off()


def plot_contours(
    loss: Callable,
    runs: Run | Mapping[Any, Run],
    ax: Any = None,
    axis_names: Sequence[str] = ("w", "b"),
    extent: Any = None,
) -> Any:
    """Draw each run's path on the contours of `loss(position)`, which may be an objective.

    extent: (left, right, bottom, top); by default it holds the paths. Returns the axes.
    """
    ax = ax or plt.figure(figsize=(6.5, 5)).add_subplot()
    runs = named(runs)
    if extent is None:
        extent = bounds(np.vstack([early_path(run) for run in runs.values()]), margin=0.25)
    ax.plot(*contour_lines(loss, extent).T, color="0.7", linewidth=1)
    lines = []
    for code, run in enumerate(runs.values()):
        colour, marker = style(code)
        lines += ax.plot(*run.path.T, color=colour, marker=marker, markersize=4, linewidth=1.6)
        ax.plot(*run.position, color=colour, marker=marker, markersize=10, markeredgecolor="black")
    ax.axis(extent)
    name_axes(ax, None, axis_names)
    if any(runs):
        text_legend(ax, lines, list(runs))
    return _quiet(ax)


def draw_losses(ax: Any, curves: list[dict[str, Any]], unit: str, log: bool = True) -> None:
    several = sum(not curve["dashed"] for curve in curves) > 1
    lines = []
    for curve in curves:
        colour, marker = style(curve["style"])
        look = ("--" if curve["dashed"] else "-") + marker * several
        # Matplotlib's log axis overflows on the last losses of a run that diverged.
        losses = np.clip(curve["losses"], -1e200, 1e200)
        lines += ax.plot(curve["steps"], losses, look, color=colour, markevery=[len(losses) - 1])
    losses = np.concatenate([curve["losses"] for curve in curves])
    if log and losses.min() >= 0 and losses.max() > 0:
        ax.set_yscale("log")
        if losses.max() / 300 < losses.min():  # too few powers of ten to read the scale by
            narrow = losses.max() < 5 * losses.min()
            ticks = MaxNLocator(5) if narrow else LogLocator(subs=(1, 2, 5))
            ax.yaxis.set(major_locator=ticks, major_formatter="{x:g}")
            ax.minorticks_off()
    ax.xaxis.get_major_locator().set_params(integer=True)
    name_axes(ax, None, (unit, "loss J"))
    if len(curves) > 1:
        text_legend(ax, lines, [curve["name"] for curve in curves])


def marker_size(points: int) -> float:
    return float(np.clip(32 / max(points, 1) ** 0.27, 1.5, 9))


def draw_points(ax: Any, points: np.ndarray, codes: np.ndarray, scale: float = 1) -> None:
    """One line of markers for each style: much quicker than `scatter` on a large map."""
    size = scale * marker_size(len(points))
    codes = codes % (len(COLOURS) * len(MARKERS))
    for code in np.unique(codes):
        colour, marker = style(code)
        grow = 1.4 if marker == "*" else 1
        ax.plot(*points[codes == code].T, marker, color=colour, markersize=size * grow, mew=0)


def draw_tags(ax: Any, points: np.ndarray, names: dict[int, str], scale: float = 1) -> None:
    """Print each name on its row, in a white halo."""
    look = {"weight": "bold", "ha": "center", "va": "center", "zorder": 4, "clip_on": True}
    halo = [withStroke(linewidth=3.5 * scale, foreground="white")]
    size = scale * (17 if all(len(name) <= 3 for name in names.values()) else 13)
    for row, name in names.items():
        ax.text(*points[row], name, size=size, path_effects=halo, parse_math=False, **look)


def name_axes(ax: Any, title: Any, axis_names: Sequence[str]) -> None:
    """Title and axis names as plain text: a pair of dollar signs is not read as a formula."""
    if title is not None:
        ax.set_title(str(title), parse_math=False)
    for letter, name in zip("xyz", axis_names, strict=False):
        getattr(ax, f"set_{letter}label")(str(name), parse_math=False)


def class_styles(names: list[str]) -> dict[str, dict[str, Any]]:
    """How each class looks in a legend."""
    looks = zip(names[:MAX_LEGEND], map(style, range(MAX_LEGEND)), strict=False)
    entries: dict = {name: {"color": colour, "marker": marker} for name, (colour, marker) in looks}
    if len(names) > MAX_LEGEND:
        entries[f"and {len(names) - MAX_LEGEND:,} more"] = {}
    return entries


def style_legend(owner: Any, entries: dict[str, dict[str, Any]], **where: Any) -> None:
    """A legend of `{name: options for a line}`, on axes or a figure."""
    plain: dict[str, Any] = {"linestyle": "", "markersize": 8}
    handles = [Line2D([], [], **plain | look) for look in entries.values()]
    names = [name if len(name) <= 28 else name[:27] + "…" for name in entries]
    size, columns = 9 if len(names) > 12 else 12, -(-len(names) // 17)
    if names:
        layout = {"fontsize": size, "ncols": columns, "handlelength": 1, "columnspacing": 1}
        text_legend(owner, handles, names, **layout | where)
        # A wide legend must not squeeze the map.
        inches = columns * (0.4 + 0.0075 * size * max(map(len, names)))
        figure = owner.get_figure(root=True)
        figure.set_figwidth(figure.get_figwidth() + max(0, inches - 2.2))


def text_legend(owner: Any, handles: list, names: list[str], **options: Any) -> None:
    for text in owner.legend(handles, names, **options).get_texts():
        text.set_parse_math(False)


def _equal_axes(ax: Any, ticks: int) -> None:
    if ax.name == "3d":
        ax.set_box_aspect(None, zoom=0.8)  # the layout leaves no room for the third axis's name
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=ticks)


def _quiet(ax: Any) -> Any:
    """Keep a notebook from printing "<Axes: ...>" when a plot is a cell's last line."""
    ax._ipython_display_ = lambda: None
    return ax
