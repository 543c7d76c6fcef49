"""A scene is plain data: panels, each a stack of layers, and the loss curves.

Coordinates have shape (n, d) if they stand still and (frames, n, d) if they move. A `colour` is a
place in `plots.COLOURS`, "ink" or "faint". A `name` goes in the legend.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course_utils.figures.classes import classes
from course_utils.figures.geometry import bounds, loss_curves
from course_utils.run import Run

Data = dict[str, Any]
Colour = int | str


def points(
    at: Any,
    labels: Any = None,
    colour: Colour = 0,
    texts: Any = None,
    ring: bool = False,
    name: str | None = None,
) -> Data:
    """Markers, styled by `labels` if given. `texts` are written beside them."""
    layer: Data = _layer("points", at, colour, name) | {"ring": ring}
    rows = layer["at"].shape[-2]
    if labels is not None:
        layer["classes"], layer["codes"] = classes(labels, rows)
    if texts is not None:
        layer["texts"] = [str(text) for text in texts]
        if len(layer["texts"]) != rows:
            raise ValueError(f"There are {rows:,} points but {len(layer['texts']):,} names.")
    return layer


def curve(at: Any, colour: Colour = "ink", width: float = 2.5, name: str | None = None) -> Data:
    """One line through the points. A row of NaN lifts the pen."""
    return _layer("curve", at, colour, name) | {"width": width}


def lines(
    starts: Any, ends: Any, colour: Colour = "ink", width: float = 2.5, name: str | None = None
) -> Data:
    """A straight line from each start to its end."""
    return curve(_segments(starts, ends), colour, width, name)


def arrows(starts: Any, vectors: Any, colour: Colour = "ink", name: str | None = None) -> Data:
    """An arrow from each start to start + vector."""
    return lines(starts, np.add(starts, vectors), colour, name=name) | {"kind": "arrows"}


def trail(run: Run, at: Any = None, colour: Colour = 2, name: str | None = None) -> Data:
    """The path so far, with a marker at its head. `at` is (frames, d): by default `run.path`."""
    layer = _layer("trail", run.path if at is None else at, colour, name)
    if layer["at"].shape[:-1] != run.steps.shape:
        raise ValueError(f"A trail needs one point for each of the {len(run.steps)} frames.")
    return layer | {"steps": run.steps}


def image(cells: Any, extent: Sequence[float]) -> Data:
    """A grid, (h, w) or (frames, h, w), tinted by class number. Row 0 is at the bottom."""
    cells = np.asarray(cells)
    if cells.ndim not in (2, 3) or (cells != np.abs(cells).round()).any():
        raise ValueError(
            "Regions are class numbers (0, 1, ...) with shape (frames, height, width)."
        )
    return {"kind": "image", "cells": cells.astype(int), "extent": np.array(extent, float)}


def panel(
    *layers: Data,
    axis_names: Sequence[str] | None = None,
    title: str | None = None,
    extent: Any = None,
    equal: bool = True,
    square: bool = False,
) -> Data:
    """Layers on shared axes.

    extent: (left, right, bottom, top), or a row of that per frame. By default it holds everything.
    equal: a unit is as long on each axis. square: the box is as wide as it is tall.
    """
    places = [layer["at"] if "at" in layer else layer["extent"].reshape(2, 2).T for layer in layers]
    if len({place.shape[-1] for place in places}) != 1:
        raise ValueError("A panel needs at least one layer, and they must be all 2-D or all 3-D.")
    size = places[0].shape[-1]
    if extent is None:
        everything = np.vstack([place.reshape(-1, size) for place in places])
        if not (finite := np.isfinite(everything).all(axis=1)).any():
            raise ValueError("The layers hold no finite point. Look for a division by zero.")
        extent = bounds(everything[finite])
    extent = np.array(extent, float)
    if extent.shape[-1:] != (2 * size,) or not (extent[..., ::2] < extent[..., 1::2]).all():
        raise ValueError("extent is (left, right, bottom, top), each pair from low to high.")
    return {
        "layers": layers,
        "axis_names": [str(name) for name in axis_names or ("z₁", "z₂", "z₃")[:size]],
        "title": None if title is None else str(title),
        "extent": extent,
        "equal": equal,
        "square": square,
    }


def scene(
    runs: Run | Mapping[Any, Run] | None,
    panels: Sequence[Data],
    title: Any = None,
    unit: str | None = None,
    captions: Sequence[Any] | None = None,
) -> Data:
    """The frames are the steps that any of the runs recorded."""
    curves = [] if runs is None else loss_curves(runs)
    steps = np.unique(np.concatenate([c["steps"] for c in curves] or [np.zeros(1, int)]))
    arrays = [layer.get("at", layer.get("cells")) for p in panels for layer in p["layers"]]
    lengths = [len(array) for array in arrays if array.ndim == 3]
    lengths += [len(p["extent"]) for p in panels if p["extent"].ndim == 2]
    if wrong := {*lengths, len(steps if captions is None else captions)} - {len(steps)}:
        raise ValueError(f"The run has {len(steps)} frames, but something in it has {min(wrong)}.")
    return {
        "title": None if title is None else str(title),
        "unit": unit or ("epoch" if any(c["dashed"] for c in curves) else "step"),
        "steps": steps,
        "curves": curves,
        "panels": panels,
        "captions": None if captions is None else [str(caption) for caption in captions],
    }


def _layer(kind: str, at: Any, colour: Colour, name: str | None) -> Data:
    at = np.array(at, float, ndmin=2)
    if at.ndim > 3 or at.shape[-1] not in (2, 3):
        raise ValueError(f"Coordinates have shape (n, 2 or 3) or (frames, n, 2 or 3): {at.shape}.")
    if not isinstance(colour, int | np.integer) and colour not in ("ink", "faint"):
        raise ValueError(f'colour is a number (0, 1, ...), "ink" or "faint", not {colour!r}.')
    return {"kind": kind, "at": at, "colour": colour, "name": None if name is None else str(name)}


def _segments(starts: Any, ends: Any) -> np.ndarray:
    """Start, end, NaN, start, end, NaN, ..."""
    parts = np.stack(np.broadcast_arrays(np.atleast_2d(starts), ends, np.nan), axis=-2)
    return parts.reshape(*parts.shape[:-3], -1, parts.shape[-1])
