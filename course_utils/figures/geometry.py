"""Coordinates to draw: points, images, paths, contours, and the frame around them."""

from collections.abc import Callable, Iterable, Sequence
from math import isqrt
from typing import Any

import numpy as np
from contourpy import contour_generator

from course_utils.run import Run

CLIMB = 10  # a path is framed until its loss has risen by this many times its first
COARSE, FINE = 31, 151  # lines in the grid where the loss is measured, and where it is traced
CONTOURS = 12


def as_points(points: Any, ndim: int = 2) -> np.ndarray:
    """Finite coordinates, two or three to a point."""
    points = np.asarray(points, dtype=float)
    if points.ndim != ndim or points.shape[-1] not in (2, 3) or not points.size:
        raise ValueError(
            f"A map has a row for each point and 2 or 3 columns, but this has shape {points.shape}."
        )
    if not np.isfinite(points).all():
        raise ValueError("The map holds NaN or infinity. Look at the run or method that made it.")
    return points


def as_images(images: Any) -> np.ndarray:
    """Shape (n, height, width), from that or from square images given as rows."""
    images = np.asarray(images)
    if images.ndim == 2 and isqrt(images.shape[1]) ** 2 == images.shape[1]:
        side = isqrt(images.shape[1])
        images = images.reshape(len(images), side, side)
    if images.ndim != 3 or not np.isfinite(images).all():
        raise ValueError(
            f"Give finite images of shape (n, height, width), not {images.shape}. "
            "For one image, write [image]."
        )
    return images


def bounds(points: np.ndarray, margin: float = 0.06) -> np.ndarray:
    """(left, right, bottom, top, ...) around the points. It is never empty."""
    low, high = points.min(axis=0), points.max(axis=0)
    least = np.maximum(1e-9 * np.abs(high), 1e-200)  # any less would be lost in rounding
    size = np.where(high - low > least, high - low, 0)
    # An axis along which nothing varies borrows the size of the others.
    borrowed = size.max() or np.abs(high).max() or 1
    size = np.where(size > 0, size, np.maximum(borrowed, least))
    return np.column_stack([low - margin * size, high + margin * size]).ravel()


def early_path(run: Run) -> np.ndarray:
    """The positions worth framing: a run that diverges is left to fly off the picture."""
    if run.path.shape[1:] != (2,):
        raise ValueError(f"Contours need a run of two parameters, not shape {run.path.shape[1:]}.")
    return run.path[run.losses <= run.losses[0] + CLIMB * abs(run.losses[0])]


def widened(extent: Any, runs: Iterable[Run]) -> np.ndarray:
    """`extent`, grown to hold each path that starts inside it and swings out without climbing."""
    low, high = np.array(extent, float).reshape(2, 2).T
    margin = 0.04 * (high - low)
    swings = [np.empty((0, 2))]
    for run in runs:
        outside = ((run.path < low) | (run.path > high)).any(axis=1)
        if not outside[0]:
            swings.append(run.path[outside & (run.losses <= run.losses[0])])
    points = np.vstack(swings)
    low = np.vstack([low, points - margin]).min(axis=0)
    high = np.vstack([high, points + margin]).max(axis=0)
    return np.column_stack([low, high]).ravel()


def contour_lines(loss: Callable, extent: Sequence[float] | np.ndarray) -> np.ndarray:
    """Contours of `loss(position)` as (points, 2), with a row of NaN between lines."""
    from scipy.interpolate import RectBivariateSpline  # slow to import, and only needed here

    def height(position: np.ndarray) -> float:
        result = loss(position)
        return float(result[0] if isinstance(result, tuple | list) else result)

    # A spline through a coarse grid is quick, and keeps a narrow valley from breaking into beads.
    coarse, fine = np.linspace(0, 1, COARSE), np.linspace(0, 1, FINE)
    low, size = np.array(extent[::2]), np.subtract(extent[1::2], extent[::2])
    with np.errstate(all="ignore"):
        heights = np.array([[height(low + size * (u, v)) for u in coarse] for v in coarse])
    if not np.isfinite(heights).all():
        raise ValueError(
            "The loss is NaN or infinite somewhere in the picture. "
            "Give extent=(left, right, bottom, top) where it is finite."
        )
    heights = RectBivariateSpline(coarse, coarse, heights)(fine, fine)
    tracer = contour_generator(fine, fine, heights, line_type="ChunkCombinedNan")
    # Levels at these quantiles are evenly spaced rings on a bowl.
    levels = np.quantile(heights, np.linspace(0.04, 0.97, CONTOURS) ** 2)
    lines: list[Any] = [tracer.lines(level)[0][0] for level in levels]
    gap = np.full((1, 2), np.nan)
    parts = [part for line in lines if line is not None for part in (line, gap)]
    return low + size * np.vstack([gap, *parts])
