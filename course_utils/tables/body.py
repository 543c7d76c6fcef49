"""The columns under the header, from text, a workbook or a DataFrame.

The first rows, the *sample*, are looked at cell by cell, to find the header, the text columns and
the decimal mark. Then pandas parses every row. Only what it cannot read comes back to `Cells`.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.bulk import Parser
from course_utils.tables.cells import LARGEST, TRUTH, Cells, written
from course_utils.tables.columns import Column, column_names, find_columns
from course_utils.tables.delimited import Delimited
from course_utils.tables.header import find_top
from course_utils.tables.marks import check_grouping, mark_shown
from course_utils.tables.messages import TableError
from course_utils.tables.request import Request
from course_utils.tables.sheets import XLS_START, XLSX_START, Sheet, read_sheet
from course_utils.tables.sources import load

MAX_CELLS = 60_000_000
SAMPLE_CELLS = 300_000
SAMPLE_ROWS = (12, 1000)  # the fewest, for the widest table, and the most


@dataclass
class Body:
    source: str
    header: int  # its row number, or 0
    headings: list[str]
    rows: np.ndarray  # the number of each row under the header
    notes: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    values: np.ndarray = field(init=False)  # (columns, rows): each column's `values`
    decimal: str = "."


def read_body(source: Any, request: Request) -> Body:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, request)
    name, text, sheet = _open(source, request)
    width = int(text.lengths.max(initial=1))
    _check_cells(len(text.numbers) * width)
    top = find_top(text, request, ragged=sheet is not None)
    rows = text.numbers[top.first :].astype(int)
    body = Body(name, top.header, top.headings, rows, top.notes)
    sampled = range(top.first, len(text.numbers))[: _sample_rows(width)]
    sample = Cells(text.cells(sampled, len(top.headings)), request.missing)
    as_written = _prepare_columns(body, sample, request)

    is_csv = sheet is None and text.separator == ","
    shown = mark_shown([sample], [not column.is_text for column in body.columns])
    # Whatever writes commas or spaces between cells does not group thousands with points.
    has_points = sheet.has_fractions if sheet else text.separator in ", "
    mark = request.decimal or shown or ("." if has_points else None)
    gaps = sorted({"", "NA", *sample.text[sample.gap]})
    blocks = Parser(text.separator, width, mark, gaps, as_written).frames(text, top.first)
    _fill_columns(body, blocks)
    # With commas between the cells and points in the decimals, "3,750" has only one reading.
    _read_spelled_numbers(body, request, mark, trust_grouping=is_csv and shown == ".")
    return body


def _open(source: Any, request: Request) -> tuple[str, Delimited, Sheet | None]:
    name, raw = load(source)
    if raw.startswith(XLS_START):
        raise TableError("This is an old .xls file, or has a password. Save it as CSV or .xlsx.")
    if not raw.startswith(XLSX_START):
        return name, Delimited(raw, request.separator, request.encoding), None
    sheet = read_sheet(raw, request.sheet, request.decimal)
    return f"{name}, sheet {sheet.title!r}", Delimited(sheet.text, ",", "utf-8"), sheet


def _from_frame(frame: pd.DataFrame, request: Request) -> Body:
    """Rows are numbered as they would be once saved: the header is row 1."""
    if frame.empty:
        raise TableError("The DataFrame has no rows of data.")
    _check_cells(frame.size)
    headings = [" ".join(map(str, np.atleast_1d(name))).strip() for name in frame.columns]
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        headings = [str(name or "") for name in frame.index.names] + headings
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.set_axis(range(len(headings)), axis=1)
    body = Body("the DataFrame", 1, headings, np.arange(len(frame)) + 2)
    head = frame.head(_sample_rows(len(headings))).to_numpy(object)
    body.decimal = request.decimal or "."
    sample = Cells(_as_text(head.ravel(), body.decimal).reshape(head.shape), request.missing)
    as_written = _prepare_columns(body, sample, request)
    _fill_columns(body, [frame.astype(dict.fromkeys(as_written, object))])
    _read_spelled_numbers(body, request, body.decimal, trust_grouping=False)
    return body


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TableError(f"The table has over {MAX_CELLS:,} cells. Save a sample of it as CSV.")


def _sample_rows(width: int) -> int:
    return int(np.clip(SAMPLE_CELLS // width, *SAMPLE_ROWS))


def _prepare_columns(body: Body, sample: Cells, request: Request) -> set[int]:
    """Give the body empty columns. Returns the places of those to be kept as they are written."""
    is_text = sample.word.sum(axis=0) > sample.numeric.sum(axis=0)
    values = body.values = np.full((len(body.headings), len(body.rows)), np.nan)
    for j, name in enumerate(column_names(body.headings)):
        heading, text = body.headings[j], sample.text[:, j]
        body.columns.append(Column(name, heading, bool(body.header), text, is_text[j], values[j]))
    named = find_columns(request.label + request.names, body.headings)
    # pandas cannot read units, nor TRUE among the numbers of a wide table.
    spelled = (sample.having(TRUTH.__contains__) | (sample.units() != "")).mean(axis=0) > 0.5
    return {*np.flatnonzero(is_text | spelled).tolist(), *named}


def _fill_columns(body: Body, blocks: Iterable[pd.DataFrame]) -> None:
    """Keep the numbers that pandas read, and the text of the other cells."""
    places, texts = defaultdict(list), defaultdict(list)
    start = 0
    for block in blocks:
        here = np.arange(start, start + len(block))
        block = block.loc[:, block.columns < len(body.columns)]  # the others are empty
        numbers = block.select_dtypes(["number", "bool"], exclude=["timedelta", "complex"])
        values = numbers.to_numpy(float, na_value=np.nan).T
        body.values[numbers.columns, start : start + len(block)] = values
        huge = (values > LARGEST) | (values < -LARGEST)  # infinity too
        for k in np.flatnonzero(huge.any(axis=1)):
            j = numbers.columns[k]
            places[j].append(here[huge[k]])
            texts[j].append(_as_text(values[k, huge[k]].astype(object), body.decimal))
        for j in block.columns.difference(numbers.columns):
            places[j].append(here)
            texts[j].append(_as_text(block[j].to_numpy(object), body.decimal))
        start += len(block)
    every_row = np.arange(start)
    for j in list(texts):
        column = body.columns[j]
        column.text = np.concatenate(texts.pop(j))
        column.places = every_row if len(column.text) == start else np.concatenate(places[j])


def _as_text(cells: np.ndarray, decimal: str) -> np.ndarray:
    """Whatever a DataFrame holds, written as a file would have it."""
    text: Any = np.where(pd.isna(cells), "", cells)
    if pd.api.types.infer_dtype(text) != "string":
        text = [written(cell, decimal) for cell in text]
    return np.fromiter(map(str.strip, text), dtype=object, count=len(cells))


def _read_spelled_numbers(
    body: Body, request: Request, mark: str | None, trust_grouping: bool
) -> None:
    """Read the numbers that have units, grouped digits or stray words among them."""
    spelled = {
        j: Cells(column.text, request.missing)
        for j, column in enumerate(body.columns)
        if len(column.text) and not column.is_text
    }
    mark = mark or mark_shown(spelled.values())
    body.decimal = mark or "."
    unused = find_columns(request.ignore + request.names, body.headings)
    for j, cells in spelled.items():
        column = body.columns[j]
        if not (request.decimal or trust_grouping or j in unused):
            check_grouping(cells, mark, column.name, body.rows[column.places])
        column.read_numbers(cells, body.decimal)
    for code in request.missing_numbers:
        body.values[body.values == code] = np.nan
