"""The course's Matplotlib figures. Importing this module sets their style."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from course_utils.figures import painting
from course_utils.figures.colouring import Colouring, by_colour, by_labels, over_labels, with_tags
from course_utils.figures.fonts import find_letters_or_warn
from course_utils.figures.geometry import as_images, as_points, bounds, contour_lines, early_path
from course_utils.figures.losses import (
    LARGEST,
    all_losses,
    is_constant,
    loss_axis,
    loss_curves,
    named,
    unit_of,
)
from course_utils.figures.output import show
from course_utils.figures.palette import COLOURS, MARKERS, style
from course_utils.run import Run

__all__ = ["COLOURS", "MARKERS", "show"]
__all__ += ["plot_contours", "plot_images", "plot_loss", "plot_map", "plot_maps"]

MAX_IMAGES = 200

plt.rcParams.update(painting.SETTINGS)


def plot_map(
    Z: Any,
    labels: Any = None,
    ax: Any = None,
    title: str | None = None,
    axis_names: Sequence[str] | None = None,
    legend: bool = True,
    class_names: bool = True,
    colour: Any = None,
    colour_name: str | None = None,
) -> Any:
    """Draw a map, shape (n, 2) or (n, 3), with a colour and marker per label. Returns the axes.

    class_names: print each class on its cluster, if the classes are few.
    colour: a number for each point, shown on a colour scale that is called `colour_name`.
    """
    Z = as_points(Z)
    colouring = _colouring(Z, labels, class_names, colour, colour_name)
    if ax is None:
        ax = plt.figure(figsize=(7, 5.2)).add_subplot(projection=_projection(Z))
    painting.draw_points(ax, Z, colouring)
    _equal_axes(ax, ticks=5)
    painting.name_axes(ax, title, axis_names or painting.AXIS_NAMES[: Z.shape[1]])
    if legend and "scale" in colouring:
        painting.draw_colour_bar(ax, colouring)
    elif legend:
        entries = painting.class_entries(colouring)
        painting.legend_beside(ax, entries, loc="center left", bbox_to_anchor=(1, 0.5))
    find_letters_or_warn(ax.figure)
    return _quiet(ax)


def plot_maps(
    maps: Mapping[Any, Any],
    labels: Any = None,
    columns: int | None = None,
    class_names: bool = True,
    colour: Any = None,
    colour_name: str | None = None,
) -> None:
    """Draw `{title: Z}` side by side, as `plot_map` would, with one legend or colour bar."""
    if not maps:
        raise ValueError("There are no maps to draw. Give them as {title: Z}.")
    columns = columns or _columns_for(len(maps))
    rows = ceil(len(maps) / columns)
    side = min(4.2, 12 / columns)  # inches
    figure = plt.figure(figsize=(side * columns + 1, (side + 0.2) * rows))
    for place, (title, Z) in enumerate(maps.items(), start=1):
        Z = as_points(Z)
        colouring = _colouring(Z, labels, class_names, colour, colour_name)
        ax = figure.add_subplot(rows, columns, place, projection=_projection(Z))
        painting.draw_points(ax, Z, colouring, scale=(side / 5) ** 0.7)
        _equal_axes(ax, ticks=3)
        ax.tick_params(labelsize=10)
        painting.name_axes(ax, title, painting.AXIS_NAMES[: Z.shape[1]])
    if "scale" in colouring:
        painting.draw_colour_bar(figure.axes, colouring)
    painting.legend_beside(figure, painting.class_entries(colouring), loc="outside right center")
    find_letters_or_warn(figure)


def plot_loss(runs: Run | Mapping[Any, Run], ax: Any = None, log: bool = True) -> Any:
    """Draw the loss of a run, or of `{name: run}`, with validation dashed. Returns the axes."""
    curves = loss_curves(runs)
    losses = all_losses(curves)
    ax = ax or plt.figure().add_subplot()
    painting.draw_losses(ax, curves, unit_of(runs), (-LARGEST, LARGEST))
    if is_constant(losses):  # the limits stay free, for whatever else is drawn on these axes
        ax.update_datalim([(0, limit) for limit in loss_axis(curves)["limits"]], updatex=False)
    if log and losses.min() >= 0 and losses.max() > 0:
        painting.use_log_axis(ax, losses.min(), losses.max())
    ax.autoscale_view()
    find_letters_or_warn(ax.figure)
    return _quiet(ax)


def plot_images(images: Any, titles: Sequence[Any] | None = None, columns: int = 10) -> None:
    """Draw up to 200 images, (n, h, w) or square ones as rows, on one grey scale."""
    images = as_images(images)
    if not 0 < len(images) <= MAX_IMAGES:
        raise ValueError(f"plot_images draws 1 to {MAX_IMAGES} images, not {len(images):,}.")
    if titles is not None and len(titles) != len(images):
        raise ValueError(f"There are {len(images)} images but {len(titles)} titles.")
    columns = min(columns, len(images))
    rows = ceil(len(images) / columns)
    side = min(1.4, 10 / columns)  # inches
    height = side if titles is None else side + 0.3
    figure = plt.figure(figsize=(side * columns, height * rows))
    axes = figure.subplots(rows, columns, squeeze=False).ravel()
    for ax, image in zip(axes, images, strict=False):
        ax.imshow(image, cmap="gray_r", vmin=images.min(), vmax=images.max())
    for ax, title in zip(axes, [] if titles is None else titles, strict=False):
        ax.set_title(str(title), fontsize=12, parse_math=False)
    for ax in axes:
        ax.set_axis_off()
    find_letters_or_warn(figure)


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
    lines = [painting.draw_path(ax, run.path, *style(k)) for k, run in enumerate(runs.values())]
    ax.axis(extent)
    painting.name_axes(ax, None, axis_names)
    if any(runs):
        painting.text_legend(ax, lines, list(runs))
    find_letters_or_warn(ax.figure)
    return _quiet(ax)


def _colouring(
    Z: np.ndarray, labels: Any, class_names: bool, colour: Any, name: str | None
) -> Colouring:
    def tagged(colouring: Colouring) -> Colouring:
        return with_tags(Z, colouring) if class_names else colouring

    labelled = tagged(by_labels(labels, len(Z), name))
    if colour is None:
        return labelled
    return over_labels(tagged(by_colour(colour, len(Z), name)), labelled)


def _columns_for(maps: int) -> int:
    if maps <= 5:
        return maps
    return 3 if maps in (6, 9) else 4


def _projection(Z: np.ndarray) -> str | None:
    return "3d" if Z.shape[1] == 3 else None


def _equal_axes(ax: Any, ticks: int) -> None:
    if ax.name == "3d":
        ax.set_box_aspect(None, zoom=0.8)  # the layout leaves no room for the third axis's name
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=ticks)


def _quiet(ax: Any) -> Any:
    """Keep a notebook from printing "<Axes: ...>" when a plot is a cell's last line."""
    ax._ipython_display_ = lambda: None
    return ax
