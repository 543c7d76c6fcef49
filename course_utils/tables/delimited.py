"""Delimited text, cut into rows that are numbered as a spreadsheet numbers them."""

import codecs
import csv
import io
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from course_utils.tables.messages import TableError

SEPARATORS = "\t;|,"  # the first wins a tie, so the commas of 1,5;2,5 are not taken for separators
QUOTE = ord('"')
GLANCE_BYTES = 2**21  # enough for a few rows of the widest table
GLANCE_ROWS = 200
MOST_NULS = 0.002  # the share of a text that padding may take; binary files have more
EXCEL_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;]*\n', re.IGNORECASE)  # a line that Excel hides


class Delimited:
    """The rows that are not empty: their `numbers` in the file, and their `lengths` in cells."""

    def __init__(self, raw: bytes, separator: str | None, encoding: str | None) -> None:
        data = _as_utf8(raw, encoding)
        if hint := EXCEL_HINT.match(data):
            data, separator = data[hint.end() :], separator or hint[1].decode()
        separator = separator or _find_separator(data)
        if separator == " " and _needs_lining_up(data):
            data, separator = _lined_up_as_tabs(data), "\t"
        self.separator = separator
        self._data = _without_padding(data, separator)
        found = np.frombuffer(self._scan(), dtype=np.int32).reshape(-1, 4)
        self.numbers, self.lengths, self._starts, self._ends = found.T

    def cells(self, places: Iterable[int], width: int) -> np.ndarray:
        """The text of a few rows, cut or filled out to this width."""
        lines = (self._data[self._starts[i] : self._ends[i]].decode() for i in places)
        rows = [
            row[:width] + [""] * (width - len(row)) for row in split_rows(lines, self.separator)
        ]
        stripped = [cell.strip() for row in rows for cell in row]
        return np.array(stripped, dtype=object).reshape(len(rows), width)

    def filled_lengths(self, places: Iterable[int]) -> np.ndarray:
        """The lengths of these rows without their empty last cells."""
        separator, lengths = self.separator.encode(), []
        for i in places:
            line = self._data[self._starts[i] : self._ends[i]]
            filled = line.rstrip(separator + b' "\t\n')
            lengths.append(self.lengths[i] - line.count(separator, len(filled)))
        return np.array(lengths)

    def blocks(self, first: int, width: int, step: int) -> Iterator[bytes]:
        """The rows from this place on, `step` at a time, each filled out to this width."""
        for start in range(first, len(self.numbers), step):
            yield self._block(slice(start, start + step), width)

    def _block(self, rows: slice, width: int) -> bytes:
        starts, ends, lengths = self._starts[rows], self._ends[rows], self.lengths[rows]
        if (lengths == width).all() and (starts[1:] == ends[:-1]).all():
            return self._data[starts[0] : ends[-1]]
        empty_cell = self.separator.encode() + b'""'
        return b"\n".join(
            self._data[start:end].removesuffix(b"\n") + empty_cell * (width - length)
            for start, end, length in np.column_stack([starts, ends, lengths]).tolist()
        )

    def _scan(self) -> array:
        """Four numbers for each row that is not empty: its number, length, first and last byte."""
        found, stream, start = array("i"), io.BytesIO(self._data), 0
        separator = self.separator.encode()
        blank, spaced = separator + b" \t\n", separator == b" "
        for number, line in enumerate(stream, 1):
            if spaced or QUOTE in line:
                # A quoted cell may hold separators, and run on over further lines.
                cells = self._quoted_row(chain([line], stream), number)
                length, filled = len(cells), any(map(str.strip, cells))
            else:
                length, filled = line.count(separator) + 1, bool(line.strip(blank))
            end = stream.tell()
            if filled:
                found.extend((number, length, start, end))
            start = end
        return found

    def _quoted_row(self, lines: Iterable[bytes], number: int) -> list[str]:
        try:
            return next(split_rows(map(bytes.decode, lines), self.separator, strict=True))
        except csv.Error as error:
            raise TableError(
                f'Row {number} has a quotation mark (") out of place, or a huge cell ({error}). '
                "Correct it in a text editor."
            ) from None


def _as_utf8(raw: bytes, encoding: str | None) -> bytes:
    """The text with one kind of line ending, and one way to write each accent."""
    try:
        known = [codecs.lookup(encoding).name] if encoding else []
    except LookupError:
        raise TableError(f"There is no encoding {encoding!r}. Check its spelling.") from None
    usual = ["utf-8", "windows-1252"]
    text = UnicodeDammit(raw or b" ", known, user_encodings=usual).unicode_markup or ""
    if text.count("\0") > MOST_NULS * len(text):
        raise TableError(
            "This is not a CSV, TSV or .xlsx file: save a copy as one of those. If it is text "
            "after all, name its encoding, such as encoding='utf-16-le'."
        )
    data = unicodedata.normalize("NFC", text).encode()
    return data.replace(b"\0", b"").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _without_padding(data: bytes, separator: str) -> bytes:
    """Drop the spaces that would be taken for a last cell, or for text after a closing quote."""
    if separator == " ":
        return b"\n".join(line.rstrip() for line in data.split(b"\n"))
    return re.sub(rb'" +(?=[%b\n]|$)' % re.escape(separator.encode()), b'"', data)


def split_rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _first_lines(data: bytes) -> list[str]:
    lines = data[:GLANCE_BYTES].decode(errors="ignore").split("\n")
    return [line for line in lines if line.strip()][:GLANCE_ROWS]


def _row_lengths(lines: list[str], separator: str) -> list[int]:
    try:
        rows = split_rows((line.strip(" ") for line in lines), separator)
        return [len(row) for row in islice(rows, GLANCE_ROWS)]
    except csv.Error:  # a huge cell: this is not the separator
        return []


def _find_separator(data: bytes) -> str:
    """The one that cuts most of the first rows into the same number of cells."""
    lines = _first_lines(data)

    def even_share(separator: str) -> float:
        lengths = _row_lengths(lines, separator)
        counts = Counter(length for length in lengths if length > 1)
        return max(counts.values()) / len(lengths) if counts else 0

    best = max(SEPARATORS, key=even_share)
    # Names and sentences hold spaces too, so a space must win clearly.
    return " " if even_share(best) < 0.5 < even_share(" ") else best


def _needs_lining_up(data: bytes) -> bool:
    """Are these printed columns, in lines of one length, with blanks or spaces in their cells?"""
    lines = _first_lines(data)
    return len(set(map(len, lines))) == 1 and len(set(_row_lengths(lines, " "))) > 1


def _lined_up_as_tabs(data: bytes) -> bytes:
    """Cut the lines wherever all of them have a space."""
    lines = data.count(b"\n") + 1
    as_written: dict[str, Any] = {"dtype": object, "na_filter": False, "skip_blank_lines": False}
    frame = pd.read_fwf(io.BytesIO(data), header=None, infer_nrows=lines, **as_written)
    return frame.to_csv(sep="\t", header=False, index=False, lineterminator="\n").encode()
