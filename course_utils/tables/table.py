"""A table that was read: its numbers, and its account of itself."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_utils.numerics.labels import is_measured
from course_utils.tables import saving
from course_utils.tables.messages import some

FEATURES_SHOWN = 12
NOTES_SHOWN = 10


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """`X`, `labels`, `names`, `rows` and `filled` have an entry for each mapped row, in order."""

    X: np.ndarray  # (rows, features), in the file's units, with gaps filled
    feature_names: list[str]
    gaps: np.ndarray  # (rows, features): True where X holds a median
    labels: np.ndarray | None
    label_name: str | None
    names_from: str | None  # the column that names the rows
    left_out: dict[str, str]  # column -> why it is not a feature
    others: Mapping[str, np.ndarray]  # what those columns hold
    source: str
    header: int  # its row number, or 0
    notes: list[str]
    # These have an entry for every row under the header, mapped or not.
    all_rows: np.ndarray
    all_labels: np.ndarray | None
    all_names: np.ndarray | None
    reasons: np.ndarray  # why the row is not mapped, or ""

    @property
    def names(self) -> np.ndarray | None:
        return None if self.all_names is None else self.all_names[self.reasons == ""]

    @property
    def rows(self) -> np.ndarray:
        """Each mapped row's number, as a spreadsheet shows it."""
        return self.all_rows[self.reasons == ""]

    @property
    def filled(self) -> np.ndarray:
        """True for each mapped row that had a gap."""
        return self.gaps.sum(axis=1) > 0

    @property
    def frame(self) -> pd.DataFrame:
        """The features and the columns left out, for the mapped rows, indexed by row number."""
        features = pd.DataFrame(self.X, columns=self.feature_names)
        return pd.concat([features, pd.DataFrame(self.others)], axis=1).set_axis(self.rows)

    def save(
        self, Z: Any, name: str | os.PathLike = "my_map", figure: Any = None, clusters: Any = None
    ) -> list[Path]:
        """Write the map Z to name.csv, and a Matplotlib figure beside it. Returns the paths.

        The figure is a PNG, unless the name ends in .pdf or .svg. clusters: one for each row of X.
        No file is ever replaced: if the name is taken, this uses name-2, then name-3, and so on.
        """
        return saving.save(self, Z, name, figure, clusters)

    def __repr__(self) -> str:
        names = f"names from row {self.header}" if self.header else "no header"
        lines = [f"{self.source}: {len(self.X):,} of {len(self.all_rows):,} rows to map; {names}"]
        if self.names is not None:
            lines.append(f"Row names: {self.names_from}, with {some(self.names.tolist(), 3)}")
        lines += [self._label_line(), *self._feature_lines(), *self._omission_lines()]
        notes = self._label_notes() + self.notes
        lines += [f"Check: {note}" for note in notes[:NOTES_SHOWN]]
        if len(notes) > NOTES_SHOWN:
            lines.append(f"Check: {len(notes) - NOTES_SHOWN:,} more, in the table's .notes")
        return "\n".join(lines)

    def _label_line(self) -> str:
        if self.labels is None:
            return "Label: none"
        if is_measured(self.labels):
            return f"Label: {self.label_name}, a measurement from {_range(self.labels)}"
        sizes = Counter(self.labels.tolist()).most_common()
        classes = some([f"{label} ({size:,})" for label, size in sizes])
        return f"Label: {self.label_name}, with {classes}"

    def _label_notes(self) -> list[str]:
        if self.labels is None or self.labels.dtype != object:
            return []
        keys = {label: label.casefold().rstrip(".") for label in set(self.labels)}
        spellings = Counter(keys.values())
        twins = sorted(repr(label) for label, key in keys.items() if spellings[key] > 1)
        return [f"These count as different labels: {some(twins)}."] if twins else []

    def _feature_lines(self) -> list[str]:
        lines = [f"Features: {len(self.feature_names):,}"]
        for j, name in enumerate(self.feature_names[:FEATURES_SHOWN]):
            lines.append(f"  {name}: {_range(self.X[:, j])}")
        if len(self.feature_names) > FEATURES_SHOWN:
            lines.append("  ...")
        filled = f"{self.gaps.sum():,}, in row {some(self.rows[self.filled].tolist())}"
        return [*lines, f"Gaps filled with the median: {filled if self.gaps.any() else 'none'}"]

    def _omission_lines(self) -> list[str]:
        lines = []
        for reason in filter(None, dict.fromkeys(self.reasons)):
            rows = self.all_rows[self.reasons == reason].tolist()
            lines.append(f"Not mapped ({reason}): row {some(rows)}")
        for reason in dict.fromkeys(self.left_out.values()):
            columns = [name for name, why in self.left_out.items() if why == reason]
            lines.append(f"Left out ({reason}): {some(columns)}")
        return lines


def _range(values: np.ndarray) -> str:
    return f"{np.nanmin(values):.10g} to {np.nanmax(values):.10g}"
