"""Is a column a measurement? If not, why not?"""

import re

import numpy as np

from course_utils.tables.cells import DATE, Cells, words_of
from course_utils.tables.columns import Column
from course_utils.tables.header import are_years
from course_utils.tables.messages import TableError, quoted

# These patterns are matched against a name's words, in lower case, with single spaces.
THING = (
    "(subject|participant|patient|sample|case|student|item|obs|observation|record|row|user|"
    "customer|passenger|employee|person|cell|gene|product|order|movie|serial|account)"
)
ID_NAME = re.compile(
    rf"(.* )?(id|(?<!of )code|zip|zipcode|postcode|barcode|phone)|id .*|"
    rf"{THING} ?(id|no|nr|num|number|index|key)|subject|participant|patient"
)
COUNTER_NAME = re.compile(rf"index|idx|no|nr|num|number|key|unnamed 0|{THING}|")
YEAR_NAME = re.compile(r"(.* )?(year|yr)( .*)?")
DATE_NAME = re.compile(r"(.* )?(date|timestamp|dob)( .*)?|month|day")
UNIT_NAME = re.compile(r".* ([kcm]?[mg]|kcal|ms)")

NAMED_YEARS = (1000, 2200)
DAY_NUMBERS = (36_526, 49_674)  # as a spreadsheet stores the days from 2000 to 2035
LONG_COUNT = 20  # fewer numbers in a row, as in 1, 2, 3, 4, 5, may well be measured
LARGE_START = 1000  # and 150, 151, 152... may be heights, but 73557, 73558... are not
MOST_WORDS = 0.1  # the share of a number column's cells that may be stray words
MIXED = "numbers mixed with text"


def why_not_measured(column: Column, data: np.ndarray, is_first: bool) -> str | None:
    """The reason to leave this column out, or None. `data` is a mask of the rows that count."""
    if column.is_text:
        return _kind_of_text(column)
    values = column.numbers(data)
    strays = np.count_nonzero(data[column.places] & column.is_stray)
    if len(values) + strays < np.count_nonzero(data) / 2:
        return "mostly empty"
    if is_mixed(column, data):
        return MIXED
    name = words_of(column.heading)
    if name.isdigit() or not len(values):  # a wavelength or a pixel
        return None
    if column.has_unit or UNIT_NAME.fullmatch(name):
        return None
    if (values != values.round()).any():
        dated = DATE_NAME.fullmatch(name) and _within(values, DAY_NUMBERS)
        return "dates or times" if dated else None
    return _kind_of_whole_numbers(column, name, values, is_first)


def is_mixed(column: Column, data: np.ndarray) -> bool:
    """Are there too many words among the numbers for them to be slips?"""
    words = np.count_nonzero(data[column.places] & column.is_word)
    return bool(words > max(2, MOST_WORDS * np.count_nonzero(data)))


def has_leading_zeros(column: Column) -> bool:
    return bool(re.search(r"\n0\d+\n", "\n".join(["", *column.sample, ""])))


def check_not_day_numbers(column: Column, data: np.ndarray) -> None:
    """A date that has lost its format is 45352, and so is many a salary."""
    values = column.numbers(data)
    if not len(values) or not _within(values, DAY_NUMBERS) or (values % 1).any():
        return
    if not column.has_unit and not UNIT_NAME.fullmatch(words_of(column.heading)):
        raise TableError(
            f"Column {column.name!r} could hold measurements, or dates saved as day numbers "
            f"(45352 is 1 March 2024). Say keep={[column.name]} to map it, or "
            f"ignore={[column.name]} to leave it out."
        )


def _kind_of_text(column: Column) -> str:
    cells = Cells(column.sample)
    if cells.having(DATE.fullmatch).sum() > cells.word.sum() / 2:
        return "dates or times"
    # Show a cell, in case these are numbers in a spelling that we do not know.
    digits = cells.word & cells.having(re.compile(r"\d").search)
    return f"text, such as {quoted(column.sample[digits][0])}" if digits.any() else "text"


def _kind_of_whole_numbers(
    column: Column, name: str, values: np.ndarray, is_first: bool
) -> str | None:
    named_years = YEAR_NAME.fullmatch(name) and _within(values, NAMED_YEARS)
    if name == "year" or named_years or are_years(values):
        return "years"
    if DATE_NAME.fullmatch(name):
        return "dates or times"
    if ID_NAME.fullmatch(name) or has_leading_zeros(column):
        return "ids"

    count, low, high = len(values), values.min(), values.max()
    counts_up = count > 2 and np.count_nonzero(np.diff(values) == 1) > 0.9 * (count - 1)
    is_long = count >= (LONG_COUNT / 2 if is_first else LONG_COUNT)
    if is_long and low in (0, 1) and high - low + 1 == count and _all_differ(values):
        return "row numbers"
    if is_long and counts_up and low >= LARGE_START:
        return "ids"
    # pandas leaves its index unnamed, but in a file with no header so is every column.
    if COUNTER_NAME.fullmatch(name) and (name or is_first and column.has_header):
        return "ids" if counts_up or ((is_long or is_first) and _all_differ(values)) else None
    return None


def _within(values: np.ndarray, limits: tuple[int, int]) -> bool:
    return bool(limits[0] <= values.min() and values.max() <= limits[1])


def _all_differ(values: np.ndarray) -> bool:
    return len(np.unique(values)) == len(values)
