"""Having pandas parse all the rows, a block at a time."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.delimited import Delimited, split_rows

BLOCK_CELLS = 2_000_000  # pandas needs some 30 bytes for each cell that it is parsing
BLOCK_ROWS = 20_000  # one stray word makes its column of the block slow to read
WIDE = 1000  # columns
NO_MARK, NO_SEPARATOR = "\x01", "\x02"  # characters that no table holds
# Before version 3.1, pandas drops digits unless asked not to: 0.000000000000000001 is read as 0.
PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}


@dataclass
class Parser:
    separator: str
    width: int
    mark: str | None  # unless it is "." or ",", fractions are left as text
    gaps: list[str]
    as_written: set[int]  # the columns to leave as text

    def frames(self, text: Delimited, first: int) -> Iterator[pd.DataFrame]:
        """The rows from this place on. Columns are numbered from 0."""
        step = int(np.clip(BLOCK_CELLS // self.width, 1, BLOCK_ROWS))
        for block in text.blocks(first, self.width, step):
            frame = self._as_one_column(block) if self.width > WIDE else None
            yield self._by_columns(block) if frame is None else frame

    def _by_columns(self, block: bytes) -> pd.DataFrame:
        return self._read_csv(
            block,
            sep=self.separator,
            dtype=dict.fromkeys(self.as_written, object),
            na_values={j: self.gaps for j in range(self.width) if j not in self.as_written},
        )

    def _as_one_column(self, block: bytes) -> pd.DataFrame | None:
        """pandas spends long on each column, so give it a wide table's numbers as a single one.

        Returns None if there is a word among them.
        """
        lines, texts = [], []
        for row in split_rows(io.StringIO(block.decode()), self.separator):
            texts.append([row[j] for j in self.as_written])
            for j in self.as_written:
                row[j] = "0"
            lines.append("\n".join(row))
        # pandas takes an empty first line for an empty file, so a 0 goes in front.
        stacked = "\n".join(["0", *lines, ""]).encode()
        column = self._read_csv(
            stacked, sep=NO_SEPARATOR, quoting=csv.QUOTE_NONE, na_values=self.gaps
        )[0]
        if column.dtype.kind not in "fiu" or len(column) != 1 + len(lines) * self.width:
            return None
        numbers = pd.DataFrame(column.to_numpy(float)[1:].reshape(len(lines), self.width))
        if not self.as_written:
            return numbers
        words = pd.DataFrame(texts, columns=list(self.as_written), dtype=object)
        return pd.concat([numbers.drop(columns=words.columns), words], axis=1)

    def _read_csv(self, block: bytes, **options: Any) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(block),
            header=None,
            decimal=self.mark if self.mark in (".", ",") else NO_MARK,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **options | EXACT,
        )
