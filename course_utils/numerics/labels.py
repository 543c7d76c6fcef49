"""The one rule for whether a column holds measurements or classes."""

from numbers import Real
from typing import Any

import numpy as np

FEW_CLASSES = 20  # about as many as a legend can hold


def is_measured(column: Any) -> bool:
    """Is this column a measurement, such as miles per gallon? If not, it holds classes.

    Text, true and false, and pandas' categories are classes. So are whole numbers that look like
    codes. All other numbers are measurements. Missing values do not count either way.
    """
    numbers = _known_numbers(column)
    if numbers is None or len(numbers) == 0:
        return False
    values = np.unique(numbers)
    if (values != values.round()).any():
        return True
    repeated = len(numbers) >= 2 * len(values)
    if len(values) <= FEW_CLASSES:
        small = np.abs(values).max() <= FEW_CLASSES
        return not (small or repeated)  # digits and cylinders are small; years are repeated
    # Many classes are numbered in turn from 0 or 1, perhaps with -1 for "none".
    in_turn = values[0] in (-1, 0, 1) and (np.diff(values) == 1).all()
    return not (in_turn and repeated)


def _known_numbers(column: Any) -> np.ndarray | None:
    """The column's finite numbers, or None if it holds anything but numbers and gaps."""
    if str(getattr(column, "dtype", "")) == "category":
        return None
    values = np.asarray(column).ravel()
    if values.dtype == object:
        import pandas as pd  # slow to import, and only it knows all its marks for a gap

        values = values[pd.notna(values)]
        if not all(isinstance(value, Real) for value in values):
            return None
    elif values.dtype.kind not in "iuf":
        return None
    numbers = values.astype(float)
    return numbers[np.isfinite(numbers)]
