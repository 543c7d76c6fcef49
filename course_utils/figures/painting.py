"""The strokes that `plots` and a view's still picture have in common, in Matplotlib."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import LogLocator, MaxNLocator

from course_utils.figures.classes import shortened
from course_utils.figures.colouring import Colouring
from course_utils.figures.palette import COLOURS, ENLARGED, GREYS, SHADES, STYLES, style

SETTINGS: Any = {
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
AXIS_NAMES = ("z₁", "z₂", "z₃")
MAX_LEGEND = 50
LEGEND_LETTERS = 28
LEGEND_ROWS = 17  # as many as stand beside a map
LEGEND_ROOM = 2.2  # inches: a wider legend widens the figure, so as not to squeeze the map
MAX_SHAPES = 10_000  # more points than this go into a PDF or SVG as one image
COLOUR_SCALE = ListedColormap(SHADES).with_extremes(bad=GREYS["faint"])

Entries = dict[str, dict[str, Any]]  # a legend: {name: options for a line}


def marker_size(points: int) -> float:
    """Smaller as a map fills: 9 points wide up to 100 markers, and 1.5 at 80,000."""
    return float(np.clip(32 / max(points, 1) ** 0.27, 1.5, 9))


def draw_points(ax: Any, points: np.ndarray, colouring: Colouring, scale: float = 1) -> None:
    size, rasterized = scale * marker_size(len(points)), len(points) > MAX_SHAPES
    if "scale" in colouring:
        shades = _mappable(colouring).to_rgba(colouring["values"])
        solid = {"depthshade": False} if ax.name == "3d" else {}
        ax.scatter(*points.T, s=size**2, c=shades, linewidths=0, rasterized=rasterized, **solid)
    else:
        # One line of markers for each style is much quicker than `scatter` on a large map.
        codes = colouring.get("codes", np.zeros(len(points), int)) % STYLES
        for code in np.unique(codes):
            colour, marker = style(code)
            look = {"color": colour, "markersize": size * ENLARGED.get(marker, 1), "mew": 0}
            ax.plot(*points[codes == code].T, marker, rasterized=rasterized, **look)
    _draw_tags(ax, points, colouring.get("tags", {}), scale**0.7)


def draw_colour_bar(axes: Any, colouring: Colouring) -> None:
    """The key to a colour scale, beside one of a figure's axes or a list of them."""
    scale, figure = colouring["scale"], np.ravel(axes)[0].figure
    below, above = scale["beyond"]
    extend = [["neither", "max"], ["min", "both"]][below][above]
    bar = figure.colorbar(_mappable(colouring), ax=axes, extend=extend, shrink=0.85, pad=0.03)
    words = [colouring["colour_name"], "(grey: missing)" if scale["missing"] else ""]
    bar.set_label(" ".join(words).strip(), parse_math=False)


def draw_path(ax: Any, path: np.ndarray, colour: str, marker: str) -> Line2D:
    """The steps of a run, with a large marker at the last."""
    (line,) = ax.plot(*path.T, color=colour, marker=marker, markersize=4, linewidth=1.6)
    ax.plot(*path[-1:].T, color=colour, marker=marker, markersize=10, markeredgecolor="black")
    return line


def draw_losses(ax: Any, curves: list[dict[str, Any]], unit: str, limits: Sequence[float]) -> None:
    """The curves, with any loss beyond `limits` drawn at them."""
    several = sum(not curve["dashed"] for curve in curves) > 1
    lines = []
    for curve in curves:
        colour, marker = style(curve["style"])
        look = ("--" if curve["dashed"] else "-") + (marker if several else "")
        losses = curve["losses"].clip(*limits)
        lines += ax.plot(curve["steps"], losses, look, color=colour, markevery=[len(losses) - 1])
    ax.xaxis.get_major_locator().set_params(integer=True)
    name_axes(ax, None, (unit, "loss J"))
    if len(curves) > 1:
        text_legend(ax, lines, [curve["name"] for curve in curves])


def use_log_axis(ax: Any, low: float, high: float) -> None:
    ax.set_yscale("log")
    if high / 300 < low:  # too few powers of ten to read the scale by
        ticks = MaxNLocator(5) if high < 5 * low else LogLocator(subs=(1, 2, 5))
        ax.yaxis.set(major_locator=ticks, major_formatter="{x:.7g}")
        ax.minorticks_off()


def name_axes(ax: Any, title: Any, axis_names: Sequence[str]) -> None:
    """Title and axis names as plain text: a pair of dollar signs is not read as a formula."""
    if title is not None:
        ax.set_title(str(title), parse_math=False)
    for letter, name in zip("xyz", axis_names, strict=False):
        getattr(ax, f"set_{letter}label")(str(name), parse_math=False)


def class_entries(colouring: Colouring) -> Entries:
    names, entries = colouring.get("classes", []), {}
    for code, name in enumerate(names[:MAX_LEGEND]):
        colour, marker = style(code)
        entries[name] = {"color": colour, "marker": marker}
    if len(names) > MAX_LEGEND:
        entries[f"and {len(names) - MAX_LEGEND:,} more"] = {}
    return entries


def entry_width(name: str, font_size: int = 12) -> float:
    """About how many inches a legend's entry takes: its key, and then its letters."""
    return 0.45 + 0.0075 * font_size * min(len(name), LEGEND_LETTERS)


def legend_beside(owner: Any, entries: Entries, **where: Any) -> None:
    """A legend in tall columns, on axes or a figure."""
    if not entries:
        return
    size, columns = 9 if len(entries) > 12 else 12, ceil(len(entries) / LEGEND_ROWS)
    draw_legend(owner, entries, fontsize=size, ncols=columns, **where)
    inches = columns * max(entry_width(name, size) for name in entries)
    figure = owner.get_figure(root=True)
    figure.set_figwidth(figure.get_figwidth() + max(0, inches - LEGEND_ROOM))


def draw_legend(owner: Any, entries: Entries, **layout: Any) -> None:
    plain: dict[str, Any] = {"linestyle": "", "markersize": 8}
    handles = [Line2D([], [], **plain | look) for look in entries.values()]
    names = [shortened(name, LEGEND_LETTERS) for name in entries]
    text_legend(owner, handles, names, handlelength=1, columnspacing=1, **layout)


def text_legend(owner: Any, handles: list, names: list[str], **options: Any) -> None:
    for text in owner.legend(handles, names, **options).get_texts():
        text.set_parse_math(False)


def _mappable(colouring: Colouring) -> ScalarMappable:
    return ScalarMappable(Normalize(*colouring["scale"]["limits"]), COLOUR_SCALE)


def _draw_tags(ax: Any, points: np.ndarray, tags: dict[int, str], scale: float) -> None:
    """Print each name on its row, in a white halo. Short names, such as digits, can be larger."""
    look = {"weight": "bold", "ha": "center", "va": "center", "zorder": 4, "clip_on": True}
    halo = [withStroke(linewidth=3.5 * scale, foreground="white")]
    size = scale * (17 if all(len(name) <= 3 for name in tags.values()) else 13)
    for row, name in tags.items():
        ax.text(*points[row], name, size=size, path_effects=halo, parse_math=False, **look)
