"""The one input step that every estimator and score shares."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

MAX_SPREAD = 1e12  # how many times further out than the others a row may lie


def limit_rows(X: Any, most: int, method: str) -> None:
    """Refuse too many rows, before anything is copied."""
    rows = len(X) if isinstance(X, list | tuple) else next(iter(getattr(X, "shape", ())), 0)
    if rows > most:
        raise ValueError(
            f"{method} takes at most {most:,} rows, and this has {rows:,}. Map a random sample: "
            f"sklearn.utils.resample(X, n_samples={most}, replace=False)."
        )


def as_numbers(X: Any, least_rows: int = 1, name: str = "X") -> np.ndarray:
    """An array, list or DataFrame as finite float64 numbers, shape (rows, columns)."""
    columns = list(getattr(X, "columns", []))
    if columns:
        others = X.infer_objects().select_dtypes(exclude=["number", "bool"]).columns
        if len(others):
            raise ValueError(
                f"{name} has columns that are not numbers: {list(others)}. Drop them, or load the "
                "file with read_table, which sets them aside."
            )
    try:
        numbers = check_array(
            X, dtype=np.float64, order="C", ensure_all_finite=False, ensure_min_samples=least_rows
        )
    except ValueError as error:
        raise ValueError(
            f"{error}\nGive {name} as a table of numbers, with no text, one row for each item and "
            f"{least_rows} or more rows."
        ) from None
    if not np.isfinite(numbers).all():
        row, column = np.argwhere(~np.isfinite(numbers))[0].tolist()
        raise ValueError(
            f"{name} holds NaN or infinity, first in row {row}, column "
            f"{columns[column] if columns else column!r}. Drop those rows or fill the gaps; "
            "read_table fills them for you."
        )
    return numbers


def centre_and_scale(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The middle of the rows, and one size for all columns. A stray row moves neither."""
    # A few thousand evenly spaced rows place the median well enough.
    centre = np.median(X[:: max(1, len(X) // 2000)], axis=0)
    centred = X - centre
    largest = np.abs(centred).max()
    if largest == 0:
        raise ValueError("All rows are identical, so there is nothing to map. Check the columns.")
    centred /= largest  # so that squares neither overflow nor vanish
    scale = np.linalg.norm(pull_in_outliers(centred)) / np.sqrt(X.size)
    if scale * MAX_SPREAD < 1:
        raise ValueError(
            f"Row {np.abs(centred).max(axis=1).argmax()} lies over {MAX_SPREAD:.0e} times further "
            "out than the others, which rounding would erase. Correct or drop that outlier."
        )
    return centre, float(scale * largest)


def pull_in_outliers(centred: np.ndarray) -> np.ndarray:
    """Bring stray rows in to five times the radius that holds 95% of the rows."""
    radii = np.maximum(np.sqrt(np.einsum("ij,ij->i", centred, centred)), 1e-150)
    limit = 5 * np.quantile(radii[centred.any(axis=1)], 0.95, method="lower")
    return centred if radii.max() <= limit else centred * np.minimum(1, limit / radii)[:, None]
