"""What sets a group of rows apart from the rest of its table? (lesson 11)"""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from course_utils.numerics.inputs import as_rows
from course_utils.numerics.rows import (
    Rows,
    largest_entries,
    median_row,
    minus,
    squared_lengths,
    times,
)
from course_utils.numerics.settings import check_count

FEW_VALUES = 10  # in a column of categories; with more, the group must be a single value
REPEATS = 3  # rows for each value, at least, in such a column
EXCEPTIONS = 0.1  # the share of the group, or of the rest if fewer, that the column may misplace


@dataclass(frozen=True, repr=False, eq=False)
class Description:
    """How a group differs from the other rows. A notebook shows the first `top` columns."""

    # One row for each column of X, largest effect first: its mean in the "group" and in the
    # "others", and the "effect", their difference in standard deviations of the whole column.
    table: pd.DataFrame
    size: int
    rows: int
    just_one_column: str | None  # a column whose values alone pick out the group
    values: tuple[float, ...]  # those values
    top: int

    def __repr__(self) -> str:
        return "\n".join([self._heading(), self._shown().to_string(), *self._notes()])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        # These classes stop MathJax from reading the dollar signs in names as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{self._heading()}</p>'
            f"{self._shown().to_html(border=0)}{notes}</div>"
        )

    def _heading(self) -> str:
        shown = f"{min(self.top, len(self.table))} of {len(self.table):,} columns"
        return f"{self.size:,} of {self.rows:,} rows. Means of {shown}, largest effect first:"

    def _shown(self) -> pd.DataFrame:
        first = self.table.head(self.top)
        return first.map(_number).assign(effect=[f"{effect:+.2f}" for effect in first["effect"]])

    def _notes(self) -> list[str]:
        notes = ["Effect: group minus others, in standard deviations. It is no significance test."]
        if self.just_one_column is not None:
            values = " or ".join(f"{value:.10g}" for value in self.values)
            notes.append(
                f"This group is little more than the rows where {self.just_one_column} is "
                f"{values}. Leave that column out, and see whether the group remains."
            )
        return notes


def describe_group(X: Any, rows: Any, feature_names: Any = None, top: int = 8) -> Description:
    """The columns that set some rows of X apart from the others, largest effect first.

    X: an array, DataFrame or sparse table, best in its own units: scaling changes no effect.
    rows: their positions, such as `view.selected`; or a mask, such as `clusters == 1`.
    feature_names: one for each column. A DataFrame's own are used by default.
    top: how many columns to show. The result's `table` holds them all.
    """
    check_count("top", top, 1)
    columns = as_rows(X, least_rows=2).T
    names = _names(getattr(X, "columns", None) if feature_names is None else feature_names, columns)
    inside = _mask(rows, columns.shape[1])
    group, others = inside / inside.sum(), ~inside / np.sum(~inside)  # weights that give means

    # Centred and scaled, a constant column is exactly zero, and no square overflows.
    centred = minus(columns.T, median_row(columns.T)).T
    centred = times(centred, 1 / np.maximum(largest_entries(centred), np.finfo(float).tiny))
    spread = np.sqrt(squared_lengths(centred) / len(inside) - centred.mean(axis=1) ** 2)
    effect = centred @ (group - others) / np.where(spread > 0, spread, 1)

    order = np.argsort(-np.abs(effect), kind="stable")
    table = pd.DataFrame(
        {"group": columns @ group, "others": columns @ others, "effect": effect}, index=names
    )
    column, values = _telling_column(columns, inside, order)
    name = None if column is None else names[column]
    return Description(table.iloc[order], int(inside.sum()), len(inside), name, values, top)


def _names(given: Any, columns: Rows) -> list[str]:
    count = columns.shape[0]
    if given is None:
        return [f"column {k}" for k in range(count)]
    if isinstance(given, str) or len(given) != count:
        raise ValueError(f"X has {count:,} columns. Give feature_names as a list of that length.")
    return [str(name) for name in given]


def _mask(rows: Any, count: int) -> np.ndarray:
    """True for each row in the group."""
    rows = np.asarray(rows)
    if rows.size == 0:
        rows = np.zeros(count, bool)
    if rows.ndim != 1 or rows.dtype.kind not in "biu":
        raise ValueError("Give rows as a list of positions, or as True or False for every row.")
    if rows.dtype == bool and len(rows) != count:
        raise ValueError(
            f"X has {count:,} rows, but the mask has {len(rows):,}. Use the same table."
        )
    if rows.dtype != bool:
        if len(np.unique(rows)) < len(rows):
            raise ValueError(
                "rows repeats a position. For one cluster, give a mask: clusters == 1."
            )
        if rows.min() < 0 or rows.max() >= count:
            raise ValueError(
                f"Positions in X run from 0 to {count - 1}, but rows runs from {rows.min()} to "
                f"{rows.max()}. Use the table that the rows were chosen from."
            )
        rows = np.isin(np.arange(count), rows)
    if not rows.any():
        raise ValueError("The group is empty. Lasso some points, or choose a cluster that exists.")
    if rows.all():
        raise ValueError(
            "The group holds every row, so none is left to compare with. Choose fewer."
        )
    return rows


def _telling_column(
    columns: Rows, inside: np.ndarray, order: np.ndarray
) -> tuple[int | None, tuple[float, ...]]:
    """A column of repeated values, some of which mark the group; and those values.

    Every column is tried, since the middle one of three years has no effect on the mean.
    """
    sides = np.column_stack([inside, ~inside]).astype(int)
    allowed = EXCEPTIONS * sides.sum(axis=0).min()
    # Zero can mark only one side. That rules out nearly all of a sparse table's columns at once.
    zeros = sides.sum(axis=0) - (columns != 0) @ sides
    for column in order[zeros.min(axis=1)[order] <= allowed]:
        cells = (
            columns[column] if isinstance(columns, np.ndarray) else columns[[column]].toarray()[0]
        )
        values, value_of = np.unique(cells, return_inverse=True)
        ours, theirs = (np.bincount(value_of, side) for side in sides.T)
        marks = values[ours > theirs]
        few = len(values) <= FEW_VALUES or len(marks) == 1
        repeated = len(cells) >= REPEATS * len(values)
        if few and repeated and np.minimum(ours, theirs).sum() <= allowed:
            return int(column), tuple(marks.tolist())
    return None, ()


def _number(value: float) -> str:
    """Four significant digits, and whole numbers in full up to a thousand million."""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}"
