"""From a column to the numbers that stand for it in X."""

import re

import numpy as np
import pandas as pd

from course_utils.tables.body import Body
from course_utils.tables.cells import DATE, GAPS, LARGEST
from course_utils.tables.columns import Column
from course_utils.tables.messages import TableError, quoted, some

MAX_CATEGORIES = 50
# Among words these are answers, as in "pain: None". Among numbers they are gaps.
TEXT_GAPS = {gap for gap in GAPS if gap.lower() not in ("none", "nil", "unknown")}
VECTOR = re.compile(r"[\[({]\s*[-+.\d][-+.\deE]*[,\s][-+.\deE,\s]*[\])}]")
_TO_SPACES = str.maketrans("[](){},\n", " " * 8)

Features = dict[str, np.ndarray]  # each name's values, for every row under the header


def holds_vectors(column: Column) -> bool:
    """Is each cell a list of numbers, as [0.1, 0.2, 0.3] is?"""
    if not column.is_text:
        return False
    cells = [cell for cell in column.sample[:10] if cell not in GAPS]
    return bool(cells) and all(map(VECTOR.fullmatch, cells))


def as_features(column: Column, body: Body, data: np.ndarray, missing: list[str]) -> Features:
    """One feature for numbers or dates; several for vectors or words. `data` masks the rows."""
    if not column.is_text:
        check_strays(column, body, data)
        return {column.name: column.values}
    text = pd.Series(column.text, dtype=object)
    text = text[data & ~text.isin({*TEXT_GAPS, *missing})]
    if holds_vectors(column):
        found = _from_vectors(column.name, text, body.rows)
    elif any(map(DATE.fullmatch, column.sample)):
        found = _from_dates(column.name, text)
    else:
        found = _from_words(column.name, text)
    values = np.full((found.shape[1], len(data)), np.nan)
    values[:, text.index] = found.to_numpy(float).T
    return dict(zip(found.columns, values, strict=True))


def strays_of(column: Column, body: Body, data: np.ndarray) -> list[tuple[str, int]]:
    """The first few cells of a number column that could not be read, each with its row."""
    found = np.flatnonzero(data[column.places] & column.is_stray)[:4]
    return [(column.text[i], body.rows[column.places[i]]) for i in found]


def in_words(strays: list[tuple[str, int]]) -> str:
    return some([f"{quoted(cell)} in row {row}" for cell, row in strays], 3)


def check_strays(column: Column, body: Body, data: np.ndarray) -> None:
    if strays := strays_of(column, body, data):
        raise TableError(
            f"Column {column.name!r} holds numbers, but these cells are not written like the "
            f"rest: {in_words(strays)}. Correct them, or count them as gaps with "
            f"missing=[{quoted(strays[0][0])}], or leave the column out with "
            f"ignore={[column.name]}. (The decimal mark was taken to be decimal={body.decimal!r}.)"
        )


def _from_vectors(name: str, text: pd.Series, rows: np.ndarray) -> pd.DataFrame:
    vectors: list[np.ndarray] = []
    for place, cell in text.items():
        try:
            vector = np.array(cell.translate(_TO_SPACES).split(), dtype=float)
        except ValueError:
            problem = "is not a whole list of numbers"
            if "..." in cell:
                problem = "was shortened with ... when it was saved (.tolist() prevents that)"
        else:
            vectors.append(vector)
            if len(vector) == len(vectors[0]) and not (np.abs(vector) > LARGEST).any():
                continue
            problem = f"is not {len(vectors[0]):,} ordinary numbers, as the first is"
        raise TableError(
            f"Column {name!r} holds vectors, but the one in row {rows[place]} {problem}. "
            f"Correct it, or leave the column out with ignore={[name]}."
        )
    return pd.DataFrame(np.array(vectors), copy=False).rename(columns=lambda j: f"{name}[{j}]")


def _from_dates(name: str, text: pd.Series) -> pd.DataFrame:
    """Days since 1970."""
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    if dates.isna().any():
        raise TableError(
            f"Column {name!r} holds {quoted(text[dates.isna()].iloc[0])}. To be a feature, dates "
            "must be written year first, as 2024-01-31, so that day and month cannot be confused."
        )
    return pd.DataFrame({name: (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)})


def _from_words(name: str, text: pd.Series) -> pd.DataFrame:
    """A column of 0 and 1 for each different text."""
    if not 0 < text.nunique() <= MAX_CATEGORIES:
        raise TableError(
            f"Column {name!r} holds {text.nunique():,} different texts, and a feature may hold 1 "
            f"to {MAX_CATEGORIES}. Take it out of features= or keep=."
        )
    return pd.get_dummies(text, prefix=name, prefix_sep=" = ")
