"""Point or comma: which mark starts the decimals?"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from course_utils.tables.cells import OTHER_MARK, Cells
from course_utils.tables.messages import TableError, quoted


def mark_shown(groups: Iterable[Cells], columns: Any = slice(None)) -> str | None:
    """The mark in most of the cells that can be read only one way, such as 39.1. None if none."""
    votes = dict.fromkeys(".,", 0)
    for cells in groups:
        for mark in votes:
            votes[mark] += cells.only(mark)[..., columns].sum()
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def check_grouping(cells: Cells, mark: str | None, column: str, rows: np.ndarray) -> None:
    """Refuse to guess that 3.750 is over three thousand, unless its own column shows it.

    Decimal commas in another column are no proof: tables are pasted together from many places.
    """
    if mark is None:
        doubtful = cells.doubtful(".") | cells.doubtful(",")
    elif cells.only(mark).any():
        return
    else:
        doubtful = cells.doubtful(OTHER_MARK[mark])
    if doubtful.any():
        i = doubtful.argmax()
        raise TableError(
            f"{quoted(cells.text[i])} in row {rows[i]} of {column!r} is ambiguous: the mark could "
            "start decimals or group thousands. Say which mark starts decimals in this file: "
            "decimal='.', decimal=',' or decimal='both'."
        )
