"""Writing a table's map as a CSV file that a spreadsheet can open safely, and as a picture."""

import csv
import io
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from course_utils.new_files import write_new
from course_utils.numerics.inputs import as_numbers
from course_utils.tables.messages import TableError, some

if TYPE_CHECKING:
    from course_utils.tables.table import Table

PICTURES = (".png", ".pdf", ".svg")
DOTS_PER_INCH = 200
# Where a cell could start with = + - or @. Some spreadsheets split a line at ; or a tab, even here.
FORMULA = re.compile(r'(^|[;\t\r\n])(?=[ "]*[-=+@])')
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[-+]\d+)?")


def save(table: "Table", Z: Any, name: str | os.PathLike, figure: Any, clusters: Any) -> list[Path]:
    stem, ending = os.path.splitext(name)
    ending = ending.lower()
    if ending not in (".csv", *PICTURES):
        stem = os.fspath(name)
    contents = {".csv": _csv(table, as_numbers(Z, name="Z"), clusters)}
    if figure is not None:
        ending, picture = ending if ending in PICTURES else ".png", io.BytesIO()
        title = {"Title": f"A map of {table.source}"}
        figure.savefig(
            picture, format=ending[1:], dpi=DOTS_PER_INCH, bbox_inches="tight", metadata=title
        )
        contents[ending] = picture.getvalue()
    return write_new(stem, contents)


def _csv(table: "Table", Z: np.ndarray, clusters: Any) -> bytes:
    """One line for each row under the header, mapped or not."""
    if len(Z) != len(table.X):
        raise TableError(f"Z has {len(Z):,} rows. Give the map of all {len(table.X):,} in X.")
    if clusters is not None and np.shape(clusters) != (len(Z),):
        raise TableError(f"clusters has shape {np.shape(clusters)}. Give one for each row of X.")
    mapped = table.reasons == ""

    def spread(values: Any, elsewhere: Any = "") -> np.ndarray:
        """A column with these values in the mapped rows."""
        column = np.full(len(mapped), elsewhere, dtype=object)
        column[mapped] = np.where(pd.isna(values), "", np.asarray(values, dtype=object))
        return column

    ours = {f"z{axis}": spread(z) for axis, z in enumerate(Z.T, 1)}
    if clusters is not None:
        ours["cluster"] = spread(clusters)
    ours["note"] = spread(_fill_notes(table), "not mapped: " + table.reasons)
    ours["source"] = np.full(len(mapped), table.source, dtype=object)
    theirs = {}
    if table.all_names is not None:
        theirs[table.names_from] = table.all_names
    if table.labels is not None:
        theirs[table.label_name] = spread(table.labels, table.all_labels)

    taken = {"row", *ours}
    headings = [f"{name} (in file)" if name in taken else name for name in theirs]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, ["row", *headings, *ours]))
    for row in zip(table.all_rows, *theirs.values(), *ours.values(), strict=True):
        writer.writerow(map(inert, row))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _fill_notes(table: "Table") -> np.ndarray:
    names = np.array(table.feature_names)
    notes = np.full(len(table.X), "", dtype=object)
    notes[table.filled] = [
        f"filled: {some(names[gaps].tolist())}" for gaps in table.gaps[table.filled]
    ]
    return notes


def inert(cell: Any) -> Any:
    """Put ' before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str) or NEGATIVE_NUMBER.fullmatch(cell):
        return cell
    return FORMULA.sub(r"\1'", cell)
