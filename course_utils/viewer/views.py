"""Views that only play: any scene, a regression, paths on contours, and decision regions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from course_utils.figures.geometry import as_points, bounds, contour_lines, early_path, widened
from course_utils.figures.losses import named
from course_utils.run import Run
from course_utils.viewer.layers import Data, curve, image, panel, points, scene, trail
from course_utils.viewer.view import View


def view_scene(
    run: Run | Mapping[Any, Run] | None,
    *parts: Data,
    title: str | None = None,
    unit: str | None = None,
    captions: Sequence[Any] | None = None,
    **options: Any,
) -> View:
    """Play panels beside the loss of `run`. Loose layers form one panel, made with `options`."""
    panels = [part for part in parts if "layers" in part]
    if layers := [part for part in parts if "layers" not in part]:
        panels.insert(0, panel(*layers, **options))
    if run is None and not panels:
        raise ValueError("There is nothing to show. Give a run, or a layer such as points(Z).")
    return View(scene(run, panels, title, unit, captions))


def view_regression(
    x: Any,
    y: Any,
    run: Run,
    axis_names: Sequence[str] = ("x", "y"),
    title: str | None = None,
    extent: Sequence[float] | None = None,
) -> View:
    """The line on the data, beside its path on the contours of J. `run.path` holds (w, b)."""
    if np.size(x) != np.size(y):
        raise ValueError(f"Give one x for each y, not shapes {np.shape(x)} and {np.shape(y)}.")
    data = as_points(np.column_stack([np.ravel(x), np.ravel(y)]))
    x, y = data.T
    start = early_path(run)[0]
    best = np.linalg.lstsq(np.column_stack([x, np.ones_like(x)]), y)[0]

    def loss(position: np.ndarray) -> float:
        error = position[0] * x + position[1] - y
        return error @ error / (2 * len(x))

    ends = bounds(data)[:2]
    w, b = run.path[:, :1], run.path[:, 1:]
    line = np.stack(np.broadcast_arrays(ends, w * ends + b), axis=-1)  # (frames, 2 ends, 2)
    fit = panel(
        points(data),
        curve(line[0], "faint"),
        curve(line, 2, width=3.5),
        axis_names=axis_names,
        extent=bounds(np.vstack([data, line[0]])),
        equal=False,
    )
    if extent is None:
        extent = widened(_around(best, start, x), [run]).tolist()
    target = points(best, colour="ink", ring=True, name="least squares")
    return view_scene(
        run, fit, _contours(loss, ("w", "b"), extent, target, trail(run)), title=title
    )


def view_contours(
    loss: Callable,
    runs: Run | Mapping[Any, Run],
    axis_names: Sequence[str] = ("w", "b"),
    title: str | None = None,
    extent: Sequence[float] | None = None,
) -> View:
    """The paths of runs on the contours of `loss(position)`, which may be an objective."""
    runs = named(runs)
    box = bounds(np.vstack([early_path(run) for run in runs.values()]), 0.25).reshape(2, 2)
    sides = np.diff(box)
    if sides.max() < 10 * sides.min():  # on equal axes, the gradient crosses contours squarely
        box = box.mean(axis=1, keepdims=True) + sides.max() * np.array([-0.5, 0.5])
    trails = [trail(run, colour=code) for code, run in enumerate(runs.values())]
    shown = box.ravel() if extent is None else widened(extent, runs.values())
    return view_scene(runs, _contours(loss, axis_names, shown, *trails), title=title)


def view_regions(
    X2: Any,
    labels: Any,
    run: Run,
    extent: Sequence[float],
    axis_names: Sequence[str] = ("x₁", "x₂"),
    title: str | None = None,
) -> View:
    """Points over the class predicted at each cell of a grid. `run.path` is (frames, h, w).

    Class k is the k-th of the sorted labels. Row 0 is at the bottom, as `np.meshgrid` makes it.
    """
    if run.path.ndim != 3:
        raise ValueError("Record the predicted class on a grid: train(..., record=), shape (h, w).")
    layers = image(run.path, extent), points(as_points(X2), labels)
    regions = panel(*layers, axis_names=axis_names, extent=extent, equal=False)
    return view_scene(run, regions, title=title)


def _around(best: np.ndarray, start: np.ndarray, x: np.ndarray) -> np.ndarray:
    """An extent about the best (w, b) that holds the start.

    It ignores the path, so that the contours stand still while a control changes the run.
    """
    reach = np.abs(start - best)
    size = np.sqrt(np.mean(x**2)) or 1  # a unit of w moves the line as far as this much b
    if 1 / 3 < size < 3:  # w and b are on one scale, so the axes can be equal
        reach = np.full(2, max(reach))
    else:  # if the start is already right on one axis, that axis borrows from the other
        reach = np.maximum(reach, 0.02 * reach[::-1] * (1 / size, size))
    return bounds(np.array([best - reach, best + reach]), margin=0.12)


def _contours(loss: Callable, axis_names: Sequence[str], extent: Any, *layers: Data) -> Data:
    rings = curve(contour_lines(loss, extent), "faint", width=1.2)
    return panel(rings, *layers, axis_names=axis_names, extent=extent, equal=False, square=True)
