"""A table that was read: its numbers, its account of itself, and saving its map."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from course_utils.numerics.inputs import as_numbers


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """`X`, `labels`, `rows` and `filled` have one entry for each mapped row, in file order."""

    X: np.ndarray  # (rows, features), in the file's units, with gaps filled
    feature_names: list[str]
    gaps: np.ndarray  # (rows, features): True where X holds a median
    left_out: dict[str, str]  # column -> why it is not a feature
    label_name: str | None
    all_rows: np.ndarray  # the numbers of all the rows under the header, mapped or not
    all_labels: np.ndarray | None
    reasons: np.ndarray  # for each of all_rows, why it is not mapped, or ""
    source: str
    header: int  # its row number, or 0
    notes: list[str]

    @property
    def labels(self) -> np.ndarray | None:
        return None if self.all_labels is None else self.all_labels[self.reasons == ""]

    @property
    def rows(self) -> np.ndarray:
        """Each mapped row's number, as a spreadsheet shows it."""
        return self.all_rows[self.reasons == ""]

    @property
    def filled(self) -> np.ndarray:
        """True for each mapped row that had a gap."""
        return self.gaps.sum(axis=1) > 0

    def __repr__(self) -> str:
        names = f"names from row {self.header}" if self.header else "no header"
        lines = [f"{self.source}: {len(self.X):,} of {len(self.all_rows):,} rows to map; {names}"]
        notes = list(self.notes)
        if self.labels is None:
            lines.append("Label: none")
        else:
            sizes = Counter(self.labels.tolist())
            classes = some([f"{label} ({size:,})" for label, size in sizes.most_common()])
            lines.append(f"Label: {self.label_name}, with {classes}")
            keys = {label: str(label).casefold().rstrip(".") for label in sizes}
            spellings = Counter(keys.values())
            if twins := sorted(repr(label) for label in sizes if spellings[keys[label]] > 1):
                notes.append(f"These count as different labels: {some(twins)}.")
        lines.append(f"Features: {len(self.feature_names):,}")
        for name, x in zip(self.feature_names[:12], self.X.T, strict=False):
            lines.append(f"  {name}: {x.min():.10g} to {x.max():.10g}")
        lines += ["  ..."] * (len(self.feature_names) > 12)
        filled = f"{self.gaps.sum():,}, in row {some(self.rows[self.filled].tolist())}"
        lines.append(f"Gaps filled with the median: {filled if self.gaps.any() else 'none'}")
        for reason in filter(None, dict.fromkeys(self.reasons)):
            rows = self.all_rows[self.reasons == reason].tolist()
            lines.append(f"Not mapped ({reason}): row {some(rows)}")
        for reason in dict.fromkeys(self.left_out.values()):
            columns = [name for name, why in self.left_out.items() if why == reason]
            lines.append(f"Left out ({reason}): {some(columns)}")
        return "\n".join(lines + [f"Check: {note}" for note in notes])

    def save(self, Z: Any, name: str | os.PathLike = "my_map", figure: Any = None) -> list[Path]:
        """Write the map Z to name.csv, and a Matplotlib figure to name.png. Returns the paths.

        No file is ever replaced: if the name is taken, this uses name-2, then name-3, and so on.
        """
        contents = {".csv": self._csv(as_numbers(Z, name="Z"))}
        if figure is not None:
            picture = io.BytesIO()
            figure.savefig(picture, format="png", dpi=200, bbox_inches="tight")
            contents[".png"] = picture.getvalue()
        stem = re.sub(r"(?i)\.(csv|png)$", "", os.path.expanduser(name))
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        stem = next(s for s in stems if not any(os.path.lexists(s + e) for e in (".csv", ".png")))
        Path(stem + ".csv").parent.mkdir(parents=True, exist_ok=True)
        for ending, content in contents.items():
            with open(stem + ending, "xb") as file:  # "x" refuses a file, or a link, that exists
                file.write(content)
        return [Path(stem + ending) for ending in contents]

    def _csv(self, Z: np.ndarray) -> bytes:
        if len(Z) != len(self.X):
            raise ValueError(f"Z has {len(Z):,} rows. Give the map of all {len(self.X):,} in X.")
        mapped, names = self.reasons == "", np.array(self.feature_names)
        points = np.full((len(mapped), Z.shape[1]), "", dtype=object)
        points[mapped] = Z
        notes = np.where(mapped, "", "not mapped: " + self.reasons)
        notes[np.flatnonzero(mapped)[self.filled]] = [
            _inert("filled: " + some(names[gaps].tolist())) for gaps in self.gaps[self.filled]
        ]
        columns = [["row", *self.all_rows.tolist()]]
        if self.all_labels is not None:
            columns.append([_inert(str(label)) for label in [self.label_name, *self.all_labels]])
        columns += [[f"z{axis}", *z] for axis, z in enumerate(points.T, 1)] + [["note", *notes]]
        text = io.StringIO()
        csv.writer(text).writerows(zip(*columns, strict=True))
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def some(items: Sequence, most: int = 10) -> str:
    """A list in words, cut short if it is long."""
    return ", ".join(map(str, items[:most])) + (", ..." if len(items) > most else "")


def _inert(text: str) -> str:
    """Put ' before what a spreadsheet would run. Some split a line at ; or a tab, even here."""
    if re.fullmatch(r"-\d+(\.\d+)?", text):
        return text
    return re.sub(r'(^|[;\t\r\n])(?=[ "]*[-=+@])', r"\1'", text)
