"""What a map can tell of its rows: their images, their values and their true neighbours."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from course_utils.figures.geometry import as_images
from course_utils.viewer.layers import Data

NEIGHBOURS = 10
COLUMNS_SHOWN = 12


class Rows:
    """The arguments of `view_map` that describe rows. A sparse table stays sparse."""

    def __init__(
        self, count: int, X: Any, metric: str, images: Any, values: Any, feature_names: Any
    ) -> None:
        for name, given in {"X": X, "images": images, "values": values}.items():
            length = count if given is None else _length(given)
            if length != count:
                raise ValueError(f"The map has {count:,} points, but {name} has {length:,} rows.")
        self.images = None if images is None else as_images(images)
        if self.images is not None:
            self._ink_range = self.images.min(), self.images.max()
        self.search = None
        if X is not None:
            # This imports scikit-learn, which takes a second, and many views do without it.
            from course_utils.numerics.neighbours import Neighbours

            self.search = Neighbours(X, metric)
        if values is None and images is None and metric != "precomputed":
            values = X
        self.table = None if values is None else _as_table(values, count)
        self.columns = [] if values is None else _column_names(self.table, values, feature_names)

    def describe(self, chosen: Any) -> Data:
        """What the browser shows about these rows."""
        chosen, found = np.asarray(chosen, int), dict[str, Any]()
        if self.images is not None:
            found["images"] = greys(self.images[chosen], *self._ink_range)
        if self.table is not None:
            found |= self._sparse_cells(chosen) if _is_sparse(self.table) else self._cells(chosen)
        if self.search is not None:
            found["neighbours"] = self.search.of(chosen, NEIGHBOURS)
        return found

    def column(self, place: int) -> Any:
        table: Any = self.table
        return table[:, [place]].toarray() if _is_sparse(table) else table.iloc[:, place]

    def _cells(self, chosen: np.ndarray) -> Data:
        table: Any = self.table
        shown = table.iloc[chosen, :COLUMNS_SHOWN].astype(object).to_numpy().tolist()
        more = len(self.columns) - COLUMNS_SHOWN
        return {
            "columns": self.columns[:COLUMNS_SHOWN],
            "values": [[_text(value) for value in row] for row in shown],
            "footnote": f"and {more:,} more columns" if more > 0 else "",
        }

    def _sparse_cells(self, chosen: np.ndarray) -> Data:
        """A sparse row's first columns are zeros, so each row shows its own largest."""
        table: Any = self.table
        part, columns, values = table[chosen], [], []
        for start, end in pairwise(part.indptr):
            largest = start + np.argsort(-np.abs(1.0 * part.data[start:end]))[:COLUMNS_SHOWN]
            columns.append([self.columns[place] for place in part.indices[largest]])
            values.append([_text(value) for value in part.data[largest].tolist()])
        footnote = f"the largest of {len(self.columns):,} columns"
        return {"own_columns": columns, "values": values, "footnote": footnote}


def greys(images: np.ndarray, low: float, high: float) -> np.ndarray:
    shares = (images.astype(float) - float(low)) / (float(high) - float(low) or 1)
    return (255 * shares.clip(0, 1)).round().astype(np.uint8)


def _is_sparse(table: Any) -> bool:
    return hasattr(table, "tocsr")  # asking SciPy would mean importing it


def _length(table: Any) -> int:
    return table.shape[0] if _is_sparse(table) else len(table)


def _as_table(values: Any, count: int) -> Any:
    if _is_sparse(values):
        return values.tocsr()
    if isinstance(values, pd.DataFrame | pd.Series):
        return pd.DataFrame(values)
    return pd.DataFrame(np.asarray(values).reshape(count, -1), copy=False)


def _column_names(table: Any, given: Any, names: Any) -> list[str]:
    if names is None:
        numbered = [f"column {place}" for place in range(table.shape[1])]
        names = getattr(given, "columns", [given.name] if hasattr(given, "name") else numbered)
    if len(names) != table.shape[1]:
        raise ValueError(f"Give one feature name for each of the {table.shape[1]} columns.")
    return [str(name) for name in names]


def _text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
