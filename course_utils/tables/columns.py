"""One column under the header: its name, its numbers, and the text that is not a number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from openpyxl.utils import get_column_letter

from course_utils.tables.cells import LARGEST, Cells, words_of
from course_utils.tables.messages import TableError, some

LAST_LETTERED = 16_384  # a spreadsheet's columns end here, at XFD
NO_TEXT = np.zeros(0, dtype=object)
NO_PLACES = np.zeros(0, dtype=int)


@dataclass(eq=False)
class Column:
    """Arrays have an entry for each row under the header, unless they say otherwise."""

    name: str  # unique in the table
    heading: str  # as in the file
    has_header: bool  # or else every heading is blank
    sample: np.ndarray  # the text of the first rows
    is_text: bool  # the sample has more words than numbers
    values: np.ndarray  # NaN where there is no number
    # The cells that pandas did not turn into numbers. For text, and for the label, that is all.
    places: np.ndarray = field(default_factory=lambda: NO_PLACES)
    text: np.ndarray = field(default_factory=lambda: NO_TEXT)
    # Those of them that are neither a gap nor a number like the rest, and those with no number.
    is_stray: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    is_word: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    has_unit: bool = False

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        """The values in this mask of rows, without the gaps."""
        return self.values[rows & ~np.isnan(self.values)]

    def is_empty(self) -> bool:
        return bool(np.isnan(self.values).all() and (self.text == "").all())

    def shown(self) -> np.ndarray:
        """The column as a view shows it: its text, or else its numbers."""
        if self.is_text:
            return self.text
        if not self.is_stray.any():
            return self.values
        mixed = self.values.astype(object)
        mixed[self.places] = self.text
        return mixed

    def read_numbers(self, cells: Cells, decimal: str) -> None:
        """Fill in the values that pandas could not read, from the `Cells` of `text`."""
        if decimal == "both":  # neither mark groups thousands
            has_point = cells.fits["."] & ~cells.doubtful(",")
            values = np.where(has_point, cells.numbers("."), cells.numbers(","))
        else:
            values = cells.numbers(decimal)
        units = cells.units()
        counts = Counter(units[~np.isnan(values)].tolist())
        counts[""] += (np.abs(self.values) <= LARGEST).sum()
        [(usual, _)] = counts.most_common(1)
        values[(units != usual) | (np.abs(values) > LARGEST)] = np.nan
        self.has_unit = bool(usual)
        self.values[self.places] = values
        self.is_stray, self.is_word = np.isnan(values) & ~cells.gap, cells.word


def column_names(headings: Sequence[str]) -> list[str]:
    """A blank heading becomes "column A", and two of "x" become "x (A)" and "x (B)"."""
    counts = Counter(headings)
    names = []
    for number, heading in enumerate(headings, 1):
        letter = get_column_letter(number) if number <= LAST_LETTERED else str(number)
        if not heading:
            names.append(f"column {letter}")
        else:
            names.append(f"{heading} ({letter})" if counts[heading] > 1 else heading)
    return names


def find_columns(wanted: Sequence[str], headings: Sequence[str]) -> list[int]:
    """Where these columns are. Case and punctuation count only if they must."""
    if not wanted:
        return []
    names = column_names(headings)
    exact = {name: j for j, name in enumerate(names)}
    places = []
    for name in wanted:
        same = [exact[name]] if name in exact else _alike(name, names) or _alike(name, headings)
        if len(same) != 1:
            choices = [repr(names[j]) for j in same or range(len(names))]
            problem = "more than one column" if same else "no column"
            raise TableError(f"There is {problem} named {name!r}. Choose from {some(choices, 30)}.")
        places += same
    return places


def _alike(name: str, names: Sequence[str]) -> list[int]:
    key = words_of(name).replace(" ", "")
    return [j for j, other in enumerate(names) if key and words_of(other).replace(" ", "") == key]
