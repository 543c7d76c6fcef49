"""The view of a map: its classes, its rows, their true neighbours, and a decoder's images."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from course_utils.figures.classes import tags
from course_utils.figures.geometry import as_images, as_points, bounds
from course_utils.run import Run
from course_utils.viewer.layers import Data, panel, points, scene
from course_utils.viewer.screen import View

MAX_POINTS = 500_000
MAX_NUMBERS = 5_000_000  # coordinates sent to the browser: a larger run loses frames
MAX_ROWS_SENT = 5_000  # past this, the browser asks the kernel about one row at a time
NEIGHBOURS = 10
COLUMNS_SHOWN = 12


def view_map(
    run: Any,
    labels: Any = None,
    X: Any = None,
    images: Any = None,
    names: Any = None,
    feature_names: Any = None,
    decode: Callable[[np.ndarray], Any] | None = None,
    marked: Any = None,
    title: str | None = None,
    axis_names: Sequence[str] | None = None,
    values: Any = None,
    unit: str | None = None,
    class_names: bool = True,
) -> View:
    """Play a `Run` of maps, or show one map, shape (n, 2) or (n, 3).

    X: the original rows, for true neighbours. Hover shows `images`, or else `values` or X.
    names: a text for each point. marked: indices, or a mask, of points to ring.
    decode: points (m, 2) -> images, shown as the pointer moves over the last frame.
    class_names: print each class on its cluster, if the classes are few.
    """
    if isinstance(run, Run):
        run = _thinned(run)
        path = as_points(run.path, ndim=3)
    else:
        run, path = None, as_points(run)[None]
    rows = path.shape[1]
    if rows > MAX_POINTS:
        raise ValueError(f"A view holds {MAX_POINTS:,} points, not {rows:,}. Show a random sample.")
    layers = [points(path, labels, texts=names)]
    if class_names and labels is not None:
        layers[0]["tags"] = tags(path[-1], layers[0]["classes"], layers[0]["codes"])
    if marked is not None and np.size(marked):
        layers.append(points(path[:, np.ravel(marked)], colour="ink", ring=True))
    # A t-SNE map grows a millionfold, so each frame has its own extent.
    extents = np.array([bounds(Z) for Z in path])
    data = scene(run, [panel(*layers, axis_names=axis_names, extent=extents)], title, unit)

    describe = _describer(rows, X, images, values, feature_names)
    data["map"] = {"rows": describe(np.arange(rows)) if rows <= MAX_ROWS_SENT else None}
    if decode is not None:
        data["map"]["decoded"] = _decoded_grid(decode, path[-1])
    view = View(data)
    view.answers = {
        "describe": lambda chosen: describe(np.array(chosen, int)),
        "select": lambda chosen: setattr(view, "selected", np.array(chosen, int)),
    }
    return view


def _thinned(run: Run) -> Run:
    frames = min(len(run.steps), max(2, MAX_NUMBERS // max(run.position.size, 1)))
    keep = np.linspace(0, len(run.steps) - 1, frames).round().astype(int)
    arrays = {k: v[keep] for k, v in vars(run).items() if isinstance(v, np.ndarray)}
    return replace(run, **arrays)  # type: ignore[arg-type]


def _describer(rows: int, X: Any, images: Any, values: Any, feature_names: Any) -> Callable:
    """A function from row numbers to what the browser shows about those rows."""
    for name, given in {"X": X, "images": images, "values": values}.items():
        if given is not None and len(given) != rows:
            raise ValueError(f"The map has {rows:,} points, but {name} has {len(given):,} rows.")
    table = X if values is None and images is None else values
    if table is not None:
        if feature_names is None:
            feature_names = getattr(table, "columns", None)
        table = np.asarray(table, object if hasattr(table, "columns") else None).reshape(rows, -1)
        if feature_names is None:
            feature_names = [f"column {j}" for j in range(table.shape[1])]
        if len(feature_names) != table.shape[1]:
            raise ValueError(f"Give one feature name for each of the {table.shape[1]} columns.")
    if images is not None:
        images = as_images(images)
        darkest = images.min(), images.max()
    if X is not None:
        # scikit-learn takes a second to import, and many views do without it.
        from course_utils.numerics.inputs import as_numbers
        from course_utils.quality.scores import neighbour_finder

        X = as_numbers(X)
        # Far from the origin, rounding would blur the distances.
        nearest = neighbour_finder(X - X[0], min(NEIGHBOURS, rows - 1))

    def describe(chosen: np.ndarray) -> Data:
        found: Data = {}
        if images is not None:
            found["images"] = _greys(images[chosen], *darkest)
        if table is not None:
            found["columns"] = [str(name) for name in feature_names][:COLUMNS_SHOWN]
            found["more"] = max(0, table.shape[1] - COLUMNS_SHOWN)
            found["values"] = [
                [f"{value:.6g}" if isinstance(value, float) else str(value) for value in row]
                for row in table[chosen, :COLUMNS_SHOWN].tolist()
            ]
        if X is not None:
            found["neighbours"] = nearest(chosen)
        return found

    return describe


def _decoded_grid(decode: Callable, Z: np.ndarray) -> Data:
    """Decode a fine grid once, so that moving over it needs no kernel."""
    if Z.shape[1] != 2:
        raise ValueError("decode needs a 2-D map. Leave it out for a 3-D one.")
    pixels = as_images(decode(Z[:1]))[0].size
    side = int(np.clip(np.sqrt(1_200_000 / pixels), 8, 64))
    # Half of the grid's lines are evenly spaced, and half go where the points crowd.
    even = np.linspace(bounds(Z)[::2], bounds(Z)[1::2], max(len(Z), side))
    grid = np.quantile(np.vstack([Z, even]), np.linspace(0, 1, side), axis=0).T
    across, up = np.meshgrid(*grid)
    images = as_images(decode(np.column_stack([across.ravel(), up.ravel()])))
    # A decoder overshoots far from the data. Such pixels should not wash out the rest.
    low, high = np.median(images.min(axis=(1, 2))), np.median(images.max(axis=(1, 2)))
    return {"grid": grid, "images": _greys(images, low, high)}


def _greys(images: np.ndarray, low: float, high: float) -> np.ndarray:
    shares = (images.astype(float) - float(low)) / (float(high) - float(low) or 1)
    return (255 * shares.clip(0, 1)).round().astype(np.uint8)
