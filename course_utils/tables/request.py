"""The arguments of read_table, checked and put into one form."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils.tables.messages import TableError


@dataclass(frozen=True)
class Request:
    """Columns are given as lists of names, even where there can be only one."""

    label: list[str]
    names: list[str]
    features: list[str] | None
    keep: list[str]
    ignore: list[str]
    missing: list[str]
    skip: list[int]
    header: int | None
    decimal: str | None
    separator: str | None
    sheet: str | None
    encoding: str | None

    def __post_init__(self) -> None:
        if len(self.label) > 1 or len(self.names) > 1:
            raise TableError("label= and names= each take the name of one column.")
        if self.decimal not in (None, ".", ",", "both"):
            raise TableError(f"decimal must be '.', ',' or 'both', not {self.decimal!r}.")
        mark = self.separator
        if mark is not None and (len(mark.encode()) != 1 or mark in '"\r\n'):
            raise TableError(f"separator must be one character, such as '\\t', not {mark!r}.")

    @property
    def missing_numbers(self) -> list[float]:
        """Those of `missing` that are numbers, so that -999 also matches -999.0."""
        numbers = []
        for spelling in self.missing:
            with suppress(ValueError):
                numbers.append(float(spelling))
        return numbers


def listed(value: Any) -> list:
    """None, one value or several, as a list."""
    if value is None:
        return []
    return [value] if np.isscalar(value) else list(value)


def texts(value: Any) -> list[str]:
    return [str(item) for item in listed(value)]
