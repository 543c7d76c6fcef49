"""A scene is plain data: panels, each a stack of layers, and the loss curves.

Its scales and styles are decided here, once. `picture.py` and `js/` only paint them.

Coordinates have shape (n, d) if they stand still and (frames, n, d) if they move. A `colour` is a
place in `plots.COLOURS`, "ink" or "faint". A `name` goes in the legend.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course_utils.figures.colouring import by_labels
from course_utils.figures.geometry import bounds
from course_utils.figures.losses import loss_axis, loss_curves, unit_of
from course_utils.figures.painting import AXIS_NAMES
from course_utils.figures.palette import GREYS
from course_utils.run import Run

Data = dict[str, Any]
Colour = int | str

VIEWPOINT = {"azimuth": -115, "elevation": 28}  # degrees: how a 3-D panel opens
# Names beside points: up to `few` are all written, and large. Of more, `tried` are tried for room.
NAMES = {"few": 10, "tried": 2000, "letters": 20}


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
    layer |= by_labels(labels, rows)
    if texts is not None:
        layer["texts"] = as_names(texts, rows)
    return layer


def as_names(texts: Any, rows: int) -> list[str]:
    names = [str(text) for text in texts]
    if len(names) != rows:
        raise ValueError(f"There are {rows:,} points but {len(names):,} names.")
    return names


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
        "axis_names": [str(name) for name in axis_names or AXIS_NAMES[:size]],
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
    moving = _frame_counts(panels) | ({len(captions)} if captions is not None else set())
    if wrong := moving - {len(steps)}:
        raise ValueError(f"The run has {len(steps)} frames, but something in it has {min(wrong)}.")
    return {
        "title": None if title is None else str(title),
        "unit": unit or ("step" if runs is None else unit_of(runs)),
        "steps": steps,
        "curves": curves,
        "loss_axis": loss_axis(curves) if curves else None,
        "panels": panels,
        "captions": None if captions is None else [str(caption) for caption in captions],
    }


def _frame_counts(panels: Sequence[Data]) -> set[int]:
    """How many frames each thing that moves has."""
    layers = [layer for panel in panels for layer in panel["layers"]]
    arrays = [layer["cells"] if layer["kind"] == "image" else layer["at"] for layer in layers]
    counts = {len(array) for array in arrays if array.ndim == 3}
    return counts | {len(panel["extent"]) for panel in panels if panel["extent"].ndim == 2}


def _layer(kind: str, at: Any, colour: Colour, name: str | None) -> Data:
    at = np.array(at, float, ndmin=2)
    if at.ndim > 3 or at.shape[-1] not in (2, 3):
        raise ValueError(f"Coordinates have shape (n, 2 or 3) or (frames, n, 2 or 3): {at.shape}.")
    if not isinstance(colour, int | np.integer) and colour not in list(GREYS):
        raise ValueError(f'colour is a number (0, 1, ...), "ink" or "faint", not {colour!r}.')
    return {"kind": kind, "at": at, "colour": colour, "name": None if name is None else str(name)}


def _segments(starts: Any, ends: Any) -> np.ndarray:
    """Start, end, NaN, start, end, NaN, ..."""
    parts = np.stack(np.broadcast_arrays(np.atleast_2d(starts), ends, np.nan), axis=-2)
    return parts.reshape(*parts.shape[:-3], -1, parts.shape[-1])
