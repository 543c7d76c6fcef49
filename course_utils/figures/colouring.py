"""What colours a map's points: their classes, or a measurement on a colour scale.

A colouring is plain data. It holds `classes` and `codes`, or `values` and `scale`, or nothing.
"""

from typing import Any

import numpy as np
import pandas as pd

from course_utils.figures.classes import classes, one_per_row, tags
from course_utils.numerics.labels import is_measured

Colouring = dict[str, Any]
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")  # as pandas names them
STRAY = 0.01  # the share of the rows, at each end, that may lie beyond the colour scale


def by_labels(labels: Any, rows: int, name: str | None = None) -> Colouring:
    """Classes, unless the labels are a measurement."""
    if labels is None:
        return {}
    return _colouring(labels, one_per_row(labels, rows, "label"), is_measured(labels), name)


def by_colour(colour: Any, rows: int, name: str | None = None) -> Colouring:
    """A scale for any numbers, and classes for anything else."""
    column = one_per_row(colour, rows, "colour value")
    is_category = str(getattr(colour, "dtype", "")) == "category"
    has_numbers = pd.api.types.infer_dtype(column[pd.notna(column)]) in NUMBERS
    return _colouring(colour, column, has_numbers and not is_category, name)


def with_tags(Z: np.ndarray, colouring: Colouring) -> Colouring:
    """Add where on this map to print the classes, if there are any."""
    if "classes" not in colouring:
        return colouring
    return colouring | {"tags": tags(Z, colouring["classes"], colouring["codes"])}


def over_labels(colouring: Colouring, labelled: Colouring) -> Colouring:
    """A colour scale has no classes to print, so it keeps those of the labels."""
    return {"tags": labelled.get("tags", {})} | colouring if "scale" in colouring else colouring


def _colouring(given: Any, column: np.ndarray, scaled: bool, name: Any) -> Colouring:
    name = getattr(given, "name", None) if name is None else name  # a pandas column has one
    colouring: Colouring = {"colour_name": "" if name is None else str(name)}
    if scaled:
        values = np.where(pd.isna(column), np.nan, column).astype(float)
        values[np.isinf(values)] = np.nan
        if not np.isnan(values).all():
            return colouring | {"values": values, "scale": _scale(values)}
    names, codes = classes(column, len(column))
    return colouring | {"classes": names, "codes": codes}


def _scale(values: np.ndarray) -> dict[str, Any]:
    """The `limits`, whether values lie `beyond` each, and whether any is `missing`."""
    known = values[~np.isnan(values)]
    low, high = least, most = known.min(), known.max()
    # A few stray rows would leave all the others one colour.
    first, last = np.quantile(known, [STRAY, 1 - STRAY], method="nearest")
    if first < last:
        low = first if first - least > last - first else least
        high = last if most - last > last - first else most
    if low == high:
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    return {
        "limits": [float(low), float(high)],
        "beyond": [bool(least < low), bool(most > high)],
        "missing": len(known) < len(values),
    }
