"""Distances to the rows of a table, a block at a time, so that all pairs are never held at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import issparse

from course_utils.numerics.rows import Rows, squared_lengths

BLOCK_NUMBERS = 200_000  # a block of distances should fit in the processor's cache
BLOCK_ROWS = 64  # but with fewer rows than this, a matrix product is slow


class Distances:
    """Squared distances from any points to `rows`. Both should be centred, or rounding blurs them.

    If `precomputed`, each point is given as its distances to the rows.
    """

    def __init__(self, rows: Rows, precomputed: bool = False) -> None:
        self.count, self.precomputed = rows.shape[0], precomputed
        if not precomputed:
            self.columns: Any = rows.T.tocsr() if issparse(rows) else rows.T  # type: ignore[union-attr]
            self.lengths = squared_lengths(rows)

    def blocks(self, points: Rows) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Yield `part, block, own`: points[part] lie at the squared distances block + own.

        `own` is one number for each point, so a search for the nearest need not add it.
        """
        size = max(BLOCK_ROWS, BLOCK_NUMBERS // self.count)
        for first in range(0, points.shape[0], size):
            part = slice(first, first + size)
            some = points[part]
            if self.precomputed:
                yield part, np.square(some), np.zeros((len(some), 1))
                continue
            # |a - b|^2 = |a|^2 - 2 a.b + |b|^2, and one matrix product gives every a.b.
            block = (-2 * some) @ self.columns
            if issparse(block):
                block = block.toarray()
            block += self.lengths
            yield part, block, squared_lengths(some)[:, None]
