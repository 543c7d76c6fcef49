"""The one input step that every estimator and score shares: is this a table that we can use?"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils import check_array

from course_utils.numerics.rows import Rows, largest_entries, squared_lengths, times
from course_utils.numerics.settings import check_choice

METRICS = ("euclidean", "cosine", "precomputed")
MAX_PAIRED_ROWS = 15_000  # where every pair of rows has a number in memory
MAX_SPREAD = 1e12  # how many times further out than the others a row may lie
# What rounding may do to a table of distances, as shares of a typical distance.
ZERO_WITHIN = 1e-3
SYMMETRIC_WITHIN = 0.01
SAME_DIRECTION = 1e-14  # a smaller cosine distance is only rounding
SOME_ROWS = 500  # of a table of distances, which is too large to copy whole


def count_rows(X: Any) -> int:
    """The rows of a list, array, DataFrame or sparse table, without copying it. 0 for others."""
    if isinstance(X, list | tuple):
        return len(X)
    shape = getattr(X, "shape", ())
    return shape[0] if shape else 0


def limit_rows(X: Any, most: int, method: str) -> None:
    """Refuse too many rows, before anything is copied."""
    if count_rows(X) > most:
        raise ValueError(
            f"{method} takes at most {most:,} rows, and this has {count_rows(X):,}. Map a random "
            f"sample: sklearn.utils.resample(X, n_samples={most}, replace=False)."
        )


def as_numbers(X: Any, least_rows: int = 1, name: str = "X") -> np.ndarray:
    """An array, list or DataFrame as finite float64 numbers, shape (rows, columns)."""
    if issparse(X):
        raise TypeError(
            f"{name} is sparse, and a dense table is needed here. Use {name}.toarray(), or for a "
            f"wide table sklearn.decomposition.TruncatedSVD(50).fit_transform({name})."
        )
    return _checked(X, least_rows, name)


def as_rows(X: Any, metric: str = "euclidean", least_rows: int = 1, name: str = "X") -> Rows:
    """Like `as_numbers`, but a sparse table stays sparse, and for "cosine" rows get length 1."""
    check_choice("metric", metric, *METRICS)
    if metric == "precomputed" and issparse(X):
        raise TypeError(
            "Precomputed distances cannot be sparse, since a gap would read as a distance of "
            'zero. Give every distance, or the table itself with metric="euclidean" or "cosine".'
        )
    rows = _checked(X, least_rows, name)
    return _directions(rows, name) if metric == "cosine" else rows


def check_directions(rows: Rows) -> None:
    """Refuse rows of length 1 that differ by nothing but rounding, which scaling would magnify."""
    if (rows @ rows[:1].T).min() > 1 - SAME_DIRECTION:
        raise ValueError(
            "All rows point the same way, so by cosine distance they are identical. Use "
            'metric="euclidean".'
        )


def check_distances(D: np.ndarray) -> float:
    """Refuse what is not a square table of distances. Return a typical one: their median."""
    if D.shape[0] != D.shape[1]:
        raise ValueError(
            f"Precomputed distances must be square, not {D.shape}. For a table of measurements, "
            'use metric="euclidean".'
        )
    if not D.any():
        raise ValueError("All distances are zero: the rows are identical. Check the table.")
    some = np.abs(D[:: 1 + len(D) // SOME_ROWS])
    typical = float(np.median(some[some > 0])) if some.any() else float(np.abs(D).max())
    if D.min() < -ZERO_WITHIN * typical or np.diag(D).max() > ZERO_WITHIN * typical:
        raise ValueError(
            "Distances cannot be negative, and each row's distance to itself (the diagonal) must "
            "be zero. If these are similarities, turn them into distances first."
        )
    if D.max() > MAX_SPREAD * typical:
        raise ValueError(
            f"Row {D.mean(axis=1).argmax()} has a distance over {MAX_SPREAD:.0e} times the usual, "
            "beside which rounding would erase the others. Correct or drop that outlier."
        )
    for first in range(0, len(D), SOME_ROWS):
        part = slice(first, first + SOME_ROWS)
        alike = np.isclose(D[part], D.T[part], SYMMETRIC_WITHIN, SYMMETRIC_WITHIN * typical)
        if not alike.all():
            i, j = np.argwhere(~alike)[0] + (first, 0)
            raise ValueError(
                f"The distances are not symmetric: D[{i}, {j}] is {D[i, j]:g}, but D[{j}, {i}] is "
                f"{D[j, i]:g}. Correct them, or average the two directions: (D + D.T) / 2."
            )
    return typical


def _checked(X: Any, least_rows: int, name: str) -> Any:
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
            X, "csr", dtype=np.float64, order="C", ensure_all_finite=False, ensure_min_samples=0
        )
    except ValueError as error:
        raise ValueError(
            f"{error}\nGive {name} as a table of numbers, with no text and one row for each item."
        ) from None
    if numbers.shape[0] < least_rows:
        # scikit-learn's estimator checks look for the words "1 sample".
        found = "only 1 sample (row)" if numbers.shape[0] == 1 else f"{numbers.shape[0]} rows"
        raise ValueError(f"{name} has {found}. Give {least_rows} or more rows, one for each item.")
    if issparse(numbers):
        numbers = csr_array(numbers, copy=True)
        numbers.sum_duplicates()  # a cell may be stored in several pieces
    _refuse_gaps(numbers, columns, name)
    return numbers


def _refuse_gaps(numbers: Any, columns: list, name: str) -> None:
    finite = np.isfinite(numbers.data if issparse(numbers) else numbers)
    if finite.all():
        return
    if issparse(numbers):
        row, column = (int(places[finite.argmin()]) for places in numbers.tocoo().coords)
    else:
        row, column = np.argwhere(~finite)[0].tolist()
    raise ValueError(
        f"{name} holds NaN or infinity, first in row {row}, column "
        f"{columns[column] if columns else column!r}. Drop those rows or fill the gaps; "
        "read_table fills them for you."
    )


def _directions(X: Rows, name: str) -> Rows:
    """Rows of length 1. Between two of them, the cosine distance is half the squared distance."""
    largest = largest_entries(X)
    if not largest.all():
        raise ValueError(
            f"Row {largest.argmin()} of {name} is all zeros, so it has no direction and no cosine "
            'distance. Drop such rows, or use metric="euclidean".'
        )
    X = times(X, 1 / largest)  # so that squares neither overflow nor vanish
    return times(X, 1 / np.sqrt(squared_lengths(X)))
