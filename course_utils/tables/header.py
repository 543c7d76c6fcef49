"""Which row names the columns, and whether the rows under it fit those names."""

from typing import NamedTuple

import numpy as np

from course_utils.tables.cells import LARGEST, Cells, words_of
from course_utils.tables.delimited import Delimited
from course_utils.tables.messages import TableError, some
from course_utils.tables.request import Request

ROWS_SEARCHED = 100
CELLS_SEARCHED = 200_000  # so fewer rows of a wide table, but never under ten
YEARS = (1900, 2040)
ENOUGH_SIGNS = 2  # that a row of numbers is a header; with only one, we ask
FAR = 3  # times the range of a column's other values
LONG_RISE = 8  # this many measurements are in rising order once in 40,000 rows


class Top(NamedTuple):
    header: int  # its row number, or 0
    headings: list[str]
    first: int  # the place in the text of the first row of data
    notes: list[str]


def find_top(text: Delimited, request: Request, ragged: bool) -> Top:
    """The header and its names. Rows of a sheet are `ragged`: their lengths mean nothing."""
    if not len(text.numbers):
        raise TableError("The file has no rows of data. Check that it was saved whole.")
    width = int(text.lengths.max())
    searched = range(len(text.numbers))[: np.clip(CELLS_SEARCHED // width, 10, ROWS_SEARCHED)]
    header = request.header
    if header is None:
        cells = text.cells(searched, width)
        if not ragged and _has_row_names(text, 0):
            cells[0] = np.roll(cells[0], 1)
        header = _find_header(cells, text.numbers, request.label + request.names)
    elif header is not False and header not in text.numbers:
        raise TableError(
            f"header={header!r} is not a row with cells in it. Rows count from 1, as in a "
            "spreadsheet. If no row names the columns, say header=False."
        )
    first = int(np.searchsorted(text.numbers, header, side="right"))
    if first == len(text.numbers):
        raise TableError("The file has no rows of data. Check that it was saved whole.")

    usual_length = width if ragged else int(np.bincount(text.lengths[first:]).argmax())
    headings = [""] * usual_length
    if header:
        [names] = text.cells([first - 1], width if ragged else text.lengths[first - 1])
        names = [" ".join(name.split()) for name in names]
        if text.separator == " " and names[0] == "#":  # np.savetxt's header, or a mere comment
            if len(names[1:]) == usual_length:
                headings = names[1:]
            else:
                header = 0
        elif not ragged and _has_row_names(text, first - 1):
            headings = ["", *names]
        else:
            headings = names
    notes = [] if ragged else _check_lengths(text, first, headings)
    return Top(int(header), headings, first, notes)


def _has_row_names(text: Delimited, place: int) -> bool:
    """Is this row one cell short because R wrote no name over its column of row names?"""
    below = range(place + 1, len(text.numbers))[:ROWS_SEARCHED]
    length = text.lengths[place] + 1
    if len(below) < 2 or (text.lengths[below] != length).any():
        return False
    if (text.filled_lengths(below) < length).all():  # each line merely ends with a separator
        return False
    names = text.cells(below, 1).ravel()
    if len(set(names)) < len(names):
        return False
    if not all(map(str.isdecimal, names)):
        return bool(Cells(names).word.mean() > 0.5)
    # Between commas, these could be the whole parts of numbers with decimal commas.
    return text.separator != "," or names.tolist() == [str(n + 1) for n in range(len(names))]


def _check_lengths(text: Delimited, first: int, headings: list[str]) -> list[str]:
    """A separator too many or too few moves every later cell into the wrong column."""
    rows, lengths, width = text.numbers[first:], text.lengths[first:], len(headings)
    if text.separator == " " and (lengths != width).any():
        i = np.argmax(lengths != width)
        raise TableError(
            f"Row {rows[i]} has {lengths[i]} cells between its spaces, but the table has {width} "
            "columns. Write NA in each gap, and put quotes round any name that holds a space. Or, "
            "if the file was misread, give header= or separator=."
        )
    long = np.flatnonzero(lengths > width)
    long = long[text.filled_lengths(first + long) > width]
    if len(long):
        raise TableError(
            f"Row {rows[long[0]]} has {lengths[long[0]]} cells, but the table has {width} columns. "
            "Put quotes round any cell that holds the separator, and name every column. Or, if "
            "the file was misread, give header= or separator=."
        )
    named = max((j + 1 for j, heading in enumerate(headings) if heading), default=width)
    short = rows[lengths < named].tolist()
    return [f"Too few cells in row {some(short)}: check that none has moved left."] if short else []


def _find_header(text: np.ndarray, rows: np.ndarray, wanted: list[str]) -> int:
    """The number of the row that names the columns, or 0 if there is none.

    text: the first rows' cells. rows: their numbers. wanted: column names that the caller gave.
    """
    cells = Cells(text)
    filled = (text != "").sum(axis=1)
    wide = filled > np.median(filled) / 2  # a title is not
    wide |= (text[:, 0] == "") & (filled == text.shape[1] - 1)  # only the index has no name
    top = int(wide.argmax())
    measured = cells.numeric[len(text) // 2 :].mean(axis=0) >= 0.5
    if not measured.any():
        return int(rows[top])

    numbers = cells.numeric[:, measured].sum(axis=1)
    words = cells.word[:, measured].sum(axis=1)
    first_numbers = np.argmax(wide & (numbers > measured.sum() / 2))
    candidates = [i for i in range(first_numbers) if wide[i] and words[i] > numbers[i]]

    def merit(i: int) -> tuple[int, int, int]:
        variety = len({*text[i], ""})  # names are more varied than headings over groups of them
        empty_rows_above = rows[i] - i  # names follow the last empty row
        return variety, empty_rows_above, -i  # and come before their units

    if candidates:
        return int(rows[max(candidates, key=merit)])
    signs = _signs_of_names(text[top:], measured, wanted)
    if signs >= ENOUGH_SIGNS:
        return int(rows[top])
    if signs or top > 0:
        raise TableError(
            f"Row {rows[top]} ({', '.join(text[top, :4])!r}...) could be column names or data. "
            f"Say header={rows[top]} if it names the columns, or header=False if no row does."
        )
    return 0


def _signs_of_names(text: np.ndarray, measured: np.ndarray, wanted: list[str]) -> int:
    """How many things suggest that a first row of numbers, such as 400, 410, 420, is a header?"""
    if len(text) < 2:
        return 0
    cells = Cells(text)
    first, below = text[0], text[1:]
    lone_word = cells.word[0] & ~(below == first).any(axis=0)
    if set(map(words_of, wanted)) & set(map(words_of, first[lone_word])):
        return ENOUGH_SIGNS
    word_out_of_place = any(
        measured[j] or len(set(below[:, j])) <= len(below) / 2 for j in np.flatnonzero(lone_word)
    )
    values = np.where(cells.fits["."], cells.numbers("."), cells.numbers(","))
    values[np.abs(values) > LARGEST] = np.nan
    values = values[:, measured & np.isfinite(values[0]) & np.isfinite(values[1:]).any(axis=0)]
    return word_out_of_place + (_signs_in_numbers(values[0], values[1:]) if values.size else 0)


def _signs_in_numbers(top: np.ndarray, rest: np.ndarray) -> int:
    if len(top) > 2 and np.array_equal(top, range(len(top))):  # as pandas names columns
        return ENOUGH_SIGNS
    steps, next_steps = np.diff(top), np.diff(rest[0])
    even = len(top) > 2 and steps[0] != 0 and np.allclose(steps, steps[0])
    even |= top.tolist() == [0, 1]
    rising = len(top) >= LONG_RISE and (steps > 0).all() and not (next_steps > 0).all()
    years = are_years(top) and not are_years(rest[0])
    in_order = (even and not np.allclose(steps, next_steps)) or rising or years

    spread = np.nanmax(rest, axis=0) - np.nanmin(rest, axis=0)
    far = np.abs(top - np.nanmedian(rest, axis=0)) > FAR * spread
    whole_over_fractions = len(top) > 2 and not (top % 1).any() and np.mean(rest % 1 > 0) > 0.75
    unlike_the_rest = len(rest) > 3 and (far.mean() > 0.5 or whole_over_fractions)
    return int(in_order) + int(unlike_the_rest)


def are_years(values: np.ndarray) -> bool:
    return bool(values.min() >= YEARS[0] and values.max() <= YEARS[1] and not (values % 1).any())
