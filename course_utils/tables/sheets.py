"""One sheet of an .xlsx workbook, written out as comma-separated text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook

from course_utils.tables.cells import written
from course_utils.tables.messages import TableError
from course_utils.tables.sources import check_size

XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
STRICT = b"purl.oclc.org/ooxml"  # the namespace of Strict Open XML, which openpyxl cannot read
# A program that writes formulas without working them out asks the spreadsheet to, with this.
NOT_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
ROWS_TO_GLANCE_AT = 50


class Sheet(NamedTuple):
    title: str
    text: bytes
    has_fractions: bool  # stored as numbers, so we know which mark they are written with


def read_sheet(raw: bytes, title: str | None, decimal: str | None) -> Sheet:
    """The sheet of this title, or the only table. Numbers are written with this decimal mark."""
    with _unpacking():
        archive = ZipFile(io.BytesIO(raw))
        size = sum(part.file_size for part in archive.infolist())
    check_size(size, "Unpacked, this workbook")
    with _unpacking():
        settings = archive.read("xl/workbook.xml")
    if STRICT in settings:
        raise TableError(
            "This is a Strict Open XML workbook. Save it as an ordinary Excel workbook, or as CSV."
        )
    book = _open(raw, results=False)
    title = _choose_sheet(book, title)
    with _unpacking():
        rows = list(book[title].rows)
    formulas = [cell for row in rows for cell in row if cell.data_type == "f"]
    if formulas:
        with _unpacking():
            rows = list(_open(raw, results=True)[title].rows)
        _check_results(formulas, rows, calculated=not NOT_CALCULATED.search(settings))

    text = io.StringIO()
    csv.writer(text).writerows([written(cell.value, decimal) for cell in row] for row in rows)
    has_fractions = any(isinstance(cell.value, float) for row in rows for cell in row)
    return Sheet(title, text.getvalue().encode(), has_fractions)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
            yield
    except Exception as error:  # openpyxl has no one class for its errors
        raise TableError("This is not a readable .xlsx file. Save it as .xlsx or CSV.") from error


def _open(raw: bytes, results: bool) -> Any:
    """The workbook, with its formulas or with their saved results."""
    with _unpacking():
        book = load_workbook(io.BytesIO(raw), read_only=True, data_only=results)
    for page in book.worksheets:
        page.reset_dimensions()  # some programs record them wrongly, which would lose rows
    return book


def _choose_sheet(book: Any, title: str | None) -> str:
    with _unpacking():
        shown = [page for page in book.worksheets if page.sheet_state == "visible"]
        titles = [page.title for page in shown if any(map(any, page.values))]
        tables = [name for name in titles if _holds_numbers(book[name])] or titles
    if title in book.sheetnames:
        return str(title)
    if not titles:
        raise TableError("The workbook has no rows of data. Check that it was saved whole.")
    if title is None and len(tables) == 1:
        return tables[0]
    raise TableError(f"The sheets with data are {titles}. Choose one with sheet='its name'.")


def _holds_numbers(page: Any) -> bool:
    """A table has numbers in several of its first rows. A sheet of notes seldom does."""
    number = re.compile(r"-?[\d.,]+")
    rows = islice(page.values, ROWS_TO_GLANCE_AT)
    return sum(any(number.fullmatch(str(value)) for value in row) for row in rows) > 1


def _check_results(formulas: list, rows: list, calculated: bool) -> None:
    for formula in formulas:
        result = rows[formula.row - 1][formula.column - 1]
        absent = result.value is None and result.data_type != "str"
        stand_in = result.value == 0 and not calculated  # as XlsxWriter saves every formula
        if absent or stand_in:
            raise TableError(
                f"The formula in {formula.coordinate} has no saved result. Open the workbook in a "
                "spreadsheet, recalculate it, and save it again."
            )
